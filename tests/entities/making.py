"""Results written by hand, so that tests of merging do not hang on a parser or a model."""

import re

from kbcoref import Attribute, Chain, Document, Entity, Mention, Span

_MARK = re.compile(r"\[([^\]|]+)\|([^\]]*)\]")


def result(name, marked):
    """In "[Ann Lee|person nurse female]", the words are a type, then nouns, a gender or a known id."""
    text, chains, position = "", {}, 0
    for mark in _MARK.finditer(marked):
        text += marked[position : mark.start()]
        words, (kind, *others), position = mark[1], mark[2].split(), mark.end()
        ids = [one for one in others if ":" in one]
        attributes = [Attribute("type", kind, "text")] + [
            Attribute("gender" if one in ("male", "female") else "category", one, "text")
            for one in others
            if one not in ids
        ]
        start, end = len(text), len(text + words)
        head = Span(end - len(words.split()[-1]), end)
        chain = chains.setdefault(words, Chain(words, [], Entity(ids[0], words) if ids else None, type=kind))
        chain.mentions.append(Mention(start, end, words, "name", head, None, tuple(attributes)))
        text += words
    return Document(name, text + marked[position:], list(chains.values()))


def results(*texts):
    return [result(f"{number}.txt", text) for number, text in enumerate(texts)]


def place(document, number=0):
    """That of a chain's first mention, as a decision names it."""
    mention = document.chains[number].mentions[0]
    return {"document": document.id, "start": mention.start, "end": mention.end}
