import shutil

import pytest

from tests.released.observing import HERE


@pytest.fixture
def cache(tmp_path):
    """A copy of the cache that version 0.1.0 built from `dump.nt`."""
    return shutil.copy(HERE / "cache.db", tmp_path / "cache.db")
