"""`kbcoref compare`, for Python."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from kbcoref.errors import InputError, UsageError
from kbcoref.inputs import Failure
from kbcoref.options import USER_OPTIONS, StrPath, make_options, settings_from


def compare(
    texts: Iterable[Any] | str = (), *, corpus: StrPath | None = None, **options: Any
) -> dict[str, Any]:
    """What knowledge changes in some texts, or what it gains on a labelled `corpus`, as the command's JSON.

    The texts are those of `Resolver.pipe`, or a single one. The other keywords are `Resolver`'s.
    """
    import warnings

    from kbcoref.evaluation.comparison import Comparer, summarise
    from kbcoref.evaluation.corpus import read_labelled
    from kbcoref.evaluation.unlabelled import ChangeFinder, Changes
    from kbcoref.formats.python_values import as_documents

    if unknown := sorted(options.keys() - (USER_OPTIONS.keys() - {"no_knowledge"})):
        raise UsageError(f"compare() takes no keyword {unknown[0]!r}. Leave it out.")
    documents = list(as_documents([texts] if isinstance(texts, str | Mapping) else texts))
    if bool(documents) == (corpus is not None):
        raise UsageError("compare() takes either texts or a labelled corpus. Give one of the two.")
    checked = make_options(**settings_from({**options, "no_knowledge": False}))
    if corpus is not None:
        return summarise(map(Comparer(checked), read_labelled(corpus, warnings.warn))).as_json()
    finder, found = ChangeFinder(checked), []
    for document in documents:
        if isinstance(document, Failure):
            raise InputError(f"Document {document.message}")
        found.append(finder(document))
    return Changes.of_all(found).as_json()
