"""Read the user's lexicons, in whatever format, as entries."""
