"""Reading numbers, dates and other meaning from a text, by rules."""
