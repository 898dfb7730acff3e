"""A result as attributes of a spaCy Doc. They are plain, so a Doc can be stored or sent to a worker."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from typing import Any

from spacy.tokens import Doc

from kbcoref.document import Document, Edit, Span, rewritten

# fastcoref's two, and the chains' names, each with its value before the Doc is resolved.
EXTENSIONS = {"coref_clusters": None, "resolved_text": "", "coref_names": None}

_PREFIX = "coref_clusters_"
# `Span.as_doc` keeps only the user data that is tied to an offset, so mentions and edits are stored so too.
_MENTIONS, _EDIT = "coref_mentions", "coref_edit"


def register_extensions() -> None:
    for name in EXTENSIONS:
        if not Doc.has_extension(name):
            Doc.set_extension(name, getter=partial(_get, name), setter=partial(_set, name))


def annotate(doc: Doc, result: Document) -> None:
    for key in [key for key in doc.spans if key.removeprefix(_PREFIX).isdigit() and key.startswith(_PREFIX)]:
        del doc.spans[key]
    for stale in [*_entries(doc, _MENTIONS), *_entries(doc, _EDIT)]:
        del doc.user_data[stale]
    for number, chain in enumerate(result.chains, 1):
        kb_id = chain.entity.id if chain.entity else ""
        spans = (doc.char_span(*m.span, chain.name, kb_id, alignment_mode="expand") for m in chain.mentions)
        doc.spans[f"{_PREFIX}{number}"] = [span for span in spans if span is not None]
        for start, end in (mention.span for mention in chain.mentions):
            doc.user_data.setdefault(_key(_MENTIONS, start), []).append((number, end - start, chain.name))
    _link_names(doc, result)
    for edit in result.edits:
        doc.user_data[_key(_EDIT, edit.start)] = edit.end - edit.start, edit.replacement
    doc._.coref_clusters = [[(m.start, m.end) for m in chain.mentions] for chain in result.chains]
    doc._.coref_names = [chain.name for chain in result.chains]
    doc._.resolved_text = result.resolved_text


def _link_names(doc: Doc, result: Document) -> None:
    """Give each of `doc.ents` its chain's id, unless another linker has given it one."""
    heads = {
        mention.head.start: chain.entity.id
        for chain in result.chains
        for mention in chain.mentions
        if chain.entity and mention.kind == "name"
    }
    for name in doc.ents if heads else ():
        if not name.kb_id_ and (
            found := next((heads[t.idx] for t in list(name)[::-1] if t.idx in heads), None)
        ):
            for token in name:
                token.ent_kb_id_ = found


def _key(name: str, start: int | None = None) -> Any:
    """As spaCy itself keys an extension's value."""
    return "._.", name, start, None


def _entries(doc: Doc, name: str) -> Iterator[Any]:
    return (key for key in doc.user_data if isinstance(key, tuple) and key[:2] == ("._.", name))


def _set(name: str, doc: Doc, value: Any) -> None:
    doc.user_data[_key(name)] = value


def _get(name: str, doc: Doc) -> Any:
    if _key(name) in doc.user_data:
        return doc.user_data[_key(name)]
    return _of_part(doc)[name] if any(_entries(doc, _MENTIONS)) else EXTENSIONS[name]


def _of_part(doc: Doc) -> dict[str, Any]:
    """For a Doc that was cut out of a resolved one: the mentions and edits that lie inside it."""
    text, chains, edits = doc.text, defaultdict(list), []
    for key in sorted(_entries(doc, _MENTIONS)):
        for number, length, name in doc.user_data[key]:
            if 0 <= key[2] <= len(text) - length:
                chains[number, name].append((key[2], key[2] + length))
    for key in sorted(_entries(doc, _EDIT)):
        length, replacement = doc.user_data[key]
        if 0 <= key[2] <= len(text) - length:
            edits.append(Edit(key[2], key[2] + length, replacement))
    return {
        "coref_clusters": list(chains.values()),
        "coref_names": [name for _, name in chains],
        "resolved_text": rewritten(text, edits, Span(0, len(text))),
    }
