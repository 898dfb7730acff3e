"""Names that nothing knows."""

from __future__ import annotations

import random

_ONSETS = "b br c ch cl d dr f fl g gr h j k kr l m n p pr qu r s sh sk st t th tr v w y z".split()
_VOWELS = "a a e e i i o o u ai ea ou y".split()
_CODAS = [*"l m n r s t x nd rk st ll ns".split(), *[""] * 10]


def invented_word(chance: random.Random) -> str:
    syllables = (chance.choice(_ONSETS) + chance.choice(_VOWELS) for _ in range(chance.choice((2, 2, 2, 3))))
    word = "".join(s + chance.choice(_CODAS) * (chance.random() < 0.6) for s in syllables)
    return word[chance.random() < 0.15 :].capitalize()
