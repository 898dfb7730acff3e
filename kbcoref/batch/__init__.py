"""Many documents: in input order and bounded memory, in one process, several, or a cluster."""

from kbcoref.batch.mapping import map_documents

__all__ = ["map_documents"]
