"""Text files line by line: naming a faulty line, and changing one cell while every other character stays."""
