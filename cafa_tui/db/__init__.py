"""The DuckDB store, the SQL files that it runs, and cancelling them."""
