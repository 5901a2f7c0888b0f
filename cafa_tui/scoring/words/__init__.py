"""What a word is, and how two texts line up."""
