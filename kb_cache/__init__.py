"""The starter cache, the tables that it is built from, and their licence notices."""
