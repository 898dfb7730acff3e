"""The shapes of encoders, and the public models that they are tuned from."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

TOKENIZER_FILE, PARAMETERS_FILE = "tokenizer.json", "model.safetensors"
# A layer, and an attention head in it.
Head = tuple[int, int]


@dataclass(frozen=True)
class Base:
    """A model of BERT's design, of which the first `layers` are used. A stored encoder states all of this."""

    name: str
    # Of what is read from each file.
    sha256: Mapping[str, str]
    layers: int
    width: int
    heads: int
    head_width: int
    epsilon: float
    # What its parameters' names begin with, and the row of the first position.
    prefix: str
    first_position: int
    # The subwords that open and close a window, and the one for a word that has none.
    marks: tuple[str, str, str]
    # In subwords: the most in a window, and how many of them repeat the window before.
    window: int
    context: int
    # The heads whose attention a network reads: from a mention to an earlier one, and back.
    looking_back: tuple[Head, ...] = ()
    looking_ahead: tuple[Head, ...] = ()

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> Base:
        heads = {side: tuple(map(tuple, fields[side])) for side in ("looking_back", "looking_ahead")}
        return cls(**{**fields, **heads, "marks": tuple(fields["marks"])})

    @property
    def watched(self) -> list[Head]:
        """The heads whose attention the transformer gives out, in its order."""
        return sorted({*self.looking_back, *self.looking_ahead})


ROBERTA = Base(
    "FacebookAI/roberta-base",
    {
        TOKENIZER_FILE: "d1853d9f482c266eb80521d6904f268fb3816335c4a8bba45c33786b79f299ec",
        PARAMETERS_FILE: "d9a29b13a333bacd0d57a99f418fc797f2c1ad0607a20197fbc93877e8267c4a",
    },
    layers=9,
    width=768,
    heads=12,
    head_width=64,
    epsilon=1e-5,
    prefix="roberta.",
    first_position=2,
    marks=("<s>", "</s>", "<unk>"),
    window=320,
    context=56,
)

ROBERTA_LARGE = Base(
    "FacebookAI/roberta-large",
    {
        TOKENIZER_FILE: "d1853d9f482c266eb80521d6904f268fb3816335c4a8bba45c33786b79f299ec",
        PARAMETERS_FILE: "321862f1122b6febb9b5827ca7e3a30498c3433079019c99b6a25f9cbc9ea511",
    },
    layers=20,
    width=1024,
    heads=16,
    head_width=64,
    epsilon=1e-5,
    prefix="roberta.",
    first_position=2,
    marks=("<s>", "</s>", "<unk>"),
    window=512,
    context=128,
)

E5_SMALL = Base(
    "intfloat/e5-small-v2",
    {
        TOKENIZER_FILE: "a94fef14f52758b34f90744ab5492eb3836a6e76aa901c86bb07a51849f959bd",
        PARAMETERS_FILE: "022da4576a80558619a37077a65347151508f4e1072a15e0221af4e77a0e4271",
    },
    layers=9,
    width=384,
    heads=12,
    head_width=32,
    epsilon=1e-12,
    prefix="",
    first_position=0,
    marks=("[CLS]", "[SEP]", "[UNK]"),
    window=320,
    context=48,
)
