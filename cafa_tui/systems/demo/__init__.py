"""The banking NLU that made the sample runs."""
