"""The decisions that a folder of runs shares, and how their runs and tests are known again."""
