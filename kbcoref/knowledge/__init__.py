"""Facts about names and nouns: the store, look-up and linking."""
