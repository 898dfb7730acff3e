"""A mention as the resolver works on it: tokens and attributes. The user gets a `Mention` instead."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from kbcoref.document import Evidence
from kbcoref.english import entity_types
from kbcoref.english.attributes import AttributeValue
from kbcoref.english.companies import LEGAL_FORMS
from kbcoref.english.names import PersonName
from kbcoref.english.pronouns import Pronoun
from kbcoref.english.short_forms import initials
from kbcoref.knowledge.entities import Claim, LinkedEntity
from kbcoref.parsing.tree import Token

NAME, NOUN, PRONOUN = "name", "noun", "pronoun"


# How a noun phrase is introduced: "the dog", "this dog", "her dog", "a dog", "every dog", "dogs".
DEFINITE, DEMONSTRATIVE, POSSESSED = "definite", "demonstrative", "possessed"
INDEFINITE, QUANTIFIED, BARE = "indefinite", "quantified", "bare"
DEFINITENESSES = (DEFINITE, DEMONSTRATIVE, POSSESSED, INDEFINITE, QUANTIFIED, BARE)


class Mark(NamedTuple):
    """What sets a name apart from its like. Two marks of one kind clash if they share no value."""

    kind: str
    values: frozenset[str]


@dataclass(slots=True, eq=False, repr=False)
class CandidateMention:
    """Tokens `first` to `last`, inclusive. An attribute that is None is unknown, and agrees with anything."""

    head: Token
    first: int
    last: int
    kind: str
    # Its clean text.
    text: str
    # Its place among the document's mentions: by first token, longer first.
    index: int = 0
    # The proper name at its head, without article, title or "'s": "Angela Merkel". Empty for others.
    name: str = ""
    # The lower-case title before that name, without its full stop: "mrs", "president".
    title: str = ""
    # The members of a coordination, whose own `head` is its first member's.
    members: list[CandidateMention] = field(default_factory=list)
    # The filter that says that this is no mention. The sieves obey it; the ranker takes it as advice.
    excluded: str | None = None
    # Its row of the pronoun table, if and only if its kind is "pronoun".
    pronoun: Pronoun | None = None
    definiteness: str = BARE
    # Its last token before any appositive.
    core_last: int = 0
    # The parts of `name`, where it may be a person's.
    person_name: PersonName | None = None
    # Singular, but may be "they": a team, a company.
    collective: bool = False
    # What the caches, the lexicon and the text say of its name.
    name_group: NameGroup | None = None
    marks: tuple[Mark, ...] = ()

    number: AttributeValue | None = None
    person: AttributeValue | None = None
    gender: AttributeValue | None = None
    animacy: AttributeValue | None = None
    entity_type: AttributeValue | None = None
    categories: tuple[AttributeValue, ...] = ()

    # Equal for mentions that one voice utters; 0 is the narrator.
    voice: int = 0
    # The number of the quotation or turn that it stands in.
    utterance: int | None = None

    def __repr__(self) -> str:
        return f"[{self.text}]"

    @property
    def sentence(self) -> int:
        return self.head.sentence

    @property
    def base(self) -> str:
        """The subject form of a pronoun, and nothing for any other mention."""
        return self.pronoun.base if self.pronoun else ""

    @property
    def is_person(self) -> bool:
        return self.entity_type is not None and self.entity_type.value == entity_types.PERSON

    @property
    def is_person_name(self) -> bool:
        return self.person_name is not None and self.is_person

    def contains(self, other: CandidateMention) -> bool:
        return self.first <= other.first and other.last <= self.last


@dataclass(eq=False, slots=True)
class NameGroup:
    """The mentions of one name in one document, and what entity linking has found out about it."""

    name: str
    mentions: list[CandidateMention] = field(default_factory=list)
    # What the text says that it is.
    claims: list[Claim] = field(default_factory=list)
    # The nouns among those that can be trusted for its type and gender, and that type.
    definition: list[str] = field(default_factory=list)
    kind: str | None = None
    # The parser's usual label for it.
    label: str | None = None
    linked: LinkedEntity | None = None
    # The probability that it is that entity.
    confidence: float = 1.0
    # Why the name is that thing's, where it is not its label.
    naming: Evidence | None = None
    # The person's longer name in the text that this one is short for.
    fuller: NameGroup | None = None

    @property
    def own_noun(self) -> str:
        """The noun in a name that says what it names: the "Airport" of "Leeds Airport"."""
        words = self.name.lower().partition(" of ")[0].split()
        if words[-1].rstrip(".") in LEGAL_FORMS:
            return "company"
        return words[-1] if " " in self.name and words[-1].isalpha() else ""

    def take(self, linked: LinkedEntity, source: str | None, confidence: float = 1.0) -> None:
        """`source` is the one that gives this name to the thing, unless it is simply its label."""
        label = linked.entity.label
        self.linked, self.confidence = linked, confidence
        self.naming = (
            Evidence(source, f"{self.name} is a name of {label}") if source and self.name != label else None
        )

    @property
    def initials(self) -> str:
        capitals = initials(self.name.split())
        return capitals if len(capitals) > 2 else ""

    @property
    def is_person(self) -> bool:
        return ((self.linked and self.linked.kind) or self.kind or self.label) == entity_types.PERSON

    @property
    def is_from_lexicon(self) -> bool:
        return self.linked is not None and self.linked.source == "lexicon"
