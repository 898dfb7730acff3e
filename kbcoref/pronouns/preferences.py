"""Candidates that agree with a pronoun, but give way to another because of what the sentence says."""

from __future__ import annotations

from kbcoref.clusters.attributes import Pool
from kbcoref.english.attributes import FEMALE, MALE, PARSER_LABEL, SINGULAR
from kbcoref.mentions import roles
from kbcoref.mentions.candidate import INDEFINITE, NAME, CandidateMention
from kbcoref.parsing import deps
from kbcoref.parsing.tree import Token
from kbcoref.pronouns.search import Search

_OTHER_GENDER = {MALE: FEMALE, FEMALE: MALE}
_MENTIONS_BACK = 40
_LAUNCHES = frozenset(
    "announce unveil launch release introduce reveal develop design build make publish produce".split()
)
_OF_GOODS = frozenset("cost weigh measure last contain fit retail".split())
_OF_NEW_GOODS = frozenset("be have come run work go feature look use include".split())


def giving_way(
    search: Search, pronoun: CandidateMention, candidates: list[CandidateMention]
) -> set[CandidateMention]:
    if pronoun.gender is None:
        return set()
    if pronoun.gender.value in _OTHER_GENDER:
        return _of_doubtful_gender(search, pronoun, pronoun.gender.value, candidates)
    return _makers(pronoun.head, candidates)


def _of_doubtful_gender(
    search: Search, pronoun: CandidateMention, gender: str, candidates: list[CandidateMention]
) -> set[CandidateMention]:
    """In "Hale met Anna, and she left", Hale gives way if there is reason to think that Hale is a man."""
    if all(_known_gender(search, c) for c in candidates):
        return set()
    names = {
        c: _likely_gender(search, c)
        for c in candidates
        if c.kind == NAME and c.index < pronoun.index and pronoun.sentence - c.sentence <= 1
    }
    fitting = {c.sentence for c, likely in names.items() if likely == gender}
    unknown = [c for c in names if c.sentence in fitting and not _known_gender(search, c)]
    if not unknown:
        return set()
    other = _OTHER_GENDER[gender]
    is_needed = _is_needed(search, pronoun, other)
    return {
        c
        for c in unknown
        if (names[c] == other or (names[c] is None and is_needed)) and not _owns(c, pronoun)
    }


def _known_gender(search: Search, mention: CandidateMention) -> Pool | None:
    """The parser's label is no knowledge: it takes many a surname for a firm."""
    pool = search.clusters[mention].attributes.gender
    return pool if pool and pool.rank > PARSER_LABEL else None


def _likely_gender(search: Search, mention: CandidateMention) -> str | None:
    if pool := _known_gender(search, mention):
        return min(pool.values) if len(pool.values) == 1 else None
    main = search.clusters[mention].attributes.representative
    return main.name_group.usual_gender if main.name_group else None


def _is_needed(search: Search, pronoun: CandidateMention, gender: str) -> bool:
    """Whether a pronoun of this gender follows in the sentence, with nobody yet known to be so."""
    later = (p for p in search.after(pronoun) if p.pronoun and p.sentence == pronoun.sentence)
    if not any(p.gender and p.gender.value == gender for p in later):
        return False
    return not any(_likely_gender(search, p) == gender for p in search.before(pronoun, 2, _MENTIONS_BACK))


def _owns(subject: CandidateMention, pronoun: CandidateMention) -> bool:
    """As in "Hale sold her car"."""
    owned = pronoun.head.head
    return pronoun.head.dep == deps.POSSESSOR and owned is not None and owned.head is subject.head.head


def _makers(it: Token, candidates: list[CandidateMention]) -> set[CandidateMention]:
    """In "Acme launched a kettle. It costs little", what costs little is not Acme."""
    verb = it.head
    if verb is None or it.dep not in deps.SUBJECTS:
        return set()
    is_price = verb.lemma in _OF_GOODS
    if not (is_price or verb.lemma in _OF_NEW_GOODS or it.dep == deps.PASSIVE_SUBJECT):
        return set()
    # "It is planning to" and "it has to" speak of the maker.
    if verb.child(deps.OPEN_CLAUSE):
        return set()
    verbs = {
        c.head.head
        for c in candidates
        if c.head.dep == deps.OBJECT and c.definiteness == INDEFINITE and c.last < it.index
        if c.number and c.number.value == SINGULAR
        if c.head.head and (is_price or c.head.head.lemma in _LAUNCHES)
    }
    return {
        c
        for c in candidates
        if c.head.head in verbs and roles.role_of(c) == roles.SUBJECT and (c.kind == NAME or c.collective)
    }
