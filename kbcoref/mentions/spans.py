"""Where the mention around a head word begins and ends."""

from __future__ import annotations

from kbcoref.english import entity_types
from kbcoref.english.titles import TITLE_GENDERS
from kbcoref.mentions.names import whole_name
from kbcoref.parsing import deps
from kbcoref.parsing.tree import Token

_BEFORE = deps.PREMODIFIERS | {
    deps.DETERMINER,
    deps.PREDETERMINER,
    deps.POSSESSOR,
    deps.NUMBER,
    deps.QUANTIFIER,
}
_AFTER = frozenset(
    {
        deps.PREPOSITION,
        deps.RELATIVE_CLAUSE,
        deps.NOUN_CLAUSE,
        deps.APPOSITIVE,
        deps.POSSESSIVE_MARK,
        deps.NUMBER,
        deps.NOUN_MODIFIER,
        deps.COMPOUND,
    }
)
_MARKS = frozenset({",", ".", ":", "HYPH", "NFP", "``", "''", "-LRB-", "-RRB-", "CC", "UH", "_SP"})
_STRONG_MARKS = frozenset({":", ";", "—", "–", "--", "["})
_CLOSERS = {"(": ")", "[": "]", '"': '"'}
# Brackets are balanced in mentions up to this long, which keeps deep nesting linear.
_LONGEST_BALANCED = 80


def extent(tokens: list[Token], head: Token) -> tuple[int, int, int]:
    """The first token, the last before any appositive, and the last. Conjuncts are left out."""
    first = last = index = head.index
    if not head.children:
        return first, last, last
    core_last = None
    for child in head.children:
        if child.index < index:
            if first == index and child.dep in _BEFORE and not _is_item_number(head, child):
                first = child.left_edge
        elif child.dep in (deps.CONJUNCT, deps.CONJUNCTION):
            break
        elif child.dep in _AFTER:
            mark = _mark_before(tokens, child)
            if not _belongs(tokens[first], head, child, mark):
                break
            if child.dep == deps.APPOSITIVE and core_last is None and mark not in ("", '"'):
                core_last = last
            last = child.right_edge
    if tokens[last].dep == deps.PREPOSITION and tokens[last].head is head:
        last -= 1
    first, last = tidy(tokens, first, index, last)
    if name := whole_name(head):
        first, last = min(first, name.first), max(last, name.last)
        if name.type == entity_types.PERSON and first < name.first and tokens[name.first - 1].text == ",":
            first = name.first  # "Yours sincerely, Ann Hill"
        core_last = core_last and max(core_last, name.last)
    return first, last if core_last is None else min(last, tidy(tokens, first, index, core_last)[1]), last


def _is_item_number(head: Token, child: Token) -> bool:
    """A number before a singular name belongs to a list or a footnote."""
    if child.dep != deps.NUMBER or head.tag != "NNP":
        return False
    return head.entity is not None and child.entity is not head.entity


def _mark_before(tokens: list[Token], child: Token) -> str:
    edge = tokens[child.left_edge]
    token = edge if edge.dep == deps.PUNCTUATION else tokens[child.left_edge - 1]
    return token.text if token.dep == deps.PUNCTUATION else ""


def _belongs(opening: Token, head: Token, child: Token, mark: str) -> bool:
    """Whether to trust the parser that a later dependent is part of the mention."""
    if child.entity is not None and child.entity is head.entity:
        return True
    if mark in _STRONG_MARKS:
        return False
    is_name = head.tag in deps.PROPER_TAGS
    if child.dep == deps.PREPOSITION:
        if mark == "," or child.lower in ("as", "including"):
            return False
        # A name, or a noun with "this", needs nothing more to pick out its referent.
        if is_name or opening.lower in ("this", "that", "these"):
            return child.lower == "of" or (child.lower == "for" and is_name)
    elif child.dep == deps.APPOSITIVE:
        return not mark or _is_true_appositive(head, child, mark)
    elif child.dep == deps.RELATIVE_CLAUSE:
        if opening.lower == "this" or (opening.tag == "PRP$" and mark == "," and child.lemma == "be"):
            return False
        # Without a subject, it is the main verb mistaken.
        return child.tag == "VB" or child.child(*deps.SUBJECTS) is not None
    elif child.dep == deps.NOUN_CLAUSE:
        return not is_name
    return True


def _is_true_appositive(head: Token, child: Token, mark: str) -> bool:
    """The parser gives the label to addresses, lists and asides too."""
    is_name = head.tag in deps.PROPER_TAGS
    if child.tag in deps.PROPER_TAGS:
        if not is_name or mark != "," or child.child(deps.DETERMINER, deps.PREPOSITION):
            return True
        # "Our Chair, Ann Hill".
        is_office = head.lower in TITLE_GENDERS or head.child(deps.POSSESSOR, deps.DETERMINER) is not None
        return is_office and child.entity is not None and child.entity.type == entity_types.PERSON
    if mark == '"':
        return True
    if child.tag not in deps.COMMON_TAGS:
        return not (is_name and mark == "(")
    if (is_name and mark == "(") or (child.tag == "NNS") != (head.tag in deps.PLURAL_TAGS):
        return False
    return child.child(deps.DETERMINER, deps.PREPOSITION, deps.POSSESSOR) is not None


def tidy(tokens: list[Token], first: int, head: int, last: int) -> tuple[int, int]:
    """Drop the punctuation at both ends, but for what pairs with a mark inside."""
    while first < head and tokens[first].tag in _MARKS:
        first += 1
    while last > head and tokens[last].tag in _MARKS:
        last -= 1
    if not 1 < last - first < _LONGEST_BALANCED:
        return first, last
    unclosed = _unclosed(tokens[first : last + 1])
    while unclosed and last + 1 < len(tokens) and tokens[last + 1].text == _CLOSERS[unclosed[-1].text]:
        unclosed.pop()
        last += 1
    if unclosed and unclosed[0].text == '"':
        return (first - 1 if first > 0 and tokens[first - 1].text == '"' else first), last
    if unclosed and unclosed[0].index > head:
        return first, unclosed[0].index - 1
    return first, last


def _unclosed(tokens: list[Token]) -> list[Token]:
    opened: list[Token] = []
    for token in tokens:
        if opened and token.text == _CLOSERS[opened[-1].text]:
            opened.pop()
        elif token.text in _CLOSERS:
            opened.append(token)
    return opened
