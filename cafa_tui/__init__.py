"""Triage of paired text and audio tests of a voice system."""
