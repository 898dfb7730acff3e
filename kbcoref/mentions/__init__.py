"""The phrases that may refer, their attributes and their speakers."""
