"""The columns and values that a network is fed, as its file lists them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from kbcoref.clusters import verdicts
from kbcoref.ranker.boundaries import BOUNDARY_COLUMNS
from kbcoref.ranker.columns import Layout
from kbcoref.ranker.mentions import MENTION_COLUMNS
from kbcoref.ranker.pairs import PAIR_COLUMNS, SPACY_COLUMNS
from kbcoref.ranker.vocabulary import Fields, Vocabulary
from kbcoref.ranker.words import WORD_COLUMNS
from kbcoref.reader.analysis import LABELS, TAGS

# The other columns of words say nothing that the encoder has not seen.
_OPEN_CLASSES = {"tag": TAGS, "dependency": LABELS, "follower": ("", "of", *LABELS)}


@dataclass(frozen=True)
class Inputs:
    # By table, each column that it reads with the values that it expects; and whether it reads spaCy's model.
    listing: Mapping[str, Any]
    vocabulary: Vocabulary

    @property
    def pair_columns(self) -> Layout:
        return {name: PAIR_COLUMNS[name] for name in self.listing["pair"]}

    @property
    def reads_spacy(self) -> bool:
        return self.listing["spacy"]

    def mismatches(self) -> Iterator[str]:
        """How they differ from what this code can supply."""
        expected = self.listing
        if expected["verdicts"] != verdicts.VERSION:
            version = expected["verdicts"]
            yield f"they expect version {version} of the sieves' verdicts, not {verdicts.VERSION}"
        if list(expected["boundary"]) != list(BOUNDARY_COLUMNS):
            yield "their boundary columns are others, or in another order"
        for table, ours in _tables(WORD_COLUMNS, PAIR_COLUMNS).items():
            for name, theirs in expected[table].items():
                if name not in ours:
                    yield f"they need a {table} column {name!r}"
                # Words and mentions are looked up by value. Pairs and boundaries are read by position.
                elif table in ("pair", "boundary") or None in (theirs, ours[name]):
                    if theirs != ours[name]:
                        yield f"their {table} column {name!r} has the values {theirs}, not {ours[name]}"
                elif unlisted := set(ours[name]) - set(theirs):
                    yield f"their {table} column {name!r} lacks the value {min(unlisted)!r}"


def new_inputs() -> Inputs:
    """For a network that starts from nothing. Every value that a column allows has a row of its own."""
    words = {name: WORD_COLUMNS[name] for name in ("tag", "dependency", "label")}
    pairs = {name: values for name, values in PAIR_COLUMNS.items() if name not in SPACY_COLUMNS}
    fields = {name: values or _OPEN_CLASSES[name] for name, values in {**words, **MENTION_COLUMNS}.items()}
    return Inputs(
        {"verdicts": verdicts.VERSION, "spacy": False, **_tables(words, pairs)}, Vocabulary.of(fields)
    )


def _tables(words: Fields, pairs: Layout) -> dict[str, dict[str, Any]]:
    return {
        "word": _fields(words),
        "mention": _fields(MENTION_COLUMNS),
        "pair": {name: list(values) for name, values in pairs.items()},
        "boundary": {name: list(values) for name, values in BOUNDARY_COLUMNS.items()},
    }


def _fields(fields: Fields) -> dict[str, list[str] | None]:
    return {name: None if values is None else sorted(values) for name, values in fields.items()}
