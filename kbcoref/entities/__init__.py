"""One entity for each named thing in a collection, and its tables and graphs."""
