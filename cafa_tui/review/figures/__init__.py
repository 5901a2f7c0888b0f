"""Metrics and groups."""
