"""A contract's or a judgment's own terms: 'Acme Ltd (the "Supplier")', "Ann Hill (hereafter petitioner)"."""

from __future__ import annotations

import re
from collections.abc import Iterator

from kbcoref.clusters.clustering import Match
from kbcoref.clusters.context import Context
from kbcoref.document import Evidence
from kbcoref.english import entity_types
from kbcoref.mentions.candidate import BARE, DEFINITE, DEMONSTRATIVE, NAME, PRONOUN, CandidateMention
from kbcoref.parsing import deps

_TERM = r"(\w[\w&-]*(?: \w[\w&-]*){0,3})"
_HEREAFTER = r"(?:here(?:in)?after|herein|henceforth),? (?:(?:referred to as|called|known as) )?"
_DEFINITION = re.compile(
    rf"\((?:{_HEREAFTER}(?:the )?[\"']?(?:the )?{_TERM}[\"']?|(?:the |this )?[\"'](?:the )?{_TERM}[\"'])\)",
    re.IGNORECASE,
)
_LONGEST_DEFINITION = 14


def defined_terms(context: Context) -> Iterator[Match]:
    terms = dict(_definitions(context))
    for mention in context.mentions if terms else ():
        if mention.kind == PRONOUN or mention.definiteness not in (BARE, DEFINITE, DEMONSTRATIVE):
            continue
        first = mention.first + (mention.definiteness != BARE)
        words = context.parse.words(first, mention.head.index)
        opens_sentence = first == context.parse.sentences[mention.sentence].first
        defined = terms.get(words) or (terms.get(words.lower()) if opens_sentence else None)
        if defined and mention.first > defined[1] and not mention.members:
            fact = Evidence("text", f'"{words}" is defined as {defined[0].name or defined[0].head.text}')
            yield Match(mention, defined[0], "defined-term", (fact,))


def _definitions(context: Context) -> Iterator[tuple[str, tuple[CandidateMention, int]]]:
    """Each term, with what it stands for and the token at which its definition ends."""
    parse = context.parse
    for bracket in (token.index for token in parse.tokens if token.text == "("):
        closing = next(
            (t.index for t in parse.tokens[bracket : bracket + _LONGEST_DEFINITION] if t.text == ")"), bracket
        )
        found = _DEFINITION.fullmatch(parse.words(bracket, closing))
        # In quotation marks, a small letter makes it a gloss: 'Tahiti Nui ("big")'.
        if found and (found[1] or found[2][0].isupper()):
            term = found[1] or found[2]
            if defined := _what_is_defined(context, bracket, term):
                yield term, (defined, closing)


def _what_is_defined(context: Context, bracket: int, term: str) -> CandidateMention | None:
    """The phrase before the bracket, and not the address or the date that it ends with."""
    tokens = context.parse.tokens
    before = {
        mention.head: mention
        for mention in context.by_sentence[tokens[bracket].sentence]
        if mention.head.index < bracket and mention.kind != PRONOUN and not mention.members
    }
    if not before:
        return None
    nearest = before[max(before, key=lambda head: head.index)]
    if nearest.last < bracket - 3 and not tokens[bracket - 1].head:
        return None
    above = []
    for word in (nearest.head, *nearest.head.ancestors()):
        above += [before[word]] if word in before else []
        if word.dep in deps.SUBJECTS | {deps.CONJUNCT} or (word.head and word.head.lower == "between"):
            break
    namesakes = (mention for mention in above if mention.head.lower == term.lower().rpartition(" ")[2])
    parties = (mention for mention in above if _is_party(mention))
    return next(namesakes, None) or next(parties, None) or (above[-1] if above else nearest)


def _is_party(mention: CandidateMention) -> bool:
    kind = mention.entity_type
    return mention.kind == NAME and (
        not kind or kind.value in (entity_types.PERSON, entity_types.ORGANIZATION)
    )
