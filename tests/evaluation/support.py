"""Run a command in this process, and make results by hand."""

import contextlib
import io
import json
from dataclasses import dataclass

from kbcoref.cli import main
from kbcoref.document import Chain, Document, Link, Mention, Span


@dataclass
class Run:
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.out, self.err
        return json.loads(self.out)


def run(*arguments):
    out, err, code = io.StringIO(), io.StringIO(), 0
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        try:
            main([str(argument) for argument in arguments])
        except SystemExit as stop:
            code = stop.code
    return Run(code, out.getvalue(), err.getvalue())


def span(text, words):
    start = text.index(words)
    return Span(start, start + len(words))


def result(text, *chains):
    """Each mention links to the one before it. Its head is its last word, or the one marked with *."""
    made = []
    for chain in chains:
        mentions = []
        for marked in chain:
            words = marked.replace("*", "")
            start, end = span(text, words)
            offset = marked.index("*") if "*" in marked else words.rfind(" ") + 1
            head = words[offset:].split()[0]
            pronoun = head.lower() in ("he", "him", "his", "she", "her", "it", "they")
            kind = "pronoun" if pronoun else "name" if head[0].isupper() else "noun"
            link = Link(mentions[-1].span, "sieve", "rule", 1.0) if mentions else None
            mentions.append(
                Mention(start, end, words, kind, Span(start + offset, start + offset + len(head)), link)
            )
        made.append(Chain(mentions[0].text, mentions))
    return Document("test", text, made)
