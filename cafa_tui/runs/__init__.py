"""Run files: reading them into DuckDB, and writing tiers back."""
