"""What kind of thing a lexicon means by a type. Its words are today's, where WordNet's are of 2006."""

from __future__ import annotations

from functools import lru_cache

from kbcoref.english import entity_types as types
from kbcoref.knowledge.nouns import GROUP, MEMO_SIZE, THING, Nouns

_WORDS = {
    types.PERSON: "person people human individual character employee staff contact founder ceo influencer",
    types.ORGANIZATION: """organization organisation org startup start-up scaleup fintech nonprofit non-profit
        ngo business brand vendor supplier manufacturer provider retailer insurer lender
        subsidiary consultancy fund team squad department division agency carmaker automaker chipmaker
        bank brewery winery distillery""",
    types.PLACE: "place location gpe loc region site area territory",
    types.FACILITY: "facility building venue campus warehouse factory datacenter",
    types.EVENT: "event conference festival hackathon webinar meetup summit incident outage",
    types.WORK: "work book film podcast blog newsletter paper report document dataset album song policy",
    types.PRODUCT: """product app application software program platform service saas website api library
        framework package plugin tool database system chatbot browser device gadget hardware router
        switch modem server printer scanner monitor sensor processor chip laptop tablet phone
        smartphone camera console drone robot charger adapter cooker washer dryer mixer blender heater
        drug medicine medication vaccine cryptocurrency""",
    types.LANGUAGE: "language",
}
_KINDS = {word: kind for kind, words in _WORDS.items() for word in words.split()}
_ALIKE = 0.5


def singular(words: str, nouns: Nouns) -> str:
    """A vocabulary heads its airlines with "airlines"."""
    start, _, last = words.rpartition(" ")
    if last.endswith("s") and last not in _KINDS and not last.endswith(("ss", "ics", "ies", "news")):
        forms = [last[:-1], last.removesuffix("es")]
    else:
        forms = [f"{last[:-3]}y"] if last.endswith("ies") and not nouns.senses(last) else []
    known = next((form for form in forms if form in _KINDS or nouns.senses(form)), last)
    return f"{start} {known}".lstrip()


def kind_of_type(words: str, nouns: Nouns) -> str | None:
    """An entity type, or "animal"."""
    noun = nouns.head_noun(words)
    last = noun.rpartition(" ")[2]
    if noun in _KINDS:
        return _KINDS[noun]
    if nouns.senses(noun) or last in _KINDS:
        kind = nouns.kind(noun)
        return _KINDS.get(last) if kind in (None, THING, GROUP) else kind
    return _kind_by_meaning(last)


@lru_cache(MEMO_SIZE)
def _kind_by_meaning(word: str) -> str | None:
    """For a word that no list has: "smartwatch" lies near "smartphone"."""
    from kbcoref.knowledge.meanings import meanings, unit

    known = list(_KINDS)
    cosines = unit(meanings().of(known)) @ unit(meanings().of([word]))[0]
    return _KINDS[known[cosines.argmax()]] if cosines.max() >= _ALIKE else None
