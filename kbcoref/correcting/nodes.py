"""A draft's mentions, with all that corrections need to know of each."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from kbcoref.document import Chain, Draft, Mention, Span

# The best kind to stand for a chain comes first.
NAME, NOUN, PRONOUN = range(3)
_KINDS = {"name": NAME, "noun": NOUN, "pronoun": PRONOUN}
_SENTENCE_END = re.compile(r"[a-z]{2}[.?!]\s|\n\s*\n")


class Node(NamedTuple):
    """Nodes are numbered in the order of the text, the longer first."""

    span: Span
    kind: int
    # Its place among the draft's chains.
    chain: int
    # The earlier node with which it goes, if that is moved.
    follows: int | None
    # What a chain is called after it, whether that is a proper name, and whether the draft's chain is.
    name: str
    is_proper: bool
    names_chain: bool
    # Where `name` is "Ann's hat": the node of "her", and the words as written.
    owner: int | None
    written: str


def nodes_of(draft: Draft, text: str) -> list[Node]:
    found = [(m, number) for number, chain in enumerate(draft.chains) for m in chain.mentions]
    found.sort(key=lambda pair: (pair[0].start, -pair[0].end))
    numbers = {mention.span: number for number, (mention, _) in enumerate(found)}
    names = dict(pair for chain in draft.chains for pair in _names(chain, text))
    spoken = {span for turn in draft.turns for span in (*turn.selves, *turn.hearers)}

    def follows(mention: Mention) -> int | None:
        """Further off, a pronoun is as often right where it is."""
        if mention.kind != "pronoun" or mention.link is None or mention.span in spoken:
            return None
        earlier = mention.link.antecedent
        is_near = earlier.start < mention.start and len(_ends(text, earlier.end, mention.start)) < 2
        return numbers.get(earlier) if is_near else None

    def owner(number: int, name: str) -> int | None:
        mention, _ = found[number]
        for inner, (word, chain) in enumerate(found[number + 1 : number + 3], number + 1):
            if word.kind == "pronoun" and word.end <= mention.end and mention.kind == "noun":
                is_spelt = draft.chains[chain].name in name and draft.chains[chain].name not in mention.text
                return inner if is_spelt else None
        return None

    nodes = []
    for number, (mention, chain) in enumerate(found):
        name, is_proper = names[mention.span]
        names_chain = name == draft.chains[chain].name
        own = name, is_proper, names_chain, owner(number, name), _written(mention, text)
        nodes.append(Node(mention.span, _KINDS[mention.kind], chain, follows(mention), *own))
    return nodes


def _ends(text: str, start: int, stop: int) -> list[str]:
    return _SENTENCE_END.findall(text, start, stop) if stop - start < 1000 else ["", ""]


def _names(chain: Chain, text: str) -> Iterator[tuple[Span, tuple[str, bool]]]:
    """At least one mention has the chain's own name."""
    is_proper = any(m.kind == "name" or f", {chain.name}" in m.text for m in chain.mentions)
    proper = sorted((chain.name, *chain.other_names), key=len, reverse=True) if is_proper else []
    own = {}
    for mention in chain.mentions:
        words = " ".join(mention.text.split())
        name = next((name for name in proper if name in words), None) if mention.kind != "pronoun" else None
        own[mention.span] = name or _written(mention, text), bool(name) or mention.kind == "name"
    if all(name != chain.name for name, _ in own.values()):
        bearer = min(chain.mentions, key=lambda m: (_KINDS[m.kind], text[slice(*m.head)] not in chain.name))
        own[bearer.span] = chain.name, is_proper
    yield from own.items()


def _written(mention: Mention, text: str) -> str:
    """A noun phrase up to its head, or a name without its possessive ending."""
    words = text[mention.start : mention.head.end] if mention.kind == "noun" else mention.text
    return re.sub(r"\s?['’]s?$", "", " ".join(words.split())) or mention.text
