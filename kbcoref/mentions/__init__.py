"""Candidate mentions, their spans and their grammatical roles."""
