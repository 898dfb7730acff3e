"""Look a document's names up in the caches, using the rest of the document."""

from __future__ import annotations

from collections.abc import Collection, Mapping

from kbcoref.english import entity_types as types
from kbcoref.english.attributes import PARSER_LABEL
from kbcoref.english.companies import DROPPED_WORDS, LEGAL_FORMS
from kbcoref.knowledge import record as facts
from kbcoref.knowledge.catalogue import source_of
from kbcoref.knowledge.entities import Claim, LinkedEntity, fitting_nouns
from kbcoref.knowledge.lookup import Knowledge
from kbcoref.knowledge.nouns import ANIMAL
from kbcoref.linking.disambiguation import Clues, disambiguate, usual_gender
from kbcoref.linking.firms import does_business
from kbcoref.linking.name_groups import find_fuller_names, group_names, stated_gender
from kbcoref.mentions.candidate import DEFINITE, NOUN, CandidateMention, NameGroup
from kbcoref.parsing import deps
from kbcoref.parsing.tree import Parse

_FAMOUS = 50
_MENTIONS_AFTER = 12
_FORMS_OF_STATE = ("republic", "kingdom", "commonwealth", "dominion", "federation", "principality")


def link_entities(parse: Parse, mentions: list[CandidateMention], knowledge: Knowledge) -> list[NameGroup]:
    """The document's names, each with its entity where the lexicon or the caches surely know it."""
    name_groups = group_names(parse, mentions, knowledge)
    if knowledge.options.knowledge:
        _link_to_caches(name_groups, mentions, knowledge)
    find_shorter_names(name_groups)
    return name_groups


def _link_to_caches(
    name_groups: list[NameGroup], mentions: list[CandidateMention], knowledge: Knowledge
) -> None:
    unlisted = [r for r in name_groups if r.linked is None and not _is_short_form(r)]
    clues = {name_group: _clues(name_group, mentions) for name_group in unlisted}
    initials = {r.initials for r in name_groups}
    for name_group in unlisted:
        if " " in name_group.name:
            _look_up(name_group, clues[name_group], knowledge, ())
    # Some of those have turned out to be people, whatever the parser thought.
    find_fuller_names(name_groups, knowledge)
    unlisted = [r for r in unlisted if not _is_short_form(r)]
    for name_group in unlisted:
        if " " not in name_group.name and name_group.name not in initials:
            _look_up(name_group, clues[name_group], knowledge, ())
    # A name that is doubtful alone is clear beside another name of the same thing: "Big Blue" and "IBM".
    first_uses = {id_: r.mentions[0].index for r in reversed(name_groups) if r.linked for id_ in r.linked.ids}
    for name_group in unlisted:
        namesakes = {candidate.record.id for candidate in knowledge.catalogue.named(name_group.name)}
        others = (namesakes & first_uses.keys()) - (
            name_group.linked.ids if name_group.linked else frozenset()
        )
        if not others or _is_famous_as(name_group, knowledge):
            continue
        if not _comes_before_relative(name_group, others, first_uses, knowledge):
            _look_up(name_group, clues[name_group], knowledge, others)
    _find_birth_names(name_groups, unlisted, knowledge)
    _part_listed_names(name_groups)
    if "attributes" not in knowledge.options.without_uses:
        for name_group in filter(_may_be_lone_surname, unlisted):
            name_group.usual_gender = usual_gender(name_group.name, knowledge)


def _find_birth_names(name_groups: list[NameGroup], unlisted: list[NameGroup], knowledge: Knowledge) -> None:
    """Sources give a birth name in full, and texts leave out the middle of it."""
    shortened: dict[str, tuple[LinkedEntity, str]] = {}
    for name_group in name_groups:
        if (linked := name_group.linked) and linked.kind == types.PERSON:
            for record in (c.record for c in knowledge.catalogue.named(name_group.name)):
                names = record.values(facts.FULL_NAME, facts.ALIAS) if record.id in linked.ids else []
                for words in map(str.split, names):
                    if len(words) > 2 and words[-1] not in record.label:
                        shortened[f"{words[0]} {words[-1]}"] = linked, source_of(record)
    for name_group in unlisted:
        if name_group.linked is None and name_group.name in shortened:
            name_group.take(*shortened[name_group.name])


def _may_be_lone_surname(name_group: NameGroup) -> bool:
    if name_group.linked or name_group.fuller or " " in name_group.name:
        return False
    gender = name_group.mentions[0].gender
    return gender is None or gender.rank == PARSER_LABEL


def _comes_before_relative(
    name_group: NameGroup, others: set[str], first_uses: Mapping[str, int], knowledge: Knowledge
) -> bool:
    """A "Roosevelt" before any "Eleanor Roosevelt" is not she, since others are better known by that name."""
    namesakes = knowledge.catalogue.with_surname(name_group.name)
    if not namesakes or any(first_uses[other] < name_group.mentions[0].index for other in others):
        return False
    best_known = max(namesakes, key=lambda candidate: candidate.popularity)
    return best_known.record.id not in first_uses and any(b.record.id in others for b in namesakes)


def _is_short_form(name_group: NameGroup) -> bool:
    fuller = name_group.fuller
    if fuller is None:
        return False
    if not fuller.is_person:
        return fuller.own_noun in DROPPED_WORDS and name_group.label == types.ORGANIZATION
    # "George Washington never lived in Washington."
    return not all(map(_is_where, name_group.mentions))


def _is_where(mention: CandidateMention) -> bool:
    above = mention.head.head
    return above is not None and above.lower in ("in", "near", "across", "throughout")


def _is_famous_as(name_group: NameGroup, knowledge: Knowledge) -> bool:
    """Whether the name is a famous thing's own label: "England" stays itself beside "Britain"."""
    if name_group.linked is None or name_group.naming is not None:
        return False
    namesakes = knowledge.catalogue.named(name_group.name)
    return any(c.record.id in name_group.linked.ids and c.popularity >= _FAMOUS for c in namesakes)


def _look_up(name_group: NameGroup, clues: Clues, knowledge: Knowledge, present: Collection[str]) -> None:
    name = name_group.name
    if clues.kind == ANIMAL or name.islower():
        return
    if clues.label == types.NATIONALITY and knowledge.demonym_places(name):
        return
    shorter, _, last = name.rpartition(" ")
    if shorter and last.lower().rstrip(".") in LEGAL_FORMS and not knowledge.catalogue.named(name):
        name, clues = shorter.rstrip(","), clues._replace(kind=types.ORGANIZATION)
    if candidate := disambiguate(name, clues, knowledge, present):
        linked = knowledge.catalogue.entity(candidate)
        if linked.kind != types.TIME and not _is_defined_otherwise(name_group, linked, knowledge):
            is_label = candidate.how == facts.LABEL and candidate.record.label == linked.entity.label
            name_group.take(linked, None if is_label else source_of(candidate.record))


def _is_defined_otherwise(name_group: NameGroup, linked: LinkedEntity, knowledge: Knowledge) -> bool:
    """After "Amazon is a bakery", it is not the shop that everyone knows, though both are firms."""
    if linked.kind == types.PERSON:
        return " " not in name_group.name and _is_given_to_another(name_group.mentions[0])
    if linked.kind != types.ORGANIZATION or name_group.kind is None or not linked.nouns:
        return False
    claims = [Claim(noun, "text") for noun in name_group.definition]
    stated = fitting_nouns(claims, name_group.kind, knowledge.nouns)
    return not any(
        fit.steps + linked.nouns[noun].steps <= 2 for noun, fit in stated.items() if noun in linked.nouns
    )


def _is_given_to_another(name: CandidateMention) -> bool:
    """As in "our cat is called Darwin"."""
    verb = name.head.head
    return name.head.dep == deps.OBJECT_PREDICATE and verb is not None and verb.lemma in ("call", "name")


def _clues(name_group: NameGroup, mentions: list[CandidateMention]) -> Clues:
    first = name_group.mentions[0]
    after = mentions[first.index + 1 : first.index + _MENTIONS_AFTER]
    nouns_after = frozenset([p.head.lower for p in after if p.kind == NOUN and p.definiteness == DEFINITE])
    return Clues(
        name_group.label,
        name_group.kind,
        stated_gender(first),
        tuple(claim.noun for claim in name_group.claims),
        has_article=first.text.lower().startswith("the ") and not first.title and not name_group.claims,
        is_modifier=all(mention.head.dep in deps.PREMODIFIERS for mention in name_group.mentions),
        nouns_after=nouns_after,
        is_firm=_is_firm(name_group, nouns_after),
    )


def _is_firm(name_group: NameGroup, nouns_after: frozenset[str]) -> bool:
    if name_group.label != types.ORGANIZATION or name_group.kind or any(map(_is_where, name_group.mentions)):
        return False
    if not nouns_after.isdisjoint(("city", "town")):
        return False
    return not nouns_after.isdisjoint(("company", "firm")) or any(map(does_business, name_group.mentions))


def _part_listed_names(name_groups: list[NameGroup]) -> None:
    """Names in one list are different things, though a source gives them as aliases of the whole."""
    by_head = {mention.head: r for r in name_groups if r.linked for mention in r.mentions}
    for head, name_group in by_head.items():
        other = by_head.get(head.head) if head.head and head.dep == deps.CONJUNCT else None
        if other is None or other is name_group or not (name_group.linked and other.linked):
            continue
        joined_by = head.head.child(deps.CONJUNCTION) if head.head else None
        if name_group.linked.entity == other.linked.entity and (joined_by is None or joined_by.lower != "or"):
            for alias in (name_group, other):
                if alias.naming and not alias.is_from_lexicon:
                    alias.linked = alias.naming = None


def find_shorter_names(name_groups: list[NameGroup]) -> None:
    """Set `shorter` where a name only adds a noun that says what its bearer is."""
    by_name = {name_group.name: name_group for name_group in name_groups}
    for name_group in name_groups:
        noun, _, rest = name_group.name.partition(" of ")
        if not rest:
            rest, _, noun = name_group.name.rpartition(" ")
        shorter = by_name.get(rest.removeprefix("the "))
        if shorter and not name_group.linked and not shorter.is_person and _is_a(shorter, noun.lower()):
            name_group.shorter = shorter


def _is_a(name_group: NameGroup, noun: str) -> bool:
    claims = [*name_group.claims, *(name_group.linked.claims if name_group.linked else ())]
    nouns = {claim.noun.lower().rpartition(" ")[2] for claim in claims if not claim.steps}
    return noun in nouns or (noun in _FORMS_OF_STATE and "country" in nouns)
