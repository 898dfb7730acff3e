"""Quotations, turns and who speaks them."""
