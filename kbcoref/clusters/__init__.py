"""Chains while they grow: the one merge point, agreement, binding, cannot-link and schemes."""
