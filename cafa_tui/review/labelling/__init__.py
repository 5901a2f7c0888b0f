"""Giving labels, merging them, and accounting for them."""
