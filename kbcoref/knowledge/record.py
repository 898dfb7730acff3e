"""What every source yields, and what the store gives back."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

# Kinds of fact whose value is a name of the thing.
LABEL = "label"
ALIAS = "alias"
SHORT_NAME = "short-name"
NICKNAME = "nickname"
FORMER_NAME = "former-name"
FULL_NAME = "full-name"  # birth names and official names
REDIRECT = "redirect"
NAME_KINDS = (LABEL, FULL_NAME, SHORT_NAME, ALIAS, NICKNAME, FORMER_NAME, REDIRECT)

# Kinds whose value is another record's id ("wikidata:Q5"), or plain words where the source has no ids.
CLASS = "class"
SUPERCLASS = "superclass"
OCCUPATION = "occupation"
POSITION = "position"
CITIZENSHIP = "citizenship"
LOCATION = "location"  # a place that it lies in, or has its seat in
INDUSTRY = "industry"
REFERENCE_KINDS = (CLASS, SUPERCLASS, OCCUPATION, POSITION, CITIZENSHIP, LOCATION, INDUSTRY)

# Kinds whose value is plain words.
DESCRIPTION = "description"
CATEGORY = "category"  # one usable word or mention: "president", "American"
DEMONYM = "demonym"
GENDER = "gender"  # "male", "female" or "non-binary"
ENTITY_TYPE = "entity-type"  # one of `entity_types`, where the source makes it plain
LISTED_IN = "listed-in"  # the lexicon or query that an entry came from
SOURCE_TYPE = "source-type"  # in the source's own terms, for the curious: "location.country"


class Fact(NamedTuple):
    kind: str
    value: str


@dataclass(slots=True)
class Record:
    """What one source says of one thing."""

    # SOURCE:ID, such as "wikidata:Q145", "wikipedia:IBM" or "wordnet:united_kingdom.n.01".
    id: str
    facts: list[Fact] = field(default_factory=list)
    # Its ids in other sources.
    same_as: list[str] = field(default_factory=list)
    # Wikidata's sitelinks, or an estimate on that scale.
    popularity: int | None = None
    # When the source said so, as an ISO date.
    date: str = ""

    @property
    def source(self) -> str:
        return self.id.partition(":")[0]

    @property
    def label(self) -> str:
        """Its main name, or "" if the source gives none."""
        names = self.values(LABEL) or self.values(*NAME_KINDS)
        return names[0] if names else ""

    def values(self, *kinds: str) -> list[str]:
        return [fact.value for fact in self.facts if fact.kind in kinds]

    def add(self, kind: str, *values: str) -> None:
        for value in filter(None, values):
            self.facts.append(Fact(kind, value))
