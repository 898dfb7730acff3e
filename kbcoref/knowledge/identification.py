"""Look a document's names up in the caches, using the rest of the document."""

from __future__ import annotations

from collections.abc import Collection, Mapping

from kbcoref import entity_types as types
from kbcoref.knowledge import record as facts
from kbcoref.knowledge.catalogue import source_of
from kbcoref.knowledge.choice import Clues, choose, usual_gender
from kbcoref.knowledge.lookup import Knowledge
from kbcoref.knowledge.nouns import ANIMAL
from kbcoref.knowledge.referents import LEGAL_FORMS, Referent, find_fuller_names, stated_gender
from kbcoref.knowledge.things import Claim, Thing, fitting_nouns
from kbcoref.mentions.firms import does_business
from kbcoref.mentions.phrase import DEFINITE, NOUN, PARSER_LABEL, Phrase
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
    first_uses = {id_: r.phrases[0].index for r in reversed(referents) if r.thing for id_ in r.thing.ids}
    for referent in unlisted:
        bearers = {candidate.record.id for candidate in knowledge.catalogue.named(referent.name)}
        others = (bearers & first_uses.keys()) - (referent.thing.ids if referent.thing else frozenset())
        if not others or _is_famous_as(referent, knowledge):
            continue
        if not _comes_before_relative(referent, others, first_uses, knowledge):
            _look_up(referent, clues[referent], knowledge, others)
    _find_birth_names(referents, unlisted, knowledge)
    _part_listed_names(referents)
    if "attributes" not in knowledge.options.without_uses:
        for referent in filter(_may_be_lone_surname, unlisted):
            referent.usual_gender = usual_gender(referent.name, knowledge)


def _find_birth_names(referents: list[Referent], unlisted: list[Referent], knowledge: Knowledge) -> None:
    """Sources give a birth name in full, and texts leave out the middle of it."""
    shortened: dict[str, tuple[Thing, str]] = {}
    for referent in referents:
        if (thing := referent.thing) and thing.kind == types.PERSON:
            for record in (c.record for c in knowledge.catalogue.named(referent.name)):
                names = record.values(facts.FULL_NAME, facts.ALIAS) if record.id in thing.ids else []
                for words in map(str.split, names):
                    if len(words) > 2 and words[-1] not in record.label:
                        shortened[f"{words[0]} {words[-1]}"] = thing, source_of(record)
    for referent in unlisted:
        if referent.thing is None and referent.name in shortened:
            referent.take(*shortened[referent.name])


def _may_be_lone_surname(referent: Referent) -> bool:
    if referent.thing or referent.fuller or " " in referent.name:
        return False
    gender = referent.phrases[0].gender
    return gender is None or gender.rank == PARSER_LABEL


def _comes_before_relative(
    referent: Referent, others: set[str], first_uses: Mapping[str, int], knowledge: Knowledge
) -> bool:
    """A "Roosevelt" before any "Eleanor Roosevelt" is not she, since others are better known by that name."""
    bearers = knowledge.catalogue.with_surname(referent.name)
    if not bearers or any(first_uses[other] < referent.phrases[0].index for other in others):
        return False
    best_known = max(bearers, key=lambda bearer: bearer.popularity)
    return best_known.record.id not in first_uses and any(b.record.id in others for b in bearers)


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
    if thing.kind == types.PERSON:
        return " " not in referent.name and _is_given_to_another(referent.phrases[0])
    if thing.kind != types.ORGANIZATION or referent.kind is None or not thing.nouns:
        return False
    claims = [Claim(noun, "text") for noun in referent.definition]
    stated = fitting_nouns(claims, referent.kind, knowledge.nouns)
    return not any(
        fit.steps + thing.nouns[noun].steps <= 2 for noun, fit in stated.items() if noun in thing.nouns
    )


def _is_given_to_another(name: Phrase) -> bool:
    """As in "our cat is called Darwin"."""
    verb = name.head.head
    return name.head.dep == deps.OBJECT_PREDICATE and verb is not None and verb.lemma in ("call", "name")


def _clues(referent: Referent, phrases: list[Phrase]) -> Clues:
    first = referent.phrases[0]
    after = phrases[first.index + 1 : first.index + _PHRASES_AFTER]
    nouns_after = frozenset([p.head.lower for p in after if p.kind == NOUN and p.definiteness == DEFINITE])
    return Clues(
        referent.label,
        referent.kind,
        stated_gender(first),
        tuple(claim.noun for claim in referent.claims),
        has_article=first.text.lower().startswith("the ") and not first.title and not referent.claims,
        is_modifier=all(phrase.head.dep in deps.PREMODIFIERS for phrase in referent.phrases),
        nouns_after=nouns_after,
        is_firm=_is_firm(referent, nouns_after),
    )


def _is_firm(referent: Referent, nouns_after: frozenset[str]) -> bool:
    if referent.label != types.ORGANIZATION or referent.kind or any(map(_is_where, referent.phrases)):
        return False
    if not nouns_after.isdisjoint(("city", "town")):
        return False
    return not nouns_after.isdisjoint(("company", "firm")) or any(map(does_business, referent.phrases))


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
