"""Read the labelled documents of a corpus."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from kbcoref.errors import InputError
from kbcoref.formats import read_corpus
from kbcoref.formats.decoding import name_of
from kbcoref.inputs import InputDocument
from kbcoref.options import StrPath

Warn = Callable[[str], None]

_LISTED = 5


def read_labelled(
    path: StrPath, warn: Warn, format: str | None = None, trees: StrPath | None = None, *, links: bool = False
) -> list[InputDocument]:
    """At least one document, all of GAP or all with chains. Others, such as a licence, are left out.

    With `links`, a corpus may have the ids of its names instead.
    """
    documents = list(read_corpus(path, format, trees=trees))
    if links and any(d.gold_links for d in documents) and not any(map(_is_labelled, documents)):
        return [document for document in documents if document.gold_links is not None]
    return labelled_among(documents, name_of(path), warn)


def has_labels(documents: Iterable[InputDocument]) -> bool:
    return any(_is_labelled(document) and (document.gold or document.question) for document in documents)


def labelled_among(documents: list[InputDocument], name: str, warn: Warn) -> list[InputDocument]:
    labelled = [document for document in documents if _is_labelled(document)]
    if not has_labels(labelled):
        raise InputError(
            f"{name}: no document has gold chains or GAP's answers. "
            'Give a labelled corpus: e2e lines with "clusters", CoNLL, CoNLL-U or GAP.'
        )
    if len({document.question is None for document in labelled}) > 1:
        raise InputError(f"{name}: GAP's rows cannot be scored along with chains. Give them apart.")
    if unlabelled := [document.id for document in documents if not _is_labelled(document)]:
        warn(f"{name}: left out for having no labels: {listed(unlabelled)}.")
    return labelled


def _is_labelled(document: InputDocument) -> bool:
    return document.gold is not None if document.question is None else document.question.answers is not None


def listed(names: list[str]) -> str:
    """The first few names, and how many more there are."""
    more = f" and {len(names) - _LISTED:,} more" if len(names) > _LISTED else ""
    return ", ".join(map(repr, names[:_LISTED])) + more
