"""Views of a result, for a terminal and for a browser."""
