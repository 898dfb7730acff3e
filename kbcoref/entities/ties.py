"""The employers and places that a text ties to a name, where it says who or what that is."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator

from kbcoref.document import Chain, Document, Mention
from kbcoref.english import entity_types as types
from kbcoref.entities.background import knowledge
from kbcoref.named import is_named

# Where it works or what it belongs to; where it is; and where it comes from.
AT, IN, FROM = "at", "in", "from"

_MOST_MENTIONS = 12
_NAME = r"(?:the )?[A-Z][\w.'’&-]*(?: [A-Z][\w.'’&-]*)*"
_STATE = r"(?:is|was|ha[sd] been|remains|(?:has |had )?(?:work|serve|play|live|operate|teache)(?:s|d|ed))\b"
# What may follow a mention and still describe it.
_SEQUEL = re.compile(
    r",? (?:who |which )?(?:is|was|ha[sd] been|remains) (?:an?|the|now|based|located|from)\b[^.;:\n]{0,120}"
    r"|,? (?:who |which )?(?:works|serves|plays|lives|teaches|operates only) (?:as|at|for|in)\b[^.;:\n]{0,80}"
    rf"|, (?:\d+, )?(?:an?|the|based|headquartered|founded|established) [^.,;:\n]{{0,100}}"
    rf"(?:, {_NAME}(?=[,.]))?"
    rf"|(?:, \d+,|,(?: [a-z-]+){{1,3}}|,(?: [A-Z]\w+){{1,3}})?"
    rf" (?:in|of|at|from) {_NAME}(?:, {_NAME}(?=[,.]))?"
)
# What follows one of these tells what it did, and not what it is.
_OTHER_CLAUSE = re.compile(rf"\b(?:who|which|that)\b(?! {_STATE})|\b(?:whose|whom|where|when|after|but)\b")
_PREPOSITION = re.compile(r"\b(of|at|with|for|in|near|from) (?:the )?\Z")
# A firm may be at work anywhere, so only these words give it a home.
_HOME = re.compile(
    r"\b(?:based|headquartered|headquarters|located|founded|established|only|solely|exclusively"
    r"|(?:one|single|sole) \w+) (?:in|at) (?:the )?\Z|\ban? (?:(?!with )[\w-]+ ){1,4}(?:in|from) (?:the )?\Z"
)
_WHERE = re.compile(r"\b(?:[Ii]n|near) (?:the |[a-z]+ern |[A-Z][\w ]*, )?\Z")
_BASED = re.compile(r"(?:, [\w. ]{2,20})? ?- ?based\b")
_CAPITALISED = re.compile(r"\b[A-Z][a-z]+(?: [A-Z][a-z]+)?(?= [a-z])")
_SENTENCE_END = re.compile(r"[a-z]{3}[.!?]\s|\n")
_NEAR = 160
_ONE_SITE = frozenset(
    """school academy college university institute church cathedral parish club council clinic centre center
    library museum hospital hotel inn""".split()
)


class Ties:
    def __init__(self, result: Document) -> None:
        self._text = result.text
        self._names = sorted(
            (
                (mention.head.start, mention.start, number)
                for number, chain in enumerate(result.chains)
                if chain.type not in (types.PERSON, types.EVENT, types.WORK) and is_named(chain)
                for mention in chain.mentions
                if mention.kind == "name"
            )
        )
        self._chains = result.chains

    def of(self, chain: Chain, nouns: tuple[str, ...]) -> tuple[tuple[str, str], ...]:
        if chain.type == types.PLACE and is_wide(chain.name):  # "the US in Moldova" is no other US
            return ()
        found = (tie for one in _described(chain) for tie in self._in_description(chain, nouns, one))
        ties = tuple(dict.fromkeys(found))
        is_sited = chain.type not in (types.PERSON, types.PLACE) and has_one_site(
            chain.name, chain.type, nouns
        )
        return tuple(dict.fromkeys(self._setting(chain.mentions[0]))) if is_sited and not ties else ties

    def _setting(self, mention: Mention) -> Iterator[tuple[str, str]]:
        """Where its sentence says that something happens."""
        text, start = self._text, max(0, mention.start - _NEAR)
        start = max(
            (found.end() for found in _SENTENCE_END.finditer(text, start, mention.start)), default=start
        )
        stop = _SENTENCE_END.search(text, mention.end - 3, mention.end + _NEAR)
        end = stop.end() if stop else mention.end + _NEAR
        for _, first, number in self._names_between(start, end):
            other = self._chains[number]
            if is_place(other) and _WHERE.search(text, start, first) and other.name not in mention.text:
                yield FROM, other.name

    def _names_between(self, start: int, end: int) -> list[tuple[int, int, int]]:
        return self._names[bisect_left(self._names, (start,)) : bisect_left(self._names, (end,))]

    def _in_description(
        self, chain: Chain, nouns: tuple[str, ...], mention: Mention
    ) -> Iterator[tuple[str, str]]:
        text = self._text
        end = sequel.end() if (sequel := _SEQUEL.match(text, mention.end)) else mention.end
        if other_clause := _OTHER_CLAUSE.search(text, mention.head.end, end):
            end = other_clause.start()
        for word in _CAPITALISED.findall(text, mention.start, end):
            if word not in chain.name and knowledge().demonym_places(word):
                yield FROM, word
        for head, start, number in self._names_between(mention.start, end):
            other = self._chains[number]
            if other is chain or other.name in chain.name or other.type == types.NATIONALITY:
                continue
            before = text[mention.start : start]
            preposition = found[1] if (found := _PREPOSITION.search(before)) else None
            is_attached = preposition is not None or head < mention.head.start
            if chain.type == types.PERSON:
                # "Hill in Paris" is where he was that day, and "a nurse in Paris" where he belongs.
                if is_attached and text[mention.head.end : start].split()[:1] != ["in"]:
                    yield {"in": IN, "near": IN, "from": FROM}.get(preposition or "", AT), other.name
            elif not is_place(other):
                continue
            elif has_one_site(chain.name, chain.type, nouns):
                if is_attached or before.endswith(", "):
                    yield IN, other.name
            elif _HOME.search(before) or _BASED.match(text, start + len(other.name)):
                yield FROM, other.name


def _described(chain: Chain) -> list[Mention]:
    return [mention for mention in chain.mentions if mention.kind != "pronoun"][:_MOST_MENTIONS]


def is_place(chain: Chain) -> bool:
    return chain.type == types.PLACE or (chain.type is None and bool(knowledge().gazetteer.named(chain.name)))


def is_wide(name: str) -> bool:
    return any(place.is_country or place.is_region for place in knowledge().gazetteer.named(name))


def has_one_site(name: str, kind: str | None, nouns: tuple[str, ...]) -> bool:
    """A town, a hospital or a school is in one place, unlike a firm."""
    sited = (types.PLACE, types.FACILITY)
    words = (name.partition(" of ")[0].rpartition(" ")[2].lower(), *nouns)
    return kind in sited or any(
        word in _ONE_SITE or knowledge().noun(word).entity_type == types.FACILITY for word in words
    )
