"""Keeps a released module path importable. The code is in `kbcoref.cache_build`."""
