"""Putting tests through the user's own systems: recording, replay and the what-if."""
