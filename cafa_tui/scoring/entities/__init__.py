"""Entity cells and their values."""
