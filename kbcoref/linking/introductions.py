"""How a text introduces a name: "Ann Hill, 34, a plumber from Cork"."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kbcoref.knowledge.entities import LinkedEntity
from kbcoref.knowledge.lookup import Knowledge
from kbcoref.knowledge.places import Places, lie_apart
from kbcoref.linking.modifiers import read_modifiers
from kbcoref.linking.statements import stated_nouns
from kbcoref.linking.surroundings import Surroundings, words_for
from kbcoref.mentions.candidate import CandidateMention
from kbcoref.parsing import deps
from kbcoref.parsing.tree import Parse, Token

_MOST_USES = 3
_LONGEST = 12
# The cosine from which two nouns are of one field: "striker" and "footballer".
_ONE_FIELD = 0.35


class Introduction(NamedTuple):
    nouns: tuple[str, ...] = ()
    # Those that are a way to earn a living, unlike "father" or "fan", with the words before them.
    trades: Surroundings | None = None
    # Where it is said to be from, with the places around those.
    places: Places = frozenset()

    def fits(self, linked: LinkedEntity) -> bool:
        return not linked.nouns.keys().isdisjoint(self.nouns)

    def gives_another_trade(self, linked: LinkedEntity) -> bool:
        if self.trades is None or not linked.claims or self.fits(linked):
            return False
        return max(self.trades.echoes(words_for(linked)), default=0) < _ONE_FIELD

    def gives_another_home(self, linked: LinkedEntity) -> bool:
        return lie_apart(
            *(frozenset(p for p in side if p.is_country) for side in (self.places, linked.places))
        )


def introduction_of(
    parse: Parse, uses: Sequence[CandidateMention], name: str, knowledge: Knowledge
) -> Introduction:
    own = [use for use in uses[:_MOST_USES] if use.head.dep not in deps.PREMODIFIERS]
    nouns = list(dict.fromkeys(noun for use in own for noun in _nouns(use) if noun.text.isalpha()))
    trades = [noun for noun in nouns if knowledge.nouns.is_trade(noun.lower)]
    words = [w for noun in trades for w in (noun, *noun.children) if w is noun or w.dep == deps.COMPOUND]
    homes = [home for word in (*nouns, *(use.head for use in own)) for home in _homes(parse, word)]
    places = knowledge.gazetteer.around(homes).union(
        *(read_modifiers(parse, n, knowledge).around for n in nouns)
    )
    return Introduction(
        tuple(noun.lower for noun in nouns), Surroundings(words, name) if words else None, places
    )


def _nouns(use: CandidateMention) -> Iterator[Token]:
    yield from stated_nouns(use)
    head = use.head
    # An age may stand between the name and the noun.
    asides = [child for child in head.children if child.dep == deps.APPOSITIVE]
    asides += [child for age in asides if age.tag == "CD" for child in age.children]
    yield from (word for word in asides if word.tag == "NN" and word.dep == deps.APPOSITIVE)
    for verb in (head.head if head.dep == deps.SUBJECT else None, head.child(deps.RELATIVE_CLAUSE)):
        if verb is not None and verb.lemma == "work":
            roles = (word.child(deps.PREPOSITION_OBJECT) for word in verb.children if word.lower == "as")
            yield from filter(None, roles)


def _homes(parse: Parse, word: Token) -> Iterator[str]:
    for link in word.children:
        place = link.child(deps.PREPOSITION_OBJECT) if link.lower in ("from", "of", "in") else None
        if place is not None and place.entity is not None and place.index - word.index < _LONGEST:
            yield parse.words(place.entity.first, place.entity.last)
