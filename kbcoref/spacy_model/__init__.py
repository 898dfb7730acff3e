"""spaCy: its tokeniser, and the pipelines that a user may put in the place of the reader."""
