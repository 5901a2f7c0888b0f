"""The views. `registry.py` lists them."""
