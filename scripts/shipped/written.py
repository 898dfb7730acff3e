"""Model-labelled texts, written to teach what the public corpora hold little of.

A line is a text, `\\n` a line break, and `[words|1]` a mention of chain 1. Every chain is marked.

In examples/texts/*.txt every name is marked too, as `<o:Name>` with a letter of `TYPES`.
In examples/patterns/*.txt braces hold a slot: `{a/b}` is either word, and F, M, S, O and P are a woman's
given name, a man's, a surname, an organisation and a place, or in lower case the same written so. Equal
slots are filled alike.
"""

from __future__ import annotations

import random
import re
import zlib
from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from kbcoref.document import Span
from kbcoref.english import entity_types
from kbcoref.inputs import InputDocument

from .kinds import EXAMPLES
from .texts import LabelledName, Text

TYPES = dict(zip("polfewdgn", entity_types.ALL, strict=False))
# One text in this many is kept out of training, to calibrate on.
_HELD_OUT = 8
_LISTED = {
    "F": """Abigail Aisha Amara Beatriz Carol Chloe Daniela Eleanor Fatima Fiona Greta Hannah Imogen Irina
    Joanna Keiko Laura Leila Lucy Mei Miriam Naomi Olga Paula Rachel Rosa Sofia Susan Ursula Yasmin Zoe""",
    "M": """Adam Ahmed Andrei Callum Carlos Daniel Emeka Eric Farid George Gustav Hiroshi Hugh Ivan Jacob
    Kenji Kwame Leon Luca Marcus Nikhil Omar Patrick Rafael Samuel Simon Stefan Victor Walter Yusuf""",
    "P": """Aberdeen Adelaide Antwerp Austin Bergen Boston Bremen Calgary Cork Denver Derby Dundee Exeter
    Geneva Ghent Glasgow Lagos Lyon Malaga Memphis Osaka Oxford Perth Pune Swansea Toledo Turin York""",
}
# Invented, so that no cache knows them.
_PARTS = {
    "S": (
        "Ash Bal Brad Cas Dun Fair Gal Har Kov Lind Mac Mor Nak Ok Pem Ros Sut Tre Vas Whit",
        "aro berg by combe dell enko ford ini ley man ov quist rick ska ton well",
    ),
    "O": (
        "Alt Bry Cor Dex Elm Fen Gry Hel Kel Lum Mer Nov Orb Pax Quen Riv Sol Tav Vex Zen",
        "ara ante brook co dyne era field gen ion ix mark ora tec tron via wick",
    ),
}


def texts(*, held_out: bool = False) -> Iterator[Text]:
    for name, line in _lines("texts"):
        if (zlib.crc32(line.encode()) % _HELD_OUT == 0) == held_out:
            yield unmarked(name, line)


def patterns(fillings: int) -> Iterator[Text]:
    for name, line in _lines("patterns"):
        for filling in range(fillings):
            yield Text(
                unmarked(f"{name}#{filling}", _filled(line, random.Random(f"{filling} {line}"))).document
            )


def _lines(folder: str) -> Iterator[tuple[str, str]]:
    for path in sorted((EXAMPLES / folder).glob("*.txt")):
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
            if line and not line.startswith("#"):
                yield f"{path.stem}:{number}", line.replace("\\n", "\n")


def _filled(line: str, chance: random.Random) -> str:
    @cache
    def fill(slot: str) -> str:
        if "/" in slot:
            return chance.choice(slot.split("/"))
        if slot.islower():
            return fill(slot.upper()).lower()
        if slot[0] in _PARTS:
            return "".join(chance.choice(parts.split()) for parts in _PARTS[slot[0]])
        # A numbered slot draws from the other half, so that it differs from the plain one.
        return chance.choice(_LISTED[slot[0]].split()[len(slot) - 1 :: 2])

    return re.sub(r"\{(.+?)\}", lambda slot: fill(slot[1]), line)


def unmarked(name: str, marked: str) -> Text:
    text, starts, chains, names = "", [], defaultdict(list), []
    for piece in re.split(r"(\[|\|\d+\]|<\w:[^>]+>)", marked):
        if piece == "[":
            starts.append(len(text))
        elif piece.startswith("|"):
            chains[piece].append(Span(starts.pop(), len(text)))
        elif piece.startswith("<"):
            names.append(LabelledName(Span(len(text), len(text) + len(piece) - 4), (TYPES[piece[1]],)))
            text += piece[3:-1]
        else:
            text += piece
    return Text(InputDocument(name, text, gold=list(chains.values())), names, marks_all_names=True)
