"""The last step of every source: plain one-line values, each said once."""

from __future__ import annotations

import re
import unicodedata

from kbcoref.knowledge.record import NAME_KINDS, Fact, Record

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u200b\u200e\u200f\u202a-\u202e\ufeff]")
_LONGEST_VALUE = 400
_NAME_RANK = {kind: rank for rank, kind in enumerate(NAME_KINDS)}


def tidy(record: Record) -> Record | None:
    """A name is kept under its most telling kind only. A record without a name is of no use."""
    names: dict[str, str] = {}
    others = []
    for kind, raw in sorted(record.facts, key=lambda fact: _NAME_RANK.get(fact.kind, len(_NAME_RANK))):
        value = plain(raw)
        if not 0 < len(value) <= _LONGEST_VALUE:
            continue
        if kind in _NAME_RANK:
            names.setdefault(value, kind)
        else:
            others.append(Fact(kind, value))
    if not names:
        return None
    facts = [Fact(kind, name) for name, kind in names.items()] + list(dict.fromkeys(others))
    return Record(
        record.id, facts, sorted(set(map(plain, record.same_as))), record.popularity, plain(record.date)
    )


def plain(text: str) -> str:
    text = " ".join(text.split())
    if text.isascii() and text.isprintable():
        return text
    # Old dumps escape one character as two surrogates.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    return unicodedata.normalize("NFC", _CONTROL.sub("", text)).strip()
