"""The one API that the commands and the app call: open a run, query it, label it, compare it."""
