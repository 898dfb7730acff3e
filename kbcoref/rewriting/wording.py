"""The words of a mention that can stand alone as a name, in the user's own spelling."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from kbcoref.english.titles import INSEPARABLE_TITLES
from kbcoref.mentions.candidate import CandidateMention
from kbcoref.parsing import deps
from kbcoref.parsing.tree import Parse, Token
from kbcoref.text.cleaning import as_written

_ENDEARMENTS = frozenset("dear dearest poor oh".split())
_LONGEST_NAME = 16
_LONGEST_COMPLEMENT = 8
_CLAUSES = frozenset({deps.RELATIVE_CLAUSE, deps.NOUN_CLAUSE, deps.APPOSITIVE, deps.PREPOSITION_CLAUSE})


class Extent(NamedTuple):
    """Tokens `first` to `last`, inclusive."""

    first: int
    last: int


def spelling(parse: Parse, first: int, last: int) -> str:
    return "".join(spelt_words(parse, first, last))


def spelt_words(parse: Parse, first: int, last: int) -> Iterator[str]:
    """Each token as the user wrote it, with a space if one parts it from the next.

    What the parser passed over is left out: half of a Markdown link would be worse than none.
    """
    tokens = parse.tokens[first : last + 1]
    for token, following in zip(tokens, [*tokens[1:], None], strict=True):
        is_spaced = following is not None and token.space_after and token.end < following.start
        yield as_written(parse.text[token.start : token.end], token.text) + " " * is_spaced


def name_extent(parse: Parse, mention: CandidateMention) -> Extent:
    """A proper name without its article, appositives, parentheses or "'s"."""
    tokens, name = parse.tokens, mention.name
    first = last = head = mention.head.index
    for start in range(max(0, head - _LONGEST_NAME), head):
        if name.startswith(tokens[start].text) and name.startswith(parse.words(start, head)):
            first = start
            break
    while last + 1 < len(tokens) and name.startswith(parse.words(first, last + 1)):
        last += 1
    while first < head and tokens[first].lower in _ENDEARMENTS:
        first += 1
    last = next((i - 1 for i in range(head + 1, last + 1) if tokens[i].text == "("), last)
    while last > head and tokens[last].tag in ("POS", ",", ".", ":", "HYPH"):
        last -= 1
    if last < mention.last and tokens[last + 1].text == "'s" and _is_shop(mention):
        last += 1
    if first == last and not mention.title and (complement := _complement(tokens, mention)):
        last = complement if tokens[complement].tag in deps.PROPER_TAGS else last
    if mention.title and first and (first == last or mention.title in INSEPARABLE_TITLES):
        first -= 2 if tokens[first - 1].text == "." and first > 1 else 1
        # "Prime Minister Attlee", "Vice President Gore".
        before = tokens[first - 1]
        if first > mention.first and before.lower in ("prime", "vice"):
            first -= 1
    return Extent(first, last)


def noun_extent(parse: Parse, mention: CandidateMention) -> Extent:
    """A noun with what stands before it and a short "of" mention, but no clause or aside."""
    tokens, head = parse.tokens, mention.head
    first, last = min(mention.first, head.index), _complement(tokens, mention) or head.index
    # "chapter 4", "passer-by".
    while last < mention.last and (_is_bound(tokens[last], tokens[last + 1], head)):
        last += 1
    while first < head.index and not tokens[first].text[0].isalnum() and tokens[first].tag != "$":
        first += 1
    if (
        last < mention.last
        and tokens[last + 1].text == '"'
        and any(t.text == '"' for t in tokens[first:last])
    ):
        last += 1
    return Extent(first, last)


def is_plural(mention: CandidateMention) -> bool:
    return bool(mention.members) or mention.head.tag in deps.PLURAL_TAGS


def _is_shop(mention: CandidateMention) -> bool:
    """Whether "'s" is part of the name, as in "Macy's"."""
    entity = mention.head.entity
    in_entity = entity is not None and entity.last > mention.head.index and not mention.is_person
    return in_entity and mention.head.dep != deps.POSSESSOR


def _is_bound(word: Token, following: Token, head: Token) -> bool:
    numbered = following.tag == "CD" and following.head is head and word is head
    hyphenated = not word.space_after and ("-" in (word.text, following.text))
    return numbered or (hyphenated and not (following.text == "-" and following.space_after))


def _complement(tokens: list[Token], mention: CandidateMention) -> int | None:
    """The last token of a short "of" mention straight after the head."""
    after = mention.head.index + 1
    if after >= mention.last or tokens[after].lower != "of":
        return None
    noun = tokens[after].child(deps.PREPOSITION_OBJECT)
    if noun is None or noun.index < after:
        return None
    last = noun.index
    if noun.entity is not None and noun.entity.last <= mention.last:
        last = max(last, noun.entity.last)
    elif all(child.dep not in _CLAUSES for child in noun.children) and noun.child(deps.CONJUNCT):
        last = noun.right_edge
    last -= tokens[last].tag == "POS"
    return last if last - after <= _LONGEST_COMPLEMENT and last <= mention.last else None
