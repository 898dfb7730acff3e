"""Short model-labelled texts, written to teach kinds of sentence that the public corpora hold few of.

In examples/*.txt a line is a text, `\\n` a line break, and `[words|1]` a mention of chain 1. Every chain is
marked. Braces hold a slot: `{a/b}` is either word, and F, M, S, O and P are a woman's given name, a man's, a
surname, an organisation and a place, or in lower case the same written so. Equal slots are filled alike.
"""

from __future__ import annotations

import random
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from kbcoref.document import Span
from kbcoref.inputs import InputDocument

FOLDER = Path(__file__).with_name("examples")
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


def documents(fillings: int) -> Iterator[InputDocument]:
    for path in sorted(FOLDER.glob("*.txt")):
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
            if not line.startswith("#"):
                for filling in range(fillings):
                    marked = _filled(line.replace("\\n", "\n"), random.Random(f"{filling} {line}"))
                    yield _unmarked(f"{path.stem}:{number}#{filling}", marked)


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


def _unmarked(name: str, marked: str) -> InputDocument:
    text, starts, chains = "", [], defaultdict(list)
    for piece in re.split(r"(\[|\|\d+\])", marked):
        if piece == "[":
            starts.append(len(text))
        elif piece.startswith("|"):
            chains[piece].append(Span(starts.pop(), len(text)))
        else:
            text += piece
    return InputDocument(name, text, gold=list(chains.values()))
