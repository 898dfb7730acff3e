"""Weigh the signs of every speech, and find how likely each person is to speak it and to hear it."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from kbcoref.speakers.people import Person
from kbcoref.speakers.signs import Scene, Signs
from kbcoref.speakers.turn_taking import Step, chances

WEIGHTS_PATH = Path(__file__).with_name("weights.json")


class Weighed(NamedTuple):
    """One speech. The last of its people is None, for nobody whom the text mentions."""

    people: list[Person | None]
    signs: list[Signs]
    passing: Signs
    # Whether its tag settles who speaks. That person is then the first.
    is_settled: bool


class Model(NamedTuple):
    """scripts/fit_speakers.py writes it."""

    # By sign: its weight for a speaker and for an addressee; and for each way that the turn may pass.
    people: dict[str, list[float]]
    passing: dict[str, list[float]]
    # Logistic models, by what they judge.
    judges: dict[str, Signs]


@cache
def shipped_model() -> Model:
    return Model(**json.loads(WEIGHTS_PATH.read_text(encoding="utf-8")))


def table(columns: Iterable[str], rows: Sequence[Signs]) -> np.ndarray:
    places = {sign: place for place, sign in enumerate(columns)}
    found = np.zeros((len(rows), len(places) + 1), np.float32)
    for row, signs in zip(found, rows, strict=True):
        row[[places.get(sign, -1) for sign in signs]] = list(signs.values())
    return found[:, :-1]


def _odds(weights: dict[str, list[float]], rows: Sequence[Signs]) -> np.ndarray:
    return np.exp(table(weights, rows) @ np.array(list(weights.values())))


def weigh(scene: Scene, settled: Sequence[bool]) -> list[Weighed]:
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
    if not speeches:
        return []
    roles = _odds(model.people, [signs for speech in speeches for signs in speech.signs])
    passing = _odds(model.passing, [speech.passing for speech in speeches])
    rows = np.split(roles, np.cumsum([len(speech.people) for speech in speeches])[:-1])
    return chances(
        [
            Step(np.outer(*own.T) * possible(speech), same_people(earlier, speech), odds)
            for earlier, speech, own, odds in zip(
                [speeches[0], *speeches], speeches, rows, passing, strict=False
            )
        ]
    )
