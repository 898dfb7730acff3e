"""The chances of a conversation's states, against a count of every path."""

import itertools

import numpy as np
import pytest

from kbcoref.speakers.turn_taking import WAYS, Step, chances


def odds_of(odds, before, after):
    (spoke, heard), (speaks, hears) = before, after
    holds = [True, speaks == heard, hears == spoke, speaks == spoke, hears == heard]
    return odds @ [*holds, holds[1] and holds[2], holds[3] and holds[4]]


@pytest.mark.parametrize("seed", range(5))
def test_the_chances_are_those_of_all_the_paths(seed):
    chance = np.random.default_rng(seed)
    casts = [chance.permutation(4)[: chance.integers(2, 4)] for _ in range(4)]
    steps = [
        Step(
            chance.random((len(cast), len(cast))),
            np.equal.outer(earlier, cast) * 1.0,
            chance.random(len(WAYS)),
        )
        for earlier, cast in zip([casts[0], *casts], casts, strict=False)
    ]
    counted = [np.zeros(step.fits.shape) for step in steps]
    for path in itertools.product(*(np.ndindex(step.fits.shape) for step in steps)):
        people = [tuple(cast[list(state)]) for cast, state in zip(casts, path, strict=True)]
        weight = np.prod([step.fits[state] for step, state in zip(steps, path, strict=True)])
        weight *= np.prod([odds_of(steps[n].odds, people[n - 1], people[n]) for n in range(1, len(steps))])
        for table, state in zip(counted, path, strict=True):
            table[state] += weight
    for found, table in zip(chances(steps), counted, strict=True):
        assert np.allclose(found, table / table.sum())
