"""One module of words for each language. `registry.py` lists them."""
