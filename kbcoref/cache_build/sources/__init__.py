"""One reader for each source of knowledge. All of them yield `Record`s."""
