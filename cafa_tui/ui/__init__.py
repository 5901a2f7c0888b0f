"""The Textual app."""

import os

# Textual holds a change until its next frame, and reads this when it is imported. Nothing is drawn without a change.
os.environ.setdefault("TEXTUAL_FPS", "240")
