"""From text to a tree of tokens. The only package that knows spaCy's labels."""
