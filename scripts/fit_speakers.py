"""Fit the model that chooses the speakers and addressees of quotations.

Its confidences are fitted on texts that it was not fitted to, by cross-validation.
"""

from __future__ import annotations

import argparse
import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from shipped.novels import Fiction, litbank, novels, scenes

from kbcoref.clusters.calibration import log_odds
from kbcoref.options import make_options
from kbcoref.pipeline import Pipeline, Proposed
from kbcoref.sieves.verdicts import sieves_proposals
from kbcoref.speakers.choosing import ADDRESSEE, SPEAKER, STRANGER, Conversations
from kbcoref.speakers.model import WEIGHTS_PATH, Model, possible, same_people, state_chances, table
from kbcoref.speakers.people import Person
from kbcoref.speakers.signs import MOST_PEOPLE
from kbcoref.speakers.turn_taking import WAYS, ways
from kbcoref.training.checking import Outcome, fitted

# Speeches in one row of a batch.
LENGTH = 16
EPOCHS, BATCH, RATE, PULL = 20, 48, 0.08, 3e-4
FOLDS = 3


class Lesson(NamedTuple):
    fiction: Fiction
    talk: Conversations

    def character(self, person: Person | None) -> str | None:
        """By its names, or else by the speeches that it tags."""
        if person is None:
            return None
        if known := self.fiction.character(person.mentions):
            return known
        votes = Counter(
            self.speaker(n) for n, one in enumerate(self.talk.speeches) if self.talk.people[one.tag] is person
        )
        return max(filter(None, votes), key=votes.__getitem__, default=None)

    def speaker(self, number: int) -> str | None:
        return self.fiction.speaker_at(self.talk.context.parse.span(*self.talk.speeches[number].parts[0]))

    def right(self) -> Iterator[tuple[np.ndarray | None, np.ndarray | None]]:
        """For each speech, which of its people may be its speaker and its addressee, where that is known."""
        who = {
            one: self.character(one) for one in {p for weighed in self.talk.weighed for p in weighed.people}
        }

        def among(people: list[Person | None], character: str | None) -> np.ndarray | None:
            """A reader wants the name, so a description is right only where no named chain is."""
            own = [who[one] == character for one in people]
            named = [
                is_own and bool(one and (one.names or one.is_narrator))
                for one, is_own in zip(people, own, strict=True)
            ]
            unknown = [one is None or not (who[one] or one.names) for one in people]
            return np.array(next(filter(any, (named, own, unknown)))) if character else None

        for number, (speech, weighed) in enumerate(zip(self.talk.speeches, self.talk.weighed, strict=True)):
            hearer = self.fiction.character(speech.hearers + speech.vocatives)
            yield among(weighed.people, self.speaker(number)), among(weighed.people, hearer)


def lessons_of(fiction: Fiction, proposed: Proposed) -> list[Lesson]:
    """As the network sees it, and as the sieves do."""
    by_sieves = proposed._replace(engine=[sieves_proposals(proposed.sieved)])
    return [Lesson(fiction, one.conversations()) for one in (proposed, by_sieves) if one.sieved.speeches]


def tables(model: Model, lessons: Sequence[Lesson]) -> list[torch.Tensor]:
    """For each speech: its people's signs, its own, its possible and right states, and who stays."""
    size, rows = MOST_PEOPLE + 1, []

    def padded(array: np.ndarray, axes: int = 2) -> np.ndarray:
        return np.pad(
            array, [(0, (size - length) * (axis < axes)) for axis, length in enumerate(array.shape)]
        )

    for lesson in lessons:
        weighed = lesson.talk.weighed
        for earlier, one, (speakers, hearers) in zip(
            [*weighed[:1], *weighed], weighed, lesson.right(), strict=False
        ):
            states = right = possible(one)
            for known in (None if speakers is None or one.is_settled else speakers[:, None], hearers):
                right = right * known if known is not None and (right * known).any() else right
            people, passing = (
                padded(table(model.people, one.signs), 1),
                table(model.passing, [one.passing])[0],
            )
            rows.append(
                (
                    people,
                    passing,
                    *map(padded, (states, right, same_people(earlier, one) * (earlier is not one))),
                )
            )
    return [torch.tensor(np.stack(column), dtype=torch.float32) for column in zip(*rows, strict=True)]


def loss(
    weights: list[torch.Tensor], people: torch.Tensor, passing: torch.Tensor, *masks: torch.Tensor
) -> torch.Tensor:
    """Of runs of speeches: the log of the weight of all paths, less that of the right ones."""
    roles, odds = (people @ weights[0]).exp(), (passing @ weights[1]).exp()
    fits = roles[..., :1] * roles[..., None, :, 1] * torch.stack(masks[:2])
    total, states = torch.zeros(2, len(people)), None
    for place in range(LENGTH):
        reaching = 1 if states is None else ways(states, masks[2][:, place], odds[:, place])
        states = fits[:, :, place] * reaching
        weight = states.sum((-1, -2))
        total, states = total + weight.log(), states / weight[..., None, None]
    return (total[0] - total[1]).mean() / LENGTH


def fit(lessons: Sequence[Lesson]) -> Model:
    weighed = [one for lesson in lessons for one in lesson.talk.weighed]
    people = sorted({sign for one in weighed for signs in one.signs for sign in signs})
    passing = sorted({sign for one in weighed for sign in one.passing})
    weights = [
        torch.zeros(shape, requires_grad=True) for shape in ((len(people), 2), (len(passing), len(WAYS)))
    ]

    def model() -> Model:
        roles, odds = (array.detach().double().round(decimals=2).tolist() for array in weights)
        return Model(dict(zip(people, roles, strict=True)), dict(zip(passing, odds, strict=True)), {})

    data = tables(model(), lessons)
    optimizer = torch.optim.Adam(weights, RATE, weight_decay=PULL)
    steps = EPOCHS * len(weighed) // (LENGTH * BATCH)
    torch.manual_seed(0)
    for step in range(steps):
        optimizer.param_groups[0]["lr"] = RATE * (1 - step / steps)
        places = torch.randint(len(weighed) - LENGTH, (BATCH, 1)) + torch.arange(LENGTH)
        optimizer.zero_grad()
        loss(weights, *(column[places] for column in data)).backward()
        optimizer.step()
    return model()


def outcomes(model: Model, lesson: Lesson) -> Iterator[tuple[str, Outcome]]:
    talk = lesson.talk
    for stranger, options in talk.strangers(model):
        for person, signs in options.items() if (who := lesson.character(stranger)) else ():
            yield STRANGER, Outcome(signs, lesson.character(person) == who)
    for number, (chances, (speakers, hearers)) in enumerate(
        zip(state_chances(model, talk.weighed), lesson.right(), strict=True)
    ):
        best, nobody = int(chances.sum(axis=1).argmax()), len(chances) - 1
        if speakers is not None and best != nobody:
            yield SPEAKER, Outcome(talk.doubts(number, chances), bool(speakers[best]))
        if hearers is not None and (heard := int(chances[best].argmax())) != nobody:
            yield (
                ADDRESSEE,
                Outcome({"odds": log_odds(chances[best, heard] / chances[best].sum())}, bool(hearers[heard])),
            )


def judges(lessons: Sequence[Lesson]) -> dict[str, dict[str, float]]:
    found: dict[str, list[Outcome]] = {SPEAKER: [], ADDRESSEE: [], STRANGER: []}
    texts = list(dict.fromkeys(lesson.fiction.document.id for lesson in lessons))
    for fold in range(FOLDS):
        left_out = [lesson for lesson in lessons if lesson.fiction.document.id in texts[fold::FOLDS]]
        model = fit([lesson for lesson in lessons if lesson.fiction.document.id not in texts[fold::FOLDS]])
        for role, outcome in (one for lesson in left_out for one in outcomes(model, lesson)):
            found[role].append(outcome)
    for role, own in found.items():
        print(f"{role}: {sum(one.is_right for one in own)} of {len(own)} are right, on texts left out.")
    return {role: dict(fitted(own, {})) for role, own in found.items()}


def save(model: Model) -> None:
    text = re.sub(
        r"\[[^]]*\]", lambda row: json.dumps(json.loads(row[0])), json.dumps(model._asdict(), indent=1)
    )
    WEIGHTS_PATH.write_text(text + "\n", encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("litbank", type=Path, help="the train part of litbank-quotes")
    parser.add_argument("novels", type=Path, help="the folder corpora/gutenberg of NLTK's data")
    arguments = parser.parse_args()
    pipeline = Pipeline(make_options(starter_only=True))
    read = (
        (one, pipeline.propose(pipeline.parse(one.document)))
        for one in (*novels(arguments.novels), *litbank(arguments.litbank), *scenes())
    )
    lessons = [lesson for fiction, proposed in read for lesson in lessons_of(fiction, proposed)]
    save(fit(lessons)._replace(judges=judges(lessons)))


if __name__ == "__main__":
    main()
