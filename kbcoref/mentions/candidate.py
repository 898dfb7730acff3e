"""A mention as the resolver works on it: tokens and attributes. The user gets a `Mention` instead."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from kbcoref.english.attributes import AttributeValue
from kbcoref.parsing.tree import Token

if TYPE_CHECKING:
    from kbcoref.english.names import PersonName
    from kbcoref.english.pronouns import Pronoun
    from kbcoref.linking.name_groups import NameGroup

NAME, NOUN, PRONOUN = "name", "noun", "pronoun"


# How a noun phrase is introduced: "the dog", "this dog", "her dog", "a dog", "every dog", "dogs".
DEFINITE, DEMONSTRATIVE, POSSESSED = "definite", "demonstrative", "possessed"
INDEFINITE, QUANTIFIED, BARE = "indefinite", "quantified", "bare"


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

    def contains(self, other: CandidateMention) -> bool:
        return self.first <= other.first and other.last <= self.last
