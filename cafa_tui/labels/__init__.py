"""The journal, and how its entries become each trial's tier."""
