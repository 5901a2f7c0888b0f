"""Runs each test twice through one frozen NLU: as text, and as audio through a recogniser."""
