"""Every metric and view, as SQL."""
