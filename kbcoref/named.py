"""Which chains are named things, for a graph or an index."""

from __future__ import annotations

from kbcoref.document import Chain
from kbcoref.english.abbreviations import EVERYDAY_ABBREVIATIONS
from kbcoref.english.entity_types import NUMERIC, ORGANIZATION, PERSON, PLACE
from kbcoref.english.lemmas import is_dictionary_word


def is_named(chain: Chain) -> bool:
    """Whether it is a person or thing with a proper name, perhaps in an appositive, and no date or sum."""
    if chain.type in NUMERIC:
        return False
    named = (m.kind == "name" or (m.kind == "noun" and f", {chain.name}" in m.text) for m in chain.mentions)
    return chain.entity is not None or (any(named) and not _is_jargon(chain))


def _is_jargon(chain: Chain) -> bool:
    """As "API", "str" and "True" are, if nothing gives them a type."""
    name = chain.name
    if name in EVERYDAY_ABBREVIATIONS and chain.type not in (PERSON, ORGANIZATION, PLACE):
        return True
    return chain.type is None and (name.isupper() or name.islower() or is_dictionary_word(name))
