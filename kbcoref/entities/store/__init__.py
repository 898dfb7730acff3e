"""A graph that is kept: one SQLite file whose ids never change hands."""

from kbcoref.entities.store.keeping import EntityStore

__all__ = ["EntityStore"]
