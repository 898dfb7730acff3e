"""Fill the user's cache from dumps and from online services."""
