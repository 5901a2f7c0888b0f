"""Making a run from other tools' results."""
