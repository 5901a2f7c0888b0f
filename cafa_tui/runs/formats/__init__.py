"""One reader for each kind of run file. `registry.py` lists them."""
