import pytest


@pytest.fixture
def cache(tmp_path):
    return tmp_path / "cache.db"


@pytest.fixture
def names(monkeypatch, tmp_path):
    """Gives the settings for a build --for documents with these names, and spares the parser."""

    def settings(*listed):
        monkeypatch.setattr("kbcoref.cache_build.build._names", lambda *_: sorted(listed))
        return {"documents": [tmp_path]}

    return settings
