"""The exact-string and relaxed-string sieves."""

from __future__ import annotations

from collections.abc import Iterator

from kbcoref.mentions.phrase import BARE, INDEFINITE, NAME, PRONOUN, QUANTIFIED, Phrase
from kbcoref.sieves.clusters import Match
from kbcoref.sieves.context import Context


def exact_string(context: Context) -> Iterator[Match]:
    latest: dict[str, Phrase] = {}
    for mention in context.mentions:
        if mention.kind == PRONOUN:
            continue
        key = mention.text.lower().removesuffix("'s").rstrip("' ")
        if key in latest and (
            mention.kind == NAME or mention.definiteness not in (BARE, INDEFINITE, QUANTIFIED)
        ):
            yield Match(mention, latest[key], mention.kind)
        latest[key] = mention


def relaxed_string(context: Context) -> Iterator[Match]:
    latest: dict[str, Phrase] = {}
    for mention in context.mentions:
        if mention.kind == NAME:
            key = mention.title + mention.name.lower()
            if key in latest and not latest[key].contains(mention):
                yield Match(mention, latest[key], mention.kind)
            latest[key] = mention
