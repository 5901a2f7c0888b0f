"""The user's own NLU and recogniser, and the audio that is sent to it."""
