"""The sample runs, and the recorder that made them."""
