"""Fixtures that all tests share."""

import os
from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session")
def shared():
    """The folder of corpora and samples that lies beside a developer's checkout."""
    from tests.support import require

    require(SHARED.is_dir(), "needs ../shared")
    return SHARED


@pytest.fixture(autouse=True, scope="session")
def no_user_cache():
    """Whatever cache the developer has built must not change a result."""
    saved = os.environ.pop("KBCOREF_CACHE", None)
    yield
    if saved is not None:
        os.environ["KBCOREF_CACHE"] = saved
