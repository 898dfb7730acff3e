"""Metrics, comparison and error analysis."""
