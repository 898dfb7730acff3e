"""Read-only look-up of names and nouns, over the caches and the user's lexicon."""
