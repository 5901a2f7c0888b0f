"""What the app knows, and the work that it does between keys."""
