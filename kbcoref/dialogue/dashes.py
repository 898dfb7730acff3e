"""Find speech that opens with a dash and has no closing mark: —Come up, he said."""

from __future__ import annotations

from collections.abc import Iterator

from kbcoref.dialogue.attribution import reports
from kbcoref.dialogue.quotations import Quotation
from kbcoref.parsing import deps
from kbcoref.parsing.tree import Parse, Sentence, Token

_DASHES = frozenset({"--", "—", "―"})
_BEFORE_TAG = _DASHES | {",", "!", "?", "..."}
_SPOKEN = frozenset("i me my we us our you your ? !".split())
# A list may have dashes too, but no "he said".
_FEWEST_TAGS, _TAGGED_SHARE = 2, 0.1
_LONGEST_SUBJECT = 4


def dashed_quotations(parse: Parse, marked: list[Quotation]) -> list[Quotation]:
    """None, unless dashes are the text's usual way to show speech."""
    openings = [token.index for token in parse.tokens[:-1] if _opens(parse, token)]
    if len(openings) <= len(marked):
        return []
    turns = [
        list(_parts(parse, first, _end(parse, first, limit)))
        for first, limit in zip(openings, [*openings[1:], len(parse.tokens)], strict=True)
    ]
    tagged = sum(is_tagged for parts in turns for _, is_tagged in parts)
    tagged += sum(_is_introduced(parse.tokens[max(0, first - 2) : first]) for first in openings)
    if tagged < max(_FEWEST_TAGS, _TAGGED_SHARE * len(turns)):
        return []
    return [quotation for parts in turns for quotation, _ in parts]


def _is_introduced(before: list[Token]) -> bool:
    return len(before) == 2 and reports(before[0]) and before[1].text == ":"


def _opens(parse: Parse, token: Token) -> bool:
    if token.text not in _DASHES or not parse.tokens[token.index + 1].text[0].isupper():
        return False
    sentence, before = parse.sentences[token.sentence], parse.tokens[token.index - 1]
    if parse.has_paragraphs:
        return token.index == 0 or parse.sentences[before.sentence].paragraph != sentence.paragraph
    return token.index == sentence.first or before.text == ":"


def _end(parse: Parse, first: int, limit: int) -> int:
    """The end of the paragraph. Without paragraphs, the narration's return."""
    last = opening = parse.sentences[parse.tokens[first].sentence]
    for number in range(opening.index + 1, len(parse.sentences)):
        sentence = parse.sentences[number]
        if sentence.last >= limit or sentence.paragraph != opening.paragraph:
            break
        if not parse.has_paragraphs and _is_narration(parse, sentence):
            break
        last = sentence
    return min(last.last, limit - 1)


def _is_narration(parse: Parse, sentence: Sentence) -> bool:
    words = parse.tokens[sentence.first : sentence.last + 1]
    is_past = any(root.tag == "VBD" for root in sentence.roots)
    return is_past and not words[0].text.islower() and _SPOKEN.isdisjoint(word.lower for word in words)


def _parts(parse: Parse, first: int, last: int) -> Iterator[tuple[Quotation, bool]]:
    """The words before and after the reporting clause, each with whether that follows."""
    tokens = parse.tokens
    tag = next((at for at in range(first + 2, last) if _starts_tag(tokens, at)), None)
    if tag is None:
        yield Quotation(first, last, False, None), False
        return
    yield Quotation(first, tag - 1, False, None), True
    stop = min(parse.sentences[tokens[tag].sentence].last, last)
    if tokens[tag - 1].text == ",":
        # "Thanks, he said, you are kind", but not "Thanks, he said, turning away".
        commas = (at for at in range(tag, stop) if tokens[at].text == ",")
        stop = next((at for at in commas if tokens[at + 1].lower in _SPOKEN), stop)
    if stop < last:
        yield Quotation(stop + 1, last, False, None), False


def _starts_tag(tokens: list[Token], at: int) -> bool:
    """Whether "said Ann" or "Ann said" begins there, after a break."""
    if tokens[at - 1].text not in _BEFORE_TAG:
        return False
    for word in tokens[at : at + 1 + _LONGEST_SUBJECT]:
        if word.text in _BEFORE_TAG or word.lower == "you":
            return False
        if reports(word) and word.tag in ("VBD", "VBN") and word.text.islower():
            # In "Well, he said that it rained", someone reports him.
            clause = word.child(deps.COMPLEMENT_CLAUSE)
            return clause is None or clause.index < word.index or clause.left_edge > word.index + 1
    return False
