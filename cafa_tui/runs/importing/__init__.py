"""From other tools' files to a run: read each source, map its columns, join the sides, judge."""
