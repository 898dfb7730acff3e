"""The "it" that refers to nothing: "it is raining", "it is clear that...", "it was Ann who..."."""

from __future__ import annotations

from kbcoref import entity_types
from kbcoref.parsing import deps
from kbcoref.parsing.tree import Token

_WEATHER_VERBS = frozenset("rain snow hail drizzle thunder sleet".split())
_AMBIENT = frozenset(
    """rainy sunny cloudy windy foggy snowy stormy dark late early noon midnight midday morning evening night
    dusk dawn o'clock time summer winter spring autumn""".split()
)
_SEEMING_VERBS = frozenset("seem appear happen follow turn occur matter look sound".split())
_COPULAS = frozenset("be become remain get feel prove seem".split())
_COSTING_VERBS = frozenset("take cost help hurt make pay".split())
_JUDGING_VERBS = frozenset("make find think consider deem believe".split())
_CLAUSES = frozenset({deps.COMPLEMENT_CLAUSE, deps.OPEN_CLAUSE, deps.CLAUSAL_SUBJECT})


def is_pleonastic(it: Token) -> bool:
    verb = it.head
    if verb is None:
        return False
    if verb.tag.startswith("JJ") or it.dep == deps.OBJECT:
        return _is_anticipating_object(verb)
    if it.dep not in deps.SUBJECTS:
        return False
    if verb.lemma in ("start", "begin", "stop", "keep", "go"):
        verb = verb.child(deps.OPEN_CLAUSE) or verb
    if verb.lemma in _WEATHER_VERBS:
        return True
    clause = _clause_after(verb)
    if it.dep == deps.PASSIVE_SUBJECT or verb.lemma in _SEEMING_VERBS:
        if clause is not None and clause.dep == deps.COMPLEMENT_CLAUSE:
            return True
    if verb.lemma in _COSTING_VERBS:
        return clause is not None and clause.dep == deps.OPEN_CLAUSE
    return verb.lemma in _COPULAS and _is_empty_copula(verb, clause)


def _clause_after(word: Token) -> Token | None:
    return next((c for c in word.children if c.dep in _CLAUSES and c.index > word.index), None)


def _is_anticipating_object(word: Token) -> bool:
    """ "They made it easy to leave"."""
    verb = word.head if word.tag.startswith("JJ") else word
    if verb is None or verb.lemma not in _JUDGING_VERBS:
        return False
    judgement = word if word is not verb else verb.child(deps.OBJECT_PREDICATE)
    if judgement is None:
        return False
    return any(
        c.index > judgement.index and (c.dep in _CLAUSES or c.dep == deps.ADVERBIAL_CLAUSE)
        for c in (*judgement.children, *verb.children)
    )


def _is_empty_copula(verb: Token, clause: Token | None) -> bool:
    predicate = verb.child(deps.PREDICATE_ADJECTIVE, deps.PREDICATE_NOUN)
    if clause is not None:
        return True
    if predicate is None:
        return False
    if predicate.lower in _AMBIENT and not predicate.child(deps.DETERMINER, deps.POSSESSOR):
        return True
    if predicate.dep == deps.PREDICATE_ADJECTIVE:
        inner = _clause_after(predicate)
        if inner is not None and inner.dep == deps.COMPLEMENT_CLAUSE:
            return True
        loose = verb.child(deps.ADVERBIAL_CLAUSE)
        mark = loose.child(deps.SUBORDINATOR) if loose is not None and loose.index > verb.index else None
        return mark is not None and mark.lower in ("for", "whether", "that")
    if predicate.entity is not None and predicate.entity.type == entity_types.TIME:
        return predicate.tag != "NN"
    # A cleft: "it was Ann who called".
    return predicate.tag in ("NNP", "PRP") and predicate.child(deps.RELATIVE_CLAUSE) is not None
