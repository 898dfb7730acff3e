"""The cache file. Reading needs only sqlite3; `store.writer` is imported by whoever writes."""

from kbcoref.knowledge.store.location import cache_to_build, default_cache, find_user_cache
from kbcoref.knowledge.store.names import fold, matching_names
from kbcoref.knowledge.store.reader import Store

__all__ = ["Store", "cache_to_build", "default_cache", "find_user_cache", "fold", "matching_names"]
