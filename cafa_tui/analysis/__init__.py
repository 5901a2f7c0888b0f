"""What is worked out for each trial in Python. `registry.py` lists the analyses."""
