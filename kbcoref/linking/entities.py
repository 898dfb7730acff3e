"""Entity linking: look a document's names up in the caches, using the rest of the document."""

from __future__ import annotations

from collections.abc import Collection

from kbcoref.english import entity_types as types
from kbcoref.english.companies import LEGAL_FORMS
from kbcoref.knowledge import record as facts
from kbcoref.knowledge.catalogue import source_of
from kbcoref.knowledge.entities import Claim, LinkedEntity, fitting_nouns
from kbcoref.knowledge.lookup import Knowledge
from kbcoref.knowledge.nouns import ANIMAL
from kbcoref.linking.disambiguation import Clues, disambiguate
from kbcoref.linking.firms import does_business
from kbcoref.linking.name_groups import find_fuller_names, group_names, stated_gender
from kbcoref.mentions.candidate import DEFINITE, NOUN, CandidateMention, NameGroup
from kbcoref.parsing import deps
from kbcoref.parsing.tree import Parse

_FAMOUS = 50
_MENTIONS_AFTER = 12


def link_entities(parse: Parse, mentions: list[CandidateMention], knowledge: Knowledge) -> list[NameGroup]:
    """The document's names, each with its entity where the lexicon or the caches surely know it."""
    name_groups = group_names(parse, mentions, knowledge)
    if knowledge.options.knowledge:
        _link_to_caches(name_groups, mentions, knowledge)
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
    present = {id_ for name_group in name_groups if name_group.linked for id_ in name_group.linked.ids}
    for name_group in unlisted:
        namesakes = {candidate.record.id for candidate in knowledge.catalogue.named(name_group.name)}
        others = (namesakes & present).difference(name_group.linked.ids if name_group.linked else ())
        if others and not _is_famous_as(name_group, knowledge):
            _look_up(name_group, clues[name_group], knowledge, others)
    _part_listed_names(name_groups)


def _is_short_form(name_group: NameGroup) -> bool:
    # "George Washington never lived in Washington."
    return name_group.fuller is not None and not all(map(_is_where, name_group.mentions))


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
    if linked.kind != types.ORGANIZATION or name_group.kind is None or not linked.nouns:
        return False
    claims = [Claim(noun, "text") for noun in name_group.definition]
    stated = fitting_nouns(claims, name_group.kind, knowledge.nouns)
    return not any(
        fit.steps + linked.nouns[noun].steps <= 2 for noun, fit in stated.items() if noun in linked.nouns
    )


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
