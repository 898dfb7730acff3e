"""Entity linking: look a document's names up in the caches, using the rest of the document."""

from __future__ import annotations

from collections.abc import Iterator

from kbcoref.english import entity_types as types
from kbcoref.knowledge import record as facts
from kbcoref.knowledge.claims import source_of
from kbcoref.knowledge.entities import Claim, LinkedEntity, fitting_nouns
from kbcoref.knowledge.lookup import Knowledge
from kbcoref.knowledge.nouns import ANIMAL
from kbcoref.linking.clues import Company, clues_of, is_where
from kbcoref.linking.disambiguation import Reading, likeliest, readings
from kbcoref.linking.listed_namesakes import choose_namesakes
from kbcoref.linking.name_groups import find_fuller_names, group_names
from kbcoref.linking.wordings import other_wordings
from kbcoref.mentions.candidate import CandidateMention, NameGroup
from kbcoref.parsing import deps
from kbcoref.parsing.tree import Parse

# An entity this likely lends its facts to the sieves, even if its id is too doubtful to show.
_LIKELY = 0.5
# Less will do for a thing's own name, which no surname or nickname is.
_LIKELY_BY_LABEL = 0.4


def link_entities(parse: Parse, mentions: list[CandidateMention], knowledge: Knowledge) -> list[NameGroup]:
    """The document's names, each with its entity where the lexicon or the caches probably know it."""
    name_groups = group_names(parse, mentions, knowledge)
    if knowledge.lexicon:
        choose_namesakes(parse, mentions, name_groups, knowledge)
        find_fuller_names(name_groups, knowledge)
    if knowledge.options.knowledge:
        linker = Linker(parse, mentions, name_groups, knowledge)
        for name_group in linker.names_to_link():
            linker.link(name_group)
        _part_listed_names(name_groups)
    return name_groups


class Linker:
    def __init__(
        self,
        parse: Parse,
        mentions: list[CandidateMention],
        name_groups: list[NameGroup],
        knowledge: Knowledge,
    ) -> None:
        self._parse, self._mentions, self._name_groups, self._knowledge = (
            parse,
            mentions,
            name_groups,
            knowledge,
        )
        self._company = Company([one for one in name_groups if one.fuller is None], knowledge.catalogue)
        self._initials = {name_group.initials for name_group in name_groups}

    def names_to_link(self) -> Iterator[NameGroup]:
        unlisted = [r for r in self._name_groups if r.linked is None and not _is_short_form(r)]
        yield from (name_group for name_group in unlisted if " " in name_group.name)
        # Some of those have turned out to be people, whatever the parser thought.
        find_fuller_names(self._name_groups, self._knowledge)
        yield from (r for r in unlisted if " " not in r.name and not _is_short_form(r))

    def link(self, name_group: NameGroup) -> list[Reading]:
        """Gives the readings that it chose among."""
        name, knowledge, catalogue = name_group.name, self._knowledge, self._knowledge.catalogue
        if name_group.kind == ANIMAL or name.islower():
            return []
        if knowledge.lexicon and knowledge.lexicon.bearers(name):
            return []  # one of the user's own, though it is not clear which
        if name_group.label == types.NATIONALITY and knowledge.demonym_places(name):
            return []
        kind = None
        if not catalogue.named(name):
            name, kind = next((one for one in other_wordings(name) if catalogue.named(one[0])), (name, None))
        if not (catalogue.named(name) or (" " not in name and catalogue.with_surname(name))):
            return []
        clues = clues_of(name_group, self._parse, self._mentions, knowledge)
        if kind:
            clues = clues._replace(kind=kind, label=kind)
        found = readings(name, clues, self._company, catalogue, knowledge)
        if name in self._initials:
            # The text spells it out, so it is that thing or none.
            found = [reading for reading in found if self._company.has_thing(reading.linked.ids, name)]
        best, starter = likeliest(found), knowledge.starter_catalogue
        if best and best[1] < knowledge.options.min_entity_confidence and starter is not catalogue:
            built_in = likeliest(readings(name, clues, self._company, starter, knowledge))
            if built_in and built_in[1] > best[1] and name not in self._initials:
                best = built_in
        likely = _LIKELY_BY_LABEL if best and best[0].candidate.how == facts.LABEL else _LIKELY
        if best and best[1] >= min(likely, knowledge.options.min_entity_confidence):
            self._take(name_group, *best)
        return found

    def _take(self, name_group: NameGroup, reading: Reading, confidence: float) -> None:
        candidate, knowledge = reading.candidate, self._knowledge
        linked = knowledge.catalogue.entity(candidate)
        if linked.kind != types.TIME and not _is_defined_otherwise(name_group, linked, knowledge):
            is_label = candidate.how == facts.LABEL and candidate.record.label == linked.entity.label
            name_group.take(linked, None if is_label else source_of(candidate.record), confidence)


def _is_short_form(name_group: NameGroup) -> bool:
    # "George Washington never lived in Washington."
    return name_group.fuller is not None and not all(map(is_where, name_group.mentions))


def _is_defined_otherwise(name_group: NameGroup, linked: LinkedEntity, knowledge: Knowledge) -> bool:
    """After "Amazon is a bakery", it is not the shop that everyone knows, though both are firms."""
    # WordNet's people are long dead, and have common names: "John Smith, a plumber" is not the explorer.
    is_historical = linked.kind == types.PERSON and linked.entity.id.startswith("wordnet:")
    if name_group.kind is None or not linked.nouns:
        return False
    if linked.kind != types.ORGANIZATION and not (is_historical and name_group.definition):
        return False
    claims = [Claim(noun, "text") for noun in name_group.definition]
    stated = fitting_nouns(claims, name_group.kind, knowledge.nouns)
    return not any(
        fit.steps + linked.nouns[noun].steps <= 2 for noun, fit in stated.items() if noun in linked.nouns
    )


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
