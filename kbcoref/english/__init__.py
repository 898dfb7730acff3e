"""Word lists, titles, the parts of names and the values of attributes."""
