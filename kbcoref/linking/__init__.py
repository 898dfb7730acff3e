"""Attributes and entity linking. No other package writes a mention's attributes."""
