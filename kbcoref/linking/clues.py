"""What a document says of each of its names, for entity linking."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

from kbcoref.english import entity_types as types
from kbcoref.english.attributes import FEMALE, MALE
from kbcoref.knowledge import record as facts
from kbcoref.knowledge.catalogue import Catalogue
from kbcoref.knowledge.lookup import Knowledge
from kbcoref.knowledge.places import Places
from kbcoref.linking.firms import STAKES, does_business
from kbcoref.linking.name_groups import stated_gender
from kbcoref.mentions.candidate import DEFINITE, NOUN, CandidateMention, NameGroup
from kbcoref.parsing import deps
from kbcoref.parsing.tree import Parse, Token

_MENTIONS_AFTER = 12
_MOST_USES = 20
_WORDS_AROUND = 40
_KNOWN_ON_SIGHT = 20
_GENDERS = {"he": MALE, "she": FEMALE}


class Clues(NamedTuple):
    """None is unknown."""

    # The parser's usual label for it, which is often wrong.
    label: str | None = None
    kind: str | None = None
    gender: str | None = None
    nouns: tuple[str, ...] = ()
    has_article: bool = False
    # It only ever modifies a noun, so it may be a scrap of a longer name.
    is_modifier: bool = False
    # The nouns of the definite noun phrases that follow it closely: "the singer".
    nouns_after: frozenset[str] = frozenset()
    # It behaves as a firm, though a town, a product or a person may share its name.
    is_firm: bool = False
    # It follows "in" or the like.
    is_where: bool = False
    is_only_where: bool = False
    is_bare_subject: bool = False
    # That of the first "he" or "she" soon after it.
    gender_after: str | None = None
    # In "Redmond, Washington", the second is the first one's address, and follows a place.
    address: Places = frozenset()
    follows_place: bool = False
    words_around: frozenset[str] = frozenset()
    # The name after its "of", where the parser has left that out: "Henry II of Castile".
    byname: str = ""


class Company:
    """The things and places that a document's names plainly stand for, before any is linked."""

    def __init__(self, name_groups: list[NameGroup], catalogue: Catalogue) -> None:
        self._ids: Counter[str] = Counter()
        self._places: Counter[str] = Counter()
        self._own: dict[str, tuple[frozenset[str], frozenset[str]]] = {}
        for name in dict.fromkeys(name_group.name for name_group in name_groups):
            is_distinct = " " in name or name.isupper()
            plain = [c for c in catalogue.named(name) if is_distinct or c.how == facts.LABEL]
            best = max(plain, key=lambda candidate: candidate.popularity, default=None)
            if best is not None and (best.popularity >= _KNOWN_ON_SIGHT or best.how == facts.LABEL):
                linked = catalogue.entity(best)
                places = (
                    linked.ids | {p.key for p in linked.places} if linked.kind == types.PLACE else frozenset()
                )
                self._own[name] = linked.ids, places
                self._ids.update(linked.ids)
                self._places.update(places)

    def has_thing(self, ids: frozenset[str], besides: str) -> bool:
        """`besides` is the name that is being linked, which is no evidence for itself."""
        own = self._own.get(besides, ((), ()))[0]
        return any(self._ids[id_] > (id_ in own) for id_ in ids)

    def has_place(self, key: str, besides: str) -> bool:
        return self._places[key] > (key in self._own.get(besides, ((), ()))[1])


def clues_of(
    name_group: NameGroup, parse: Parse, mentions: list[CandidateMention], knowledge: Knowledge
) -> Clues:
    first, uses = name_group.mentions[0], name_group.mentions[:_MOST_USES]
    after = mentions[first.index + 1 : first.index + _MENTIONS_AFTER]
    nouns_after = frozenset([p.head.lower for p in after if p.kind == NOUN and p.definiteness == DEFINITE])
    around = parse.tokens[max(0, first.first - _WORDS_AROUND) : first.last + _WORDS_AROUND]
    is_place = name_group.label == types.PLACE
    wheres = [is_where(use) and not _is_a_stake(use.head) for use in uses]
    where = any(wheres)
    return Clues(
        name_group.label,
        name_group.kind,
        stated_gender(first),
        tuple(claim.noun for claim in name_group.claims),
        has_article=first.text.lower().startswith("the ") and not first.title and not name_group.claims,
        is_modifier=all(mention.head.dep in deps.PREMODIFIERS for mention in uses),
        nouns_after=nouns_after,
        is_firm=not where and _is_firm(name_group, nouns_after),
        is_where=where,
        is_only_where=all(wheres),
        is_bare_subject=any(use.head.dep in deps.SUBJECTS and use.first == use.last for use in uses),
        gender_after=next(
            (_GENDERS[p.pronoun.base] for p in after if p.pronoun and p.pronoun.base in _GENDERS), None
        ),
        address=_address(parse, first.head, knowledge) if is_place or where else frozenset(),
        follows_place=_follows_place(parse, first),
        words_around=frozenset([token.lower for token in around if token.text.islower()]),
        byname=_byname(parse, first.head, name_group.name),
    )


def is_where(mention: CandidateMention) -> bool:
    above = mention.head.head
    return above is not None and above.lower in ("in", "near", "across", "throughout")


def _is_a_stake(name: Token) -> bool:
    """As in "shares in Orrin", where "in" hangs from a noun."""
    governor = name.head and name.head.head
    return governor is not None and governor.lemma in STAKES


def _is_firm(name_group: NameGroup, nouns_after: frozenset[str]) -> bool:
    if name_group.kind or not nouns_after.isdisjoint(("city", "town")):
        return False
    if not nouns_after.isdisjoint(("company", "firm")) and name_group.label != types.PLACE:
        return name_group.label == types.ORGANIZATION or " " not in name_group.name
    is_labelled_so = name_group.label == types.ORGANIZATION
    return any(does_business(mention, is_labelled_so) for mention in name_group.mentions[:_MOST_USES])


def _address(parse: Parse, head: Token, knowledge: Knowledge) -> Places:
    following = parse.tokens[head.index + 1 : head.index + 3]
    if len(following) < 2 or following[0].text != "," or _is_listed(head, following[1]):
        return frozenset()
    entity = following[1].entity
    places = knowledge.gazetteer.named(parse.words(entity.first, entity.last)) if entity else frozenset()
    return frozenset(place for place in places if place.is_country or place.is_region)


def _byname(parse: Parse, head: Token, name: str) -> str:
    following = [token.text for token in parse.tokens[head.index + 1 : head.index + 3]]
    has_one = len(following) == 2 and following[0] == "of" and following[1].istitle() and " of " not in name
    return following[1] if has_one else ""


def _follows_place(parse: Parse, mention: CandidateMention) -> bool:
    if mention.first < 2 or parse.tokens[mention.first - 1].text != ",":
        return False
    before = parse.tokens[mention.first - 2]
    return bool(before.entity and before.entity.type == types.PLACE) and not _is_listed(before, mention.head)


def _is_listed(one: Token, other: Token) -> bool:
    """As in "France, Spain and Italy"."""
    return any(word.dep == deps.CONJUNCT or word.child(deps.CONJUNCT) for word in (other, other.head or one))
