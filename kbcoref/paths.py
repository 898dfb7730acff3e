"""Where kbcoref keeps the user's files. Nothing here creates a folder."""

from __future__ import annotations

import os
from pathlib import Path

from platformdirs import user_data_path

DATA_VARIABLE = "KBCOREF_DATA"
MODELS_VARIABLE = "KBCOREF_MODELS"


def data_folder() -> Path:
    """The home of the user's knowledge cache and of fetched models."""
    return _from_environment(DATA_VARIABLE) or user_data_path("kbcoref", appauthor=False)


def models_folder() -> Path:
    """The home of fetched models, which several users or data folders may share."""
    return _from_environment(MODELS_VARIABLE) or data_folder() / "models"


def _from_environment(variable: str) -> Path | None:
    value = os.environ.get(variable)
    return Path(value).expanduser() if value else None
