"""Words, entities and meaning, as pure functions."""
