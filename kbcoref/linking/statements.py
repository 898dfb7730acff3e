"""What a text itself says of its names: "X is an island", "X, a brewery", "X, also known as Y"."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

from kbcoref.english import entity_types
from kbcoref.mentions.candidate import NAME, NOUN, CandidateMention
from kbcoref.parsing import deps
from kbcoref.parsing.tree import Parse, Token

_COPULAS = frozenset({"be", "become", "remain"})
# "X is a kind of drum" and "X is home to ..." do not make X a kind or a home.
_SAYS_NOTHING = frozenset(
    "one kind sort type part member home example name thing lot bit way case reason result source".split()
)
# "the city of Leeds" is Leeds, while "the mayor of Leeds" is not.
_NAMED_WITH_OF = frozenset(
    "city town village island isle state province county kingdom republic borough hamlet port nation".split()
)
_ALSO_CALLED = re.compile(
    r"(?:[,(–—-] |-- )*(?:(?:who|which) )?(?:(?:is|was|are|were|has been|had been) )?"
    r"(?:(?:also|better|best|commonly|formerly|previously|originally|now|later|then|often|sometimes|"
    r"otherwise|officially|popularly|locally|more|widely|professionally|simply) )*"
    r"(?:known (?:\w+ly |(?:to|among|in|by) (?:\S+ ){1,3})?as|referred to as|called|nicknamed|dubbed|"
    r"(?:calls|called|styles|styled) (?:him|her|them|it)sel(?:f|ves)|"
    r"(?:(?<=who )|(?<=which ))(?:goes|went) by|(?:goes|went) by the name(?: of)?|"
    r"renamed(?: as| to)?|aka|a\.k\.a\.?|alias|"
    r"n[ée]e|born|formerly|officially|trading as|doing business as|changed (?:its|his|her|their) name to)"
    r"(?: simply| just)?(?: [\"'“‘])?"
)
_LONGEST_CUE = 10
_CUE_ENDS = frozenset(
    """as called nicknamed dubbed renamed to aka a.k.a. a.k.a alias née nee born formerly officially himself
    herself itself themselves by name""".split()
)


def stated_nouns(name: CandidateMention) -> Iterator[Token]:
    """The common nouns that the words around a name say that it is."""
    head, above = name.head, name.head.head
    if head.lower in _NAMED_WITH_OF and head.text.islower():
        yield head
    yield from _with_conjuncts(head.child(deps.APPOSITIVE))
    if above is None:
        return
    if head.dep == deps.APPOSITIVE and above.tag == "NN" and above.lower not in _SAYS_NOTHING:
        yield above
    elif head.dep == deps.SUBJECT:
        yield from _predicates(above)
    elif above.lower == "of" and above.head is not None and _is_named_with_of(above.head):
        yield above.head
    clause = head.child(deps.RELATIVE_CLAUSE)
    if clause and (subject := clause.child(deps.SUBJECT)) and subject.lower in ("who", "which"):
        yield from _predicates(clause)
    # "the singer Ann Hill", "the frigate Surprise"
    for child in head.children:
        if child.dep == deps.COMPOUND and child.tag == "NN" and child.text.islower():
            yield child


def _is_named_with_of(noun: Token) -> bool:
    is_plain = noun.child(deps.DETERMINER) and not noun.child(deps.ADJECTIVE, deps.COMPOUND)
    return noun.lower in _NAMED_WITH_OF and bool(is_plain)


def _predicates(verb: Token) -> Iterator[Token]:
    is_unreal = any(
        child.dep == deps.NEGATION or child.tag == "MD" or child.lower in ("if", "whether")
        for child in verb.children
    )
    if verb.lemma in _COPULAS and not is_unreal:
        yield from _with_conjuncts(verb.child(deps.PREDICATE_NOUN))


def _with_conjuncts(noun: Token | None) -> Iterator[Token]:
    while noun is not None and noun.tag == "NN":
        is_denied = any(child.lower in ("no", "not") for child in noun.children)
        if noun.lower not in _SAYS_NOTHING and not is_denied:
            yield noun
        noun = noun.child(deps.CONJUNCT)


def stated_aliases(
    parse: Parse, mentions: list[CandidateMention]
) -> Iterator[tuple[CandidateMention, CandidateMention, str]]:
    """Each name that the text gives for an earlier mention, that mention, and the words used."""
    names = [p for p in mentions if p.kind == NAME and p.excluded in (None, "appositive")]
    # The language of "in French, called ..." is not what is so called.
    by_end = {_name_end(name): name for name in names if not _is_language(name)}
    # "A woman who calls herself Wren".
    by_end |= {
        p.head.index: p
        for p in mentions
        if p.kind == NOUN and p.is_person and p.head.child(deps.RELATIVE_CLAUSE)
    }
    for name in names:
        if name.head.dep != deps.POSSESSOR and (found := _introduced(parse, name, by_end)):
            yield name, *found


def _is_language(name: CandidateMention) -> bool:
    return name.entity_type is not None and name.entity_type.value == entity_types.LANGUAGE


def _name_end(name: CandidateMention) -> int:
    entity = name.head.entity
    return min(entity.last, name.last) if entity else name.head.index


def _introduced(
    parse: Parse, name: CandidateMention, by_end: Mapping[int, CandidateMention]
) -> tuple[CandidateMention, str] | None:
    tokens, start = parse.tokens, name.first
    if _CUE_ENDS.isdisjoint(token.lower for token in tokens[max(0, start - 3) : start]):
        return None
    for end in range(start - 2, max(-1, start - _LONGEST_CUE - 2), -1):
        if end in by_end and tokens[end].sentence == name.sentence:
            cue = " ".join(token.lower for token in tokens[end + 1 : start])
            # In "Ann called Bob", the verb is only a verb.
            if _ALSO_CALLED.fullmatch(cue) and not _is_active(tokens[end + 1 : start], by_end[end]):
                return by_end[end], cue.strip(",(–—-\"'“‘ ")
            return None
    return None


def _is_active(cue: list[Token], subject: CandidateMention) -> bool:
    words = {token.lower for token in cue}
    is_passive = not words.isdisjoint(("is", "was", "are", "were", "been"))
    is_reflexive = any(word.endswith(("self", "selves")) for word in words)
    if words.isdisjoint(("called", "nicknamed", "renamed", "dubbed")) or is_passive or is_reflexive:
        return False
    return cue[0].lower not in (",", "(") or not words.isdisjoint(("who", "which"))
