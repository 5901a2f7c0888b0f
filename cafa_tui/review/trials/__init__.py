"""Choosing trials, and looking at one."""
