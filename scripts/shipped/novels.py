"""Fiction whose speakers are known: LitBank's excerpts, and model-labelled parts of public-domain novels.

A file of examples/speakers/ names a text and the offsets of a part (`@ FILE START END`), and lists each
speaker's names (`= KEY | NAME | ...`). Then it gives the speaker of each stretch in double quotation marks,
counted from 1, or "-" for none. A first-person narrator's key is I.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from kbcoref.document import Span
from kbcoref.inputs import InputDocument
from kbcoref.mentions.candidate import CandidateMention

from .corpora import as_documents, read_lines
from .kinds import EXAMPLES

NARRATOR = "I"
_PARAGRAPH = re.compile(r"(?s)\S.*?(?=\n\s*\n|$)")
_QUOTED = re.compile(r'(?s)"[^"]*(?:"|$)')


@dataclass
class Fiction:
    document: InputDocument
    quotations: list[tuple[Span, str]]
    # A character by each of their names, or by each token that a labelled mention of them holds.
    by_name: dict[str, str] = field(default_factory=dict)
    by_token: dict[int, str] = field(default_factory=dict)

    def speaker_at(self, span: Span) -> str | None:
        middle = sum(span) // 2
        return next((who for (start, end), who in self.quotations if start <= middle < end), None)

    def character(self, mentions: Sequence[CandidateMention]) -> str | None:
        """Whom most of them are known to mean."""
        votes = Counter(filter(None, map(self._meant, mentions)))
        return max(votes, key=votes.__getitem__, default=None)

    def _meant(self, mention: CandidateMention) -> str | None:
        if self.by_token:
            return self.by_token.get(mention.head.index)
        if mention.base == "i" and mention.utterance is None:
            return self.by_name.get(_key(NARRATOR))
        return self.by_name.get(_key(f"{mention.title} {mention.name}")) if mention.name else None


def litbank(path: Path) -> Iterator[Fiction]:
    rows = read_lines(path)
    for row, document in zip(rows, as_documents(rows), strict=True):
        tokens, by_token = document.tokens or [], dict[int, str]()
        for first, last, character in sorted(row["mentions"], key=lambda one: one[0] - one[1]):
            by_token |= dict.fromkeys(range(first, last + 1), character)
        quoted = [(Span(tokens[first].start, tokens[last].end), who) for first, last, who in row["quotes"]]
        yield Fiction(document, quoted, by_token=by_token)


def novels(folder: Path) -> Iterator[Fiction]:
    """`folder` holds the Gutenberg selection of NLTK's data."""
    for path in sorted((EXAMPLES / "speakers").glob("*.txt")):
        _, source, *lines = path.read_text(encoding="utf-8").splitlines()
        _, name, start, end = source.split()
        text = (folder / name).read_text(encoding="latin-1")[int(start) : int(end)]
        spans = [
            Span(*quoted.span())
            for paragraph in _PARAGRAPH.finditer(text)
            for quoted in _QUOTED.finditer(text, *paragraph.span())
        ]
        fiction = Fiction(InputDocument(path.stem, text), [])
        for line in lines:
            label, _, rest = line.partition(" ")
            if label == "=":
                names = rest.split(" | ")
                fiction.by_name |= dict.fromkeys(map(_key, names), names[0])
            elif rest != "-":
                first, _, last = label.partition("-")
                fiction.quotations += [(span, rest) for span in spans[int(first) - 1 : int(last or first)]]
        yield fiction


def scenes() -> Iterator[Fiction]:
    """In novels, a third person seldom breaks in with no tag. These show how the reply then names them."""
    _, *written = (EXAMPLES / "scenes.txt").read_text(encoding="utf-8").split("\n\n")
    for number, scene in enumerate(written):
        text, *speeches = scene.splitlines()
        quotations = []
        for who, _, words in (speech.partition(": ") for speech in speeches):
            start, text = len(text) + 2, f"{text}\n\n{words}"
            quotations.append((Span(start, text.rindex('"') + 1), who))
        yield Fiction(
            InputDocument(f"scene {number}", text), quotations, {_key(who): who for _, who in quotations}
        )


def _key(name: str) -> str:
    return " ".join(re.findall(r"\w+", name.lower())).removeprefix("the ")
