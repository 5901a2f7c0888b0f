"""A candidate against its baseline, and the release gate."""
