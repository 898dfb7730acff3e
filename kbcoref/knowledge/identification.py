"""Look a document's names up in the caches, using the rest of the document."""

from __future__ import annotations

from collections.abc import Collection

from kbcoref import entity_types as types
from kbcoref.knowledge import record as facts
from kbcoref.knowledge.catalogue import source_of
from kbcoref.knowledge.choice import Clues, choose
from kbcoref.knowledge.lookup import Knowledge
from kbcoref.knowledge.nouns import ANIMAL
from kbcoref.knowledge.referents import LEGAL_FORMS, Referent, find_fuller_names, stated_gender
from kbcoref.knowledge.things import Claim, Thing, fitting_nouns
from kbcoref.mentions.phrase import DEFINITE, NOUN, Phrase
from kbcoref.parsing import deps

_FAMOUS = 50
_PHRASES_AFTER = 12
_FORMS_OF_STATE = ("republic", "kingdom", "commonwealth", "dominion", "federation", "principality")
# Writers drop these after the first mention: "Sony" for "Sony Records", though Sony is a company too.
_DROPPED_WORDS = frozenset("records pictures studios motors airlines airways group holdings".split())


def identify(referents: list[Referent], phrases: list[Phrase], knowledge: Knowledge) -> None:
    """Set the `thing` of each referent that the caches surely know."""
    unlisted = [r for r in referents if r.thing is None and not _is_short_form(r)]
    clues = {referent: _clues(referent, phrases) for referent in unlisted}
    initials = {r.initials for r in referents}
    for referent in unlisted:
        if " " in referent.name:
            _look_up(referent, clues[referent], knowledge, ())
    # Some of those have turned out to be people, whatever the parser thought.
    find_fuller_names(referents, knowledge)
    unlisted = [r for r in unlisted if not _is_short_form(r)]
    for referent in unlisted:
        if " " not in referent.name and referent.name not in initials:
            _look_up(referent, clues[referent], knowledge, ())
    # A name that is doubtful alone is clear beside another name of the same thing: "Big Blue" and "IBM".
    present = {record_id for r in referents if r.thing for record_id in r.thing.ids}
    for referent in unlisted:
        bearers = {candidate.record.id for candidate in knowledge.catalogue.named(referent.name)}
        others = (bearers & present) - (referent.thing.ids if referent.thing else frozenset())
        if others and not _is_famous_as(referent, knowledge):
            _look_up(referent, clues[referent], knowledge, others)
    _part_listed_names(referents)


def _is_short_form(referent: Referent) -> bool:
    fuller = referent.fuller
    if fuller is None:
        return False
    if not fuller.is_person:
        return fuller.own_noun in _DROPPED_WORDS and referent.label == types.ORGANIZATION
    # "George Washington never lived in Washington."
    return not all(map(_is_where, referent.phrases))


def _is_where(phrase: Phrase) -> bool:
    above = phrase.head.head
    return above is not None and above.lower in ("in", "near", "across", "throughout")


def _is_famous_as(referent: Referent, knowledge: Knowledge) -> bool:
    """Whether the name is a famous thing's own label: "England" stays itself beside "Britain"."""
    if referent.thing is None or referent.naming is not None:
        return False
    bearers = knowledge.catalogue.named(referent.name)
    return any(c.record.id in referent.thing.ids and c.popularity >= _FAMOUS for c in bearers)


def _look_up(referent: Referent, clues: Clues, knowledge: Knowledge, present: Collection[str]) -> None:
    name = referent.name
    if clues.kind == ANIMAL or name.islower():
        return
    if clues.label == types.NATIONALITY and knowledge.demonym_places(name):
        return
    shorter, _, last = name.rpartition(" ")
    if shorter and last.lower().rstrip(".") in LEGAL_FORMS and not knowledge.catalogue.named(name):
        name, clues = shorter.rstrip(","), clues._replace(kind=types.ORGANIZATION)
    if candidate := choose(name, clues, knowledge, present):
        thing = knowledge.catalogue.thing(candidate)
        if thing.kind != types.TIME and not _is_defined_otherwise(referent, thing, knowledge):
            is_label = candidate.how == facts.LABEL and candidate.record.label == thing.entity.label
            referent.take(thing, None if is_label else source_of(candidate.record))


def _is_defined_otherwise(referent: Referent, thing: Thing, knowledge: Knowledge) -> bool:
    """After "Amazon is a bakery", it is not the shop that everyone knows, though both are firms."""
    if thing.kind != types.ORGANIZATION or referent.kind is None or not thing.nouns:
        return False
    claims = [Claim(noun, "text") for noun in referent.definition]
    stated = fitting_nouns(claims, referent.kind, knowledge.nouns)
    return not any(
        fit.steps + thing.nouns[noun].steps <= 2 for noun, fit in stated.items() if noun in thing.nouns
    )


def _clues(referent: Referent, phrases: list[Phrase]) -> Clues:
    first = referent.phrases[0]
    after = phrases[first.index + 1 : first.index + _PHRASES_AFTER]
    return Clues(
        referent.label,
        referent.kind,
        stated_gender(first),
        tuple(claim.noun for claim in referent.claims),
        has_article=first.text.lower().startswith("the ") and not first.title and not referent.claims,
        is_modifier=all(phrase.head.dep in deps.PREMODIFIERS for phrase in referent.phrases),
        nouns_after=frozenset([p.head.lower for p in after if p.kind == NOUN and p.definiteness == DEFINITE]),
    )


def _part_listed_names(referents: list[Referent]) -> None:
    """Names in one list are different things, though a source gives them as aliases of the whole."""
    by_head = {phrase.head: r for r in referents if r.thing for phrase in r.phrases}
    for head, referent in by_head.items():
        other = by_head.get(head.head) if head.head and head.dep == deps.CONJUNCT else None
        if other is None or other is referent or not (referent.thing and other.thing):
            continue
        joined_by = head.head.child(deps.CONJUNCTION) if head.head else None
        if referent.thing.entity == other.thing.entity and (joined_by is None or joined_by.lower != "or"):
            for alias in (referent, other):
                if alias.naming and not alias.is_from_lexicon:
                    alias.thing = alias.naming = None


def find_shorter_names(referents: list[Referent]) -> None:
    """Set `shorter` where a name only adds a noun that says what its bearer is."""
    by_name = {referent.name: referent for referent in referents}
    for referent in referents:
        noun, _, rest = referent.name.partition(" of ")
        if not rest:
            rest, _, noun = referent.name.rpartition(" ")
        shorter = by_name.get(rest.removeprefix("the "))
        if shorter and not referent.thing and not shorter.is_person and _is_a(shorter, noun.lower()):
            referent.shorter = shorter


def _is_a(referent: Referent, noun: str) -> bool:
    claims = [*referent.claims, *(referent.thing.claims if referent.thing else ())]
    nouns = {claim.noun.lower().rpartition(" ")[2] for claim in claims if not claim.steps}
    return noun in nouns or (noun in _FORMS_OF_STATE and "country" in nouns)
