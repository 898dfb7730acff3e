"""One reader and one writer for each file format."""

from kbcoref.formats.reading import INPUT_FORMATS, read_corpus

__all__ = ["INPUT_FORMATS", "read_corpus"]
