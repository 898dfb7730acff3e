"""The sieves that match head words."""

from __future__ import annotations

from collections.abc import Iterator

from kbcoref.mentions.phrase import BARE, INDEFINITE, NAME, PRONOUN, QUANTIFIED, Phrase
from kbcoref.sieves.agreement import names_conflict
from kbcoref.sieves.clusters import Match
from kbcoref.sieves.context import Context


def strict_head_a(context: Context) -> Iterator[Match]:
    earlier: dict[str, list[tuple[Phrase, set[str]]]] = {}
    for mention in context.mentions:
        if mention.kind == PRONOUN or mention.members:
            continue
        words = {t.lower for t in context.parse.tokens[mention.first : mention.core_last + 1]} - {
            "the",
            "this",
            "'s",
        }
        same = earlier.setdefault(mention.head.lower, [])
        cluster = context.clusters[mention]
        if cluster.first is mention and (
            mention.kind == NAME or mention.definiteness not in (BARE, INDEFINITE, QUANTIFIED)
        ):
            for other, its_words in same[:-20:-1]:
                if (
                    words <= its_words
                    and not other.contains(mention)
                    and not names_conflict(cluster, context.clusters[other], context.knowledge)
                ):
                    yield Match(mention, other, mention.kind)
                    break
        same.append((mention, words))
