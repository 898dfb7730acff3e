"""Find, fetch and load the spaCy model, and read its tables."""
