"""Find and load the spaCy model."""

from __future__ import annotations

from typing import TYPE_CHECKING

from kbcoref.options import StrPath

if TYPE_CHECKING:
    from spacy.language import Language

DEFAULT_MODEL = "en_core_web_md"


def load_model(name: StrPath | None = None) -> Language:
    import spacy

    return spacy.load(str(name or DEFAULT_MODEL), exclude=["attribute_ruler", "lemmatizer", "senter"])
