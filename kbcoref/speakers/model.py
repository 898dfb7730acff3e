"""Weigh the signs of every speech, and find how likely each person is to speak it and to hear it."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from kbcoref.archives import load_arrays, take_header
from kbcoref.dialogue.speeches import Speech
from kbcoref.layers import Array, Layers
from kbcoref.speakers.people import Person
from kbcoref.speakers.signs import Scene, Signs
from kbcoref.speakers.turn_taking import WAYS, Step, chances

# scripts/fit_speakers.py writes it.
WEIGHTS_PATH = Path(__file__).with_name("weights.npz")
_HIDDEN = 32


class Weighed(NamedTuple):
    """One speech. The last of its people is None, for nobody whom the text mentions."""

    people: list[Person | None]
    signs: list[Signs]
    passing: Signs
    # Whether its tag settles who speaks. That person is then the first.
    is_settled: bool


class Model(NamedTuple):
    layers: Layers
    # The columns of the signs, by table.
    columns: dict[str, list[str]]
    # Logistic models, by what they judge.
    judges: dict[str, Signs]

    def table(self, name: str, rows: Sequence[Signs]) -> np.ndarray:
        places = {sign: place for place, sign in enumerate(self.columns[name])}
        table = np.zeros((len(rows), len(places) + 1), np.float32)
        for row, signs in zip(table, rows, strict=True):
            row[[places.get(sign, -1) for sign in signs]] = list(signs.values())
        return table[:, :-1]

    def scores(self, people: Array, passing: Array) -> tuple[Array, Array]:
        """For each person as speaker and as addressee, and for each way that the turn may pass."""
        do = self.layers
        hidden = do.dropout(do.relu(do.linear("hidden", people, _HIDDEN)))
        return do.linear("roles", people, 2) + do.linear("more", hidden, 2), do.linear(
            "ways", passing, len(WAYS)
        )


@cache
def shipped_model() -> Model:
    arrays = load_arrays(WEIGHTS_PATH)
    header = take_header(arrays)
    return Model(Layers(arrays), header["columns"], header["judges"])


def weigh(scene: Scene, speeches: Sequence[Speech], settled: Sequence[bool]) -> list[Weighed]:
    found = []
    for number, is_settled in enumerate(settled):
        people = scene.people(number)
        found.append(
            Weighed(
                [*people, None], [*people.values(), scene.nobody(number)], scene.passing(number), is_settled
            )
        )
    return found


def possible(speech: Weighed) -> np.ndarray:
    """[speaker, addressee]. Nobody is their own addressee."""
    states = 1 - np.eye(len(speech.people))
    states[-1, -1] = 1
    if speech.is_settled:
        states[1:] = 0
    return states


def same_people(earlier: Weighed, later: Weighed) -> np.ndarray:
    return np.array([[one is other for other in later.people] for one in earlier.people], float)


def state_chances(model: Model, speeches: Sequence[Weighed]) -> list[np.ndarray]:
    people = model.table("people", [signs for speech in speeches for signs in speech.signs])
    roles, passing = (
        np.exp(scores, dtype=float)
        for scores in model.scores(people, model.table("passing", [one.passing for one in speeches]))
    )
    rows = np.split(roles, np.cumsum([len(speech.people) for speech in speeches])[:-1])
    return chances(
        [
            Step(np.outer(*own.T) * possible(speech), same_people(earlier, speech), odds)
            for earlier, speech, own, odds in zip(
                [speeches[0], *speeches], speeches, rows, passing, strict=False
            )
        ]
    )
