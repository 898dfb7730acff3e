"""Find the mentions that may refer: one for each head word, and one more for each coordination."""

from __future__ import annotations

from bisect import bisect_left, bisect_right

from kbcoref.document import Span
from kbcoref.english import entity_types
from kbcoref.english import pronouns as pronoun_table
from kbcoref.english.names import bare, without_honours
from kbcoref.english.pronouns import Pronoun
from kbcoref.english.titles import COURTESY_TITLES, TITLE_GENDERS
from kbcoref.mentions.candidate import (
    BARE,
    DEFINITE,
    DEMONSTRATIVE,
    INDEFINITE,
    NAME,
    NOUN,
    POSSESSED,
    PRONOUN,
    QUANTIFIED,
    CandidateMention,
)
from kbcoref.mentions.filters import exclusion
from kbcoref.mentions.names import name_at, named_place
from kbcoref.mentions.spans import extent, tidy
from kbcoref.parsing import deps
from kbcoref.parsing.tree import Parse, Sentence, Token

_DETERMINERS = {
    "the": DEFINITE,
    **dict.fromkeys("this that these those".split(), DEMONSTRATIVE),
    **dict.fromkeys("a an some another".split(), INDEFINITE),
    **dict.fromkeys("no every each any either neither what which whatever".split(), QUANTIFIED),
}
_PART_OF_NUMBER = deps.PREMODIFIERS | {deps.NUMBER, deps.QUANTIFIER}
_NOMINAL_IF_ARGUMENT = frozenset({"DT", "JJ", "JJS", "JJR", "VBG", "FW", "XX", "ADD", "$"})
# A mention's text is cut here, so that a thousand mentions nested in one another take linear space.
_LONGEST_TEXT = 120


def find_candidates(parse: Parse, given: list[Span] | None = None) -> list[CandidateMention]:
    """Every candidate in `index` order, those that a filter excludes too; or else just the given spans."""
    mentions = _detected(parse) if given is None else _given(parse, given)
    put_in_order(mentions)
    return mentions


def put_in_order(mentions: list[CandidateMention]) -> None:
    mentions.sort(key=lambda mention: (mention.first, -mention.last))
    for index, mention in enumerate(mentions):
        mention.index = index


def _detected(parse: Parse) -> list[CandidateMention]:
    by_head: dict[Token, CandidateMention] = {}
    labels = {}
    for sentence in parse.sentences:
        if sentence.is_speaker_label and (label := _speaker_label(parse, sentence)):
            labels[sentence.index] = label
    for token in parse.tokens:
        if token.sentence in labels:
            continue
        if pronoun := _pronoun(token):
            by_head[token] = _pronoun_candidate(parse, token, pronoun)
        elif _heads_candidate(token):
            first, core_last, last = extent(parse.tokens, token)
            by_head[token] = _candidate(parse, token, first, last, core_last)
    by_span = {(mention.first, mention.last): mention for mention in by_head.values()}
    for mention in by_head.values():
        if len(members := _members(mention, by_head)) > 1:
            _share_surname(*members[:2])
            whole = _coordination(parse, members)
            by_span.setdefault((whole.first, whole.last), whole)
    for mention in by_span.values():
        mention.excluded = exclusion(parse, mention, by_head.get(mention.head.head or mention.head))
    return [*by_span.values(), *labels.values()]


def _speaker_label(parse: Parse, sentence: Sentence) -> CandidateMention | None:
    """The name before a turn of a transcript, however it was parsed."""
    words = [t for t in parse.tokens[sentence.first : sentence.last + 1] if t.text[0].isalnum()]
    if not words:
        return None
    first, last = words[0].index, words[-1].index
    text = parse.words(first, last)
    title = bare(words[0].lower) if len(words) > 1 and bare(words[0].lower) in TITLE_GENDERS else ""
    name = without_honours(parse.words(words[1].index, last) if title else text)
    return CandidateMention(words[-1], first, last, NAME, text, name=name, title=title, core_last=last)


def _pronoun(token: Token) -> Pronoun | None:
    word, tag = token.lower, token.tag
    if word in pronoun_table.PERSONAL:
        if word == "her" and token.dep == deps.POSSESSOR:
            return pronoun_table.POSSESSIVE_HER
        # "US", "mine", "IT", "'s" and the "I" of "Charles I" are other words too.
        if tag in ("PRP", "PRP$") or word not in ("us", "mine", "it", "i", "'s", "em", "ya", "ye"):
            return pronoun_table.PERSONAL[word]
    elif (tag == "DT" and token.dep != deps.DETERMINER) or (tag == "IN" and token.dep in deps.ARGUMENTS):
        return pronoun_table.DEMONSTRATIVE.get(word)
    elif tag in ("WDT", "WP", "WP$") and token.dep != deps.DETERMINER:
        return pronoun_table.RELATIVE.get(word)
    return None


def _heads_candidate(token: Token) -> bool:
    tag, dep, entity = token.tag, token.dep, token.entity
    if tag in deps.NOUN_TAGS:
        return not (dep in deps.PREMODIFIERS and _is_part_of_person(token))
    if tag == "CD":
        return dep not in _PART_OF_NUMBER or (len(token.text) == 4 and token.text[:2] in ("18", "19", "20"))
    if entity is not None and entity.type == entity_types.NATIONALITY:
        return token.index == entity.last
    if tag in ("JJ", "JJS") and dep not in deps.PREMODIFIERS and token.child(deps.DETERMINER):
        return True
    return tag == "PRP" or (tag in _NOMINAL_IF_ARGUMENT and dep in deps.ARGUMENTS)


def _is_part_of_person(token: Token) -> bool:
    entity, head = token.entity, token.head
    if entity is not None and entity.type == entity_types.PERSON:
        return head is not None and head.entity is entity
    return token.lower.rstrip(".") in COURTESY_TITLES


def _pronoun_candidate(parse: Parse, head: Token, pronoun: Pronoun) -> CandidateMention:
    first = last = head.index
    if pronoun.demonstrative and head.children:
        first, _, last = extent(parse.tokens, head)
        if last > head.index:
            return _candidate(parse, head, first, last, last)
    elif pronoun.base == "you" and last + 1 < len(parse.tokens) and parse.tokens[last + 1].lower == "guys":
        last += 1
    text = head.text if first == last else parse.words(first, last)
    return CandidateMention(
        head, first, last, PRONOUN, text, pronoun=pronoun, definiteness=DEFINITE, core_last=last
    )


def _candidate(parse: Parse, head: Token, first: int, last: int, core_last: int) -> CandidateMention:
    text = head.text if first == last else parse.words(first, min(last, first + _LONGEST_TEXT))
    mention = CandidateMention(head, first, last, NOUN, text, core_last=core_last)
    for child in head.children:
        if first <= child.index < head.index:
            if child.dep == deps.POSSESSOR:
                mention.definiteness = POSSESSED
            elif child.dep == deps.DETERMINER:
                mention.definiteness = _DETERMINERS.get(child.lower, BARE)
    if _is_name(head):
        mention.kind = NAME
        mention.title, mention.name = name_at(parse, head, first, core_last)
    elif (place := named_place(head)) and place.index <= core_last:
        mention.kind, mention.name = NAME, name_at(parse, place, place.left_edge, core_last)[1]
    return mention


def _is_name(head: Token) -> bool:
    if head.tag in deps.PROPER_TAGS:
        return True
    entity = head.entity
    if entity is None or entity.type in (entity_types.TIME, entity_types.QUANTITY):
        return False
    return head.text[0].isupper()


def _members(mention: CandidateMention, by_head: dict[Token, CandidateMention]) -> list[CandidateMention]:
    """The mentions that are coordinated with this one, if it is the first of them."""
    head, members = mention.head, [mention]
    if head.children and not (head.dep == deps.CONJUNCT and head.head in by_head):
        for member in members:
            members += [by_head[c] for c in member.head.children if c.dep == deps.CONJUNCT and c in by_head]
    return members


def _share_surname(first: CandidateMention, second: CandidateMention) -> None:
    """The "Mr." of "Mr. and Mrs. Hill" is Mr. Hill."""
    title = bare(first.head.lower)
    if (
        first.first == first.last
        and title in TITLE_GENDERS
        and second.title
        and second.first == first.last + 2
    ):
        first.kind, first.title, first.name = NAME, title, second.name


def _coordination(parse: Parse, members: list[CandidateMention]) -> CandidateMention:
    head = members[0].head
    last = max(member.last for member in members)
    for child in head.children:
        if child.index > last and child.dep in (deps.RELATIVE_CLAUSE, deps.PREPOSITION, deps.NOUN_CLAUSE):
            last = child.right_edge
    first, last = tidy(parse.tokens, members[0].first, head.index, last)
    text = parse.words(first, min(last, first + _LONGEST_TEXT))
    whole = CandidateMention(head, first, last, NOUN, text, members=members, core_last=last)
    whole.definiteness = DEFINITE if members[0].kind == NAME else members[0].definiteness
    return whole


def _given(parse: Parse, spans: list[Span]) -> list[CandidateMention]:
    """A given span that we would have found keeps all that we know of it."""
    found = {(mention.first, mention.last): mention for mention in _detected(parse)}
    starts, ends = [token.start for token in parse.tokens], [token.end for token in parse.tokens]
    edges = {(bisect_right(ends, span.start), bisect_left(starts, span.end) - 1) for span in spans}
    mentions = [found.get(edge) or spanning(parse, *edge) for edge in sorted(edges) if edge[0] <= edge[1]]
    kept = set(mentions)
    for mention in mentions:
        mention.excluded = None
        mention.members = [member for member in mention.members if member in kept]
    return mentions


def spanning(parse: Parse, first: int, last: int) -> CandidateMention:
    tops = [t for t in parse.tokens[first : last + 1] if t.head is None or not first <= t.head.index <= last]
    nouns = [t for t in tops if t.tag in deps.NOUN_TAGS or t.tag.startswith("PRP")]
    head = next((t for t in nouns if t.dep not in deps.PREMODIFIERS), nouns[-1] if nouns else tops[0])
    mention = _candidate(parse, head, first, last, last)
    if pronoun := _pronoun(head):
        mention.kind, mention.pronoun, mention.name, mention.definiteness = PRONOUN, pronoun, "", DEFINITE
    return mention
