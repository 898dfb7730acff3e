"""The public models that the encoders are tuned from."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

TOKENIZER_FILE, PARAMETERS_FILE = "tokenizer.json", "model.safetensors"
HEADS = 12
# A layer, and an attention head in it.
Head = tuple[int, int]


@dataclass(frozen=True)
class Base:
    """A model of BERT's design, of which the first `layers` are used."""

    name: str
    # Of what is read from each file.
    sha256: Mapping[str, str]
    layers: int
    width: int
    epsilon: float
    # What its parameters' names begin with, and the row of the first position.
    prefix: str
    first_position: int
    # The pieces that open and close a window, and the one for a word that has none.
    marks: tuple[str, str, str]
    # The heads that most often look from a mention to its antecedent in the training corpora, and back.
    looking_back: tuple[Head, ...]
    looking_ahead: tuple[Head, ...]
    # In pieces: the most in a window, and how many of them repeat the window before.
    window: int
    context: int
    # What slimming leaves of each layer's attention heads and of its wide part, or None to leave all.
    slimmed: tuple[int, int] | None = None

    @property
    def heads(self) -> int:
        return self.slimmed[0] if self.slimmed else HEADS

    @property
    def head_width(self) -> int:
        return self.width // HEADS

    def heads_of(self, layer: int) -> list[int]:
        """Where a layer's watched heads are. Slimming puts them first."""
        heads = [head for own, head in self.watched if own == layer]
        return list(range(len(heads))) if self.slimmed else heads

    @property
    def watched(self) -> list[Head]:
        """The heads whose attention a transformer gives out, in its order."""
        return sorted({*self.looking_back, *self.looking_ahead})


ROBERTA = Base(
    "FacebookAI/roberta-base",
    {
        TOKENIZER_FILE: "d1853d9f482c266eb80521d6904f268fb3816335c4a8bba45c33786b79f299ec",
        PARAMETERS_FILE: "d9a29b13a333bacd0d57a99f418fc797f2c1ad0607a20197fbc93877e8267c4a",
    },
    layers=9,
    width=768,
    epsilon=1e-5,
    prefix="roberta.",
    first_position=2,
    marks=("<s>", "</s>", "<unk>"),
    looking_back=(
        (2, 4), (3, 4), (4, 9), (4, 11), (5, 4), (5, 6), (6, 2), (6, 7), (6, 9), (6, 10), (7, 9), (8, 6),
    ),
    looking_ahead=((1, 6), (3, 8), (4, 8), (4, 9), (5, 0), (5, 6), (6, 8), (7, 4)),
    window=320,
    context=56,
)  # fmt: skip

E5_SMALL = Base(
    "intfloat/e5-small-v2",
    {
        TOKENIZER_FILE: "a94fef14f52758b34f90744ab5492eb3836a6e76aa901c86bb07a51849f959bd",
        PARAMETERS_FILE: "b01f5340e33c50cc05b116949c272ffc038d02801a7478e3a0d044698a5e74dc",
    },
    layers=8,
    width=384,
    epsilon=1e-12,
    prefix="",
    first_position=0,
    marks=("[CLS]", "[SEP]", "[UNK]"),
    looking_back=(
        (5, 1), (5, 7), (5, 10), (6, 1), (6, 3), (6, 5), (7, 1), (7, 2), (7, 5), (7, 7), (7, 9), (7, 10),
    ),
    looking_ahead=((5, 3), (5, 6), (6, 1), (6, 5), (7, 1), (7, 2), (7, 3), (7, 10)),
    window=256,
    context=48,
    slimmed=(8, 896),
)  # fmt: skip

BASES = {base.name: base for base in (ROBERTA, E5_SMALL)}
