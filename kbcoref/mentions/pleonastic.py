"""The "it" that refers to nothing: "it is raining", "it is clear that...", "it was Ann who..."."""

from __future__ import annotations

from kbcoref.english import entity_types
from kbcoref.parsing import deps
from kbcoref.parsing.tree import Token

_WEATHER = frozenset(
    """rain snow hail drizzle thunder sleet raining snowing hailing drizzling thundering sleeting
    pouring""".split()
)
_AMBIENT = frozenset(
    """rainy sunny cloudy windy foggy snowy stormy noon midnight midday morning evening night dusk dawn
    o'clock time summer winter spring autumn""".split()
)
_OF_THINGS_TOO = frozenset("cold hot warm dark late freezing chilly wet icy humid mild".split())
_VERDICTS = frozenset("best better wise important necessary possible impossible easy hard difficult".split())
_OPEN_QUESTIONS = frozenset("unknown unclear uncertain doubtful questionable debatable known clear".split())
_ASPECT_VERBS = frozenset("start begin stop keep go continue".split())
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
        return _anticipates_object(verb)
    if it.dep not in deps.SUBJECTS:
        return False
    return _is_weather(verb) or _anticipates_subject(it, verb) or _is_empty_copula(verb)


def is_weather_it(it: Token) -> bool:
    return it.head is not None and it.dep in deps.SUBJECTS and _is_weather(it.head)


def _clause_after(word: Token) -> Token | None:
    return next((c for c in word.children if c.dep in _CLAUSES and c.index > word.index), None)


def _opener(clause: Token) -> str:
    """The "that", "for" or "to" that it begins with."""
    word = clause.child(deps.SUBORDINATOR, deps.AUXILIARY)
    return word.lower if word is not None and (word.dep == deps.SUBORDINATOR or word.tag == "TO") else ""


def _is_weather(verb: Token) -> bool:
    if verb.lemma in _ASPECT_VERBS:
        verb = verb.child(deps.OPEN_CLAUSE) or verb
    elif about := next((word for word in verb.children if word.lower == "about"), None):
        verb = about.child(deps.OPEN_CLAUSE, deps.PREPOSITION_CLAUSE) or verb
    if verb.lower == "freezing" and _is_outdoors(verb):
        return True
    if verb.lemma in _WEATHER or verb.lower in _WEATHER:
        return True
    if verb.lemma == "look" and (like := verb.child(deps.PREPOSITION)) is not None:
        return any(word.lower in ("rain", "thunder") for word in like.children)
    state = verb.child(deps.PREDICATE_ADJECTIVE, deps.PREDICATE_NOUN) if verb.lemma in _COPULAS else None
    if state is None or state.child(deps.DETERMINER, deps.POSSESSOR):
        return False
    if state.lower in _OF_THINGS_TOO:
        # These are said of things too, but things do not get late or stay cold outside.
        is_outdoors = _is_outdoors(verb) or _is_outdoors(state)
        return is_outdoors or (verb.lemma == "get" and state.lower in ("dark", "late"))
    return state.lower in _AMBIENT or state.lower in _WEATHER


def _is_outdoors(word: Token) -> bool:
    return any(child.lower in ("outside", "outdoors", "today") for child in word.children)


def _anticipates_subject(it: Token, verb: Token) -> bool:
    """ "It seems that...", "it is said that...", "it takes an hour to..."."""
    clause = _clause_after(verb)
    loose = next((c for c in verb.children if c.dep == deps.ADVERBIAL_CLAUSE and c.index > verb.index), None)
    if verb.lemma in _COSTING_VERBS and it.dep == deps.SUBJECT:
        if clause is not None:
            return clause.dep == deps.OPEN_CLAUSE
        return loose is not None and _opener(loose) in ("for", "to") and verb.lemma in ("take", "cost")
    if verb.lemma in _SEEMING_VERBS and loose is not None and _opener(loose) in ("like", "as"):
        return True
    is_impersonal = it.dep == deps.PASSIVE_SUBJECT or verb.lemma in _SEEMING_VERBS
    return is_impersonal and clause is not None and clause.dep == deps.COMPLEMENT_CLAUSE


def _anticipates_object(word: Token) -> bool:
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


def _is_empty_copula(verb: Token) -> bool:
    if verb.lemma not in _COPULAS:
        return False
    predicate = verb.child(deps.PREDICATE_ADJECTIVE, deps.PREDICATE_NOUN)
    is_adjective = predicate is not None and predicate.dep == deps.PREDICATE_ADJECTIVE
    if (clause := _clause_after(verb)) is not None:
        # With nothing to open it, a clause is often the next sentence run on.
        return (
            is_adjective or clause.dep == deps.OPEN_CLAUSE or _opener(clause) != "" or _has_relative(clause)
        )
    if any(
        c.dep == deps.ADVERBIAL_CLAUSE and _opener(c) in ("for", "whether", "that", "like")
        for c in verb.children
    ):
        return True
    if predicate is None:
        return False
    if predicate.lower in _OPEN_QUESTIONS and any(
        _opener(c) == "if" for c in (*verb.children, *predicate.children)
    ):
        return True
    if is_adjective:
        inner = _clause_after(predicate)
        if inner is None:
            return False
        # "It is easy to read" speaks of a book, but "it is easy to read it" does not.
        is_whole = predicate.lower in _VERDICTS and inner.child(deps.OBJECT) is not None
        return is_whole or inner.dep == deps.COMPLEMENT_CLAUSE or predicate.lower == "worth"
    if predicate.entity is not None and predicate.entity.type == entity_types.TIME:
        return predicate.tag != "NN"
    # A cleft: "it was Ann who called".
    return predicate.tag in ("NNP", "PRP") and predicate.child(deps.RELATIVE_CLAUSE) is not None


def _has_relative(clause: Token) -> bool:
    return any(child.tag in ("WP", "WDT") for child in clause.children)
