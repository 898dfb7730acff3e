"""Scoring, comparison and error analysis."""
