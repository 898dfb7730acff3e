"""Fit the weights by which names are joined across documents to ECB+, and measure them on unseen topics.

Every figure is cross-validated: each fifth of the topics is merged with weights from the other four.
"""

from __future__ import annotations

import argparse
import json
import random
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

import kbcoref
from kbcoref.english.words import FUNCTION_WORDS
from kbcoref.entities import comparing as signs
from kbcoref.entities import likeness as alike
from kbcoref.entities.comparing import WEIGHTS, Comparison, compare, weights
from kbcoref.entities.merging import Merger, Thing, weighed
from kbcoref.entities.model import Occurrence
from kbcoref.entities.profiles import Profile
from kbcoref.entities.sightings import Sighting, sightings
from kbcoref.formats import json_results
from kbcoref.inputs import InputDocument

# What each weight is drawn towards. The rarer signs stay near these.
PRIOR = {
    alike.SAME_ID: 4.0,
    alike.VOUCHED: 4.0,
    alike.FULL_NAME: 3.0,
    alike.ONE_WORD: 2.0,
    alike.ALIAS: 0.5,
    alike.SURNAME: 1.0,
    alike.GIVEN_NAME: -1.5,
    alike.ACRONYM: 1.0,
    alike.LAST_WORD: -1.5,
    alike.PLURAL: -0.5,
    alike.FIRST_WORDS: 0.5,
    alike.GIVEN_FORM: 0.3,
    alike.SPELLING: -2.0,
    alike.PART: -3.0,
    alike.OTHER_GIVEN_NAME: -4.0,
    signs.CONTRADICTED: -4.0,
    signs.OUTWEIGHED: -1.0,
    signs.RARE_SHARED: 1.5,
    signs.FAMOUS_SHARED: 0.7,
    signs.NEAR_TOPIC: 4.0,
    signs.FAR_TOPIC: -4.0,
    signs.ONE_DOCUMENT: 1.0,
    signs.SAME_WORDS: 2.0,
    signs.SAME_NOUNS: 1.0,
    signs.SAME_TIE: 1.0,
    signs.OTHER_LABELS: -1.0,
    signs.OTHER_TYPES: -0.5,
    signs.COMMON_NAME: -2.5,
    signs.UNLINKED: -1.5,
    signs.UNSUPPORTED: -1.0,
    signs.RIVALLED: -1.5,
}
PULL = 1.5
# The corpus has hardly any namesakes, so this many are made up for each true pair of one name.
NAMESAKES = 0.15
ENOUGH, SLIGHT = 0.5, 0.2
ROUNDS, FOLDS = 2, 5
BANDS = (0, 0.2, 0.5, 0.8, 0.95, 1.001)


class Name(NamedTuple):
    """A labelled mention that is capitalised."""

    start: int
    end: int
    entity: str


class Article(NamedTuple):
    id: str
    part: str
    names: list[Name]
    sightings: list[Sighting]

    @property
    def topic(self) -> str:
        return topic_of(self.id)


def topic_of(document: str) -> str:
    return document.partition("_")[0]


def labelled_names(document: dict[str, Any]) -> list[Name]:
    words = [word for sentence in document["sentences"] for word in sentence]
    starts = np.cumsum([0, *(len(word) + 1 for word in words)]).tolist()
    return [
        Name(starts[first], starts[last + 1] - 1, entity)
        for first, last, entity in document["entities"]
        if words[first][0].isupper() and words[last][0].isupper() and last and "TIM" not in entity
        if first < last or words[first].lower() not in FUNCTION_WORDS
    ]


def read_articles(corpus: Path, saved: Path | None) -> list[Article]:
    documents = {
        document["doc_key"]: document | {"part": part}
        for part in ("train", "dev")
        for document in map(json.loads, (corpus / f"{part}.jsonl").read_text("utf-8").splitlines())
    }
    if saved and saved.is_file():
        results = list(kbcoref.read_results(saved))
    else:
        texts = ({"id": key, "text": " ".join(map(" ".join, d["sentences"]))} for key, d in documents.items())
        results = list(kbcoref.Resolver(singletons=True).pipe(texts))
        if saved:
            lines = (json_results.write(InputDocument(one.id, one.text), one) for one in results)
            saved.write_text("".join(lines), encoding="utf-8")
    return [
        Article(one.id, documents[one.id]["part"], labelled_names(documents[one.id]), sightings(one))
        for one in results
        if one.id in documents
    ]


def holder(name: Name, article: Article) -> Occurrence | None:
    """The first mention of the chain that has the smallest mention around the name's end."""
    around = [
        (mention.end - mention.start, one.mentions[0])
        for one in article.sightings
        for mention in one.mentions
        if mention.start < name.end <= mention.end
    ]
    return min(around)[1] if around else None


class Watched(Merger):
    """Notes each comparison whose answer the labels give."""

    def __init__(self, articles: list[Article]) -> None:
        super().__init__()
        self.examples: list[tuple[str, dict[str, float], bool]] = []
        self.answers: dict[tuple[Occurrence, int], bool] = {}
        self.planted: list[tuple[str, float]] = []
        self._chance = random.Random(0)
        self._labels: dict[Occurrence, str] = {}
        for article in articles:
            for one in article.sightings:
                own = Counter(
                    name.entity for name in article.names if holder(name, article) == one.mentions[0]
                )
                if own:
                    self._labels[one.mentions[0]] = own.most_common(1)[0][0]
        self.place(one for article in articles for one in article.sightings)

    def _place(self, sighting: Sighting) -> None:
        self._placing = sighting.mentions[0]
        super()._place(sighting)

    def rivals(self, profile: Profile) -> list[tuple[Thing, Comparison]]:
        found, place = super().rivals(profile), self._placing
        for thing, comparison in weighed(found, len(found)):
            firsts = [one.sighting.mentions[0] for one in thing.placed]
            is_same_name = comparison.likeness.kind in (alike.SAME_ID, alike.FULL_NAME, alike.ONE_WORD)
            near = [one for one in firsts if topic_of(one.document) == topic_of(place.document)]
            labels = {self._labels[one] for one in near if one in self._labels}
            # The labels give the FBI another id in each topic, so they say nothing of one name in two.
            # A short form is taken to mean nothing in another topic, even where it has no label.
            if (labels and place in self._labels) or not (near or is_same_name):
                is_one = self.answers[place, thing.number] = self._labels.get(place) in labels
                self.examples.append((topic_of(place.document), comparison.signs, is_one))
                if comparison.likeness.kind in (alike.FULL_NAME, alike.ONE_WORD):
                    self._plant_namesake(profile)
        return found

    def _plant_namesake(self, profile: Profile) -> None:
        """Now and then, compare it with a thing of its type from another topic, as if that had its name."""
        if self._chance.random() >= NAMESAKES:
            return
        topic = topic_of(self._placing.document)
        others = [
            thing.profile
            for thing in self.things.values()
            if thing.profile.type == profile.type and topic_of(thing.profile.last_document) != topic
            if not thing.profile.known_id and thing.placed[0].sighting.mentions[0] in self._labels
        ]
        if others and (found := compare(profile, self._chance.choice(others)._replace(names=profile.names))):
            self.examples.append((topic, found.signs, False))
            self.planted.append((topic, found.confidence))


def limits(sign: str) -> tuple[float | None, float | None]:
    """The manual says which likenesses suffice, and users see each other sign as evidence for or against."""
    if sign in vars(alike).values():
        return (ENOUGH if PRIOR[sign] >= ENOUGH else None), None
    return (SLIGHT, None) if PRIOR[sign] > 0 else (None, -SLIGHT)


def fitted(examples: list[tuple[str, dict[str, float], bool]]) -> dict[str, float]:
    rows = np.array([[found.get(sign, 0) for sign in PRIOR] for _, found, _ in examples])
    answers, prior = np.array([is_one for _, _, is_one in examples], float), np.array(list(PRIOR.values()))

    def loss(tried: np.ndarray) -> tuple[float, np.ndarray]:
        scores = rows @ tried
        cost = (np.logaddexp(0, scores) - answers * scores).sum() + PULL / 2 * ((tried - prior) ** 2).sum()
        return cost, rows.T @ (expit(scores) - answers) + PULL * (tried - prior)

    bounds = [limits(sign) for sign in PRIOR]
    best = minimize(loss, prior, jac=True, method="L-BFGS-B", bounds=bounds).x
    return dict(zip(PRIOR, best.round(2).tolist(), strict=True))


def b_cubed(pairs: Iterable[tuple[str, object]]) -> str:
    listed = list(pairs)
    both, true, found = Counter(listed), Counter(t for t, _ in listed), Counter(f for _, f in listed)
    precision = 100 * np.mean([both[pair] / found[pair[1]] for pair in listed])
    recall = 100 * np.mean([both[pair] / true[pair[0]] for pair in listed])
    return f"precision {precision:.1f}, recall {recall:.1f}, F1 {2 / (1 / precision + 1 / recall):.1f}"


def measure(articles: list[Article], examples: list[tuple[str, dict[str, float], bool]]) -> None:
    topics = sorted({article.topic for article in articles}, key=int)
    pairs: defaultdict[str, list[tuple[str, object]]] = defaultdict(list)
    verdicts: list[tuple[float, bool]] = []
    for fold in range(FOLDS):
        held_out = topics[fold::FOLDS]
        weights().update(fitted([example for example in examples if example[0] not in held_out]))
        merger = Watched(articles)
        verdicts += [(confidence, False) for topic, confidence in merger.planted if topic in held_out]
        placed = {one.sighting.mentions[0]: (n, one) for n, t in merger.things.items() for one in t.placed}
        for article in (article for article in articles if article.topic in held_out):
            for name in article.names:
                first = holder(name, article)
                found = (article.topic, placed[first][0]) if first else (article.id, name)
                pairs[article.topic].append((f"{article.topic} {name.entity}", found))
            for place in (one.mentions[0] for one in article.sightings):
                for verdict in filter(None, placed[place][1][2:]):
                    if (answer := merger.answers.get((place, verdict.thing))) is not None:
                        verdicts.append((verdict.confidence, answer))
    for topic in topics:
        print(f"topic {topic}: {b_cubed(pairs[topic])}")
    for part in ("train", "dev"):
        own = {article.topic for article in articles if article.part == part}
        print(f"{part}: {b_cubed(pair for topic in own for pair in pairs[topic])}")
    print(f"all: {b_cubed(pair for topic in topics for pair in pairs[topic])}")
    for low, high in pairwise(BANDS):
        band = np.array([verdict for verdict in verdicts if low <= verdict[0] < high]).reshape(-1, 2)
        if len(band):
            said, right = band.mean(0)
            print(f"from {low}: {len(band)} pairs, confidence {said:.2f}, one thing {right:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="ECB+, with train.jsonl and dev.jsonl")
    parser.add_argument(
        "--results", type=Path, help="keep the resolved corpus in this file, or read it there"
    )
    parser.add_argument("--write", action="store_true", help="replace the shipped weights")
    given = parser.parse_args()
    articles, best = read_articles(given.corpus, given.results), PRIOR
    for _ in range(ROUNDS):
        weights().update(best)
        examples = Watched(articles).examples
        best = fitted(examples)
    print(f"{len(examples)} comparisons: {json.dumps(best)}")
    measure(articles, examples)
    if given.write:
        WEIGHTS.write_text(json.dumps(best, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
