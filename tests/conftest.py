"""Fixtures that all tests share."""

from functools import cache
from pathlib import Path

import pytest

from kbcoref import paths
from kbcoref.cli import main
from kbcoref.options import DEFAULT_ENGINE

SHARED = Path(__file__).resolve().parents[2] / "shared"
# Sentences that one engine gets wrong, and those that the reader misreads for every engine.
KNOWN_ERRORS = ("default_engine_errors.txt", "sieves_errors.txt", "reader_errors.txt")


def pytest_collection_modifyitems(items):
    listed = {
        line: name
        for name in KNOWN_ERRORS
        for line in Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()
    }
    for item in items:
        if item.nodeid in listed:
            reason = f"listed in {listed[item.nodeid]}"
            item.add_marker(pytest.mark.xfail(reason=reason, raises=(AssertionError, KeyError), strict=True))


@pytest.fixture(params=["sieves", DEFAULT_ENGINE], ids=["sieves", "default"])
def engine(request):
    """Runs a test of behaviour under the rules alone, and as most users get it."""
    return request.param


@pytest.fixture(scope="session")
def shared():
    """The folder of corpora and samples that lies beside a developer's checkout."""
    from tests.support import require

    require(SHARED.is_dir(), "needs ../shared")
    return SHARED


@pytest.fixture(scope="session")
def cache_from(shared, tmp_path_factory):
    """Builds a cache from one of the dumps there, once."""

    @cache
    def build(dump):
        path = tmp_path_factory.mktemp("built") / "cache.db"
        with pytest.raises(SystemExit, match="0"):
            main(["cache", "build", "--dump", str(shared / "knowledge" / dump), "--cache", str(path)])
        return path

    return build


@pytest.fixture(autouse=True, scope="session")
def no_user_cache(tmp_path_factory):
    """Whatever cache the developer has built must not change a result. Fetched models stay in reach."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(paths.MODELS_VARIABLE, str(paths.models_folder()))
        patch.setenv(paths.DATA_VARIABLE, str(tmp_path_factory.mktemp("data")))
        patch.delenv("KBCOREF_CACHE", raising=False)
        yield
