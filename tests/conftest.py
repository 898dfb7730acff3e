"""Fixtures that all tests share."""

from pathlib import Path

import pytest

from kbcoref import paths

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session")
def shared():
    """The folder of corpora and samples that lies beside a developer's checkout."""
    from tests.support import require

    require(SHARED.is_dir(), "needs ../shared")
    return SHARED


@pytest.fixture(autouse=True, scope="session")
def no_user_cache(tmp_path_factory):
    """Whatever cache the developer has built must not change a result. Fetched models stay in reach."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(paths.MODELS_VARIABLE, str(paths.models_folder()))
        patch.setenv(paths.DATA_VARIABLE, str(tmp_path_factory.mktemp("data")))
        patch.delenv("KBCOREF_CACHE", raising=False)
        yield
