"""Fit the entity linker's weights to the Wikipedia links in GUM, and show how well they are calibrated.

Each name is seen twice: with the starter cache alone, and with the given cache beside it.
"""

from __future__ import annotations

import argparse
import json
import re
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax
from shipped.corpora import read_lines, write_lines

import kbcoref.linking
from kbcoref.document import Span
from kbcoref.english.entity_types import TIME
from kbcoref.formats import read_corpus
from kbcoref.inputs import InputDocument
from kbcoref.knowledge.lookup import Knowledge
from kbcoref.knowledge.store import fold
from kbcoref.linking.attributes import add_attributes
from kbcoref.linking.disambiguation import WEIGHTS, Reading
from kbcoref.linking.entities import Linker
from kbcoref.linking.name_groups import group_names
from kbcoref.mentions.detection import find_candidates
from kbcoref.options import Options
from kbcoref.parsing.tree import Parse
from kbcoref.pipeline import Pipeline

# What each weight is drawn towards. GUM has little news, so the rarer signs stay near these.
PRIOR = {
    "any": 1.0,
    "fame": 1.0,
    "only bearer": 0.5,
    "several words for a person": -0.5,
    "only bearer of a distinct name": 0.5,
    "fame of an only bearer": 0.0,
    "several words for a firm": 0.5,
    "long acronym": 0.5,
    "initials": -1.0,
    "fame of a firm": 0.0,
    "surname": -1.5,
    "alias": -0.5,
    "several words": 2.0,
    "fame of several words": 0.0,
    "three words": 0.5,
    "ordinary phrase": -0.5,
    "ordinary phrase as alias": -1.0,
    "acronym": -0.5,
    "acronym as alias": -1.5,
    "fame of acronym": 1.0,
    "one word as alias": -0.7,
    "one word for a person": 0.0,
    "given name": -3.0,
    "ordinary word": -0.7,
    "used as ordinary word": -2.0,
    "label agrees": 0.5,
    "label differs": -1.2,
    "surname labelled a firm": 0.7,
    "no type": -0.5,
    "country": 1.0,
    "unmarked work": -1.2,
    "wrong article": -1.2,
    "stated noun fits": 1.6,
    "stated noun differs": -0.5,
    "later noun fits": 1.8,
    "topic nearby": 0.7,
    "place where one is due": 0.5,
    "firm acts as one": 1.5,
    "namesake of a firm": -3.0,
    "named otherwise too": 3.0,
    "its country is named": 0.5,
    "its region is named": 1.0,
    "far from the named places": -0.3,
    "no place in an address": -1.5,
    "other byname": -4.0,
    "only bearer, named otherwise": 2.5,
    "later noun fits no rival": 1.5,
    "fame of a surname": 0.3,
    "rare word": 1.0,
    "ordinary word as bare subject": 1.2,
    "coined name": 1.0,
    "agent where a place is due": -2.5,
    "its pronoun follows": 1.0,
    "its address": 2.0,
    "other address": -5.0,
    "region after a place": 1.5,
    "town after a place": -2.5,
    "lead in fame": 0.3,
    "alias with no word of its label": -0.5,
    "only in WordNet": 0.0,
    "fame unknown": 0.0,
    "inner capital": 1.0,
    "also in lower case": -1.0,
    "counted": -1.5,
    "fame of an ordinary phrase": 0.3,
    "label agrees on a place": 0.0,
    "label agrees on a firm": 0.0,
    "country by its own name": 0.5,
    "quoted work": 1.5,
    "quoted, but no work": -1.0,
    "product": 0.0,
    "context alike": 0.5,
    "context alike, for a person": 0.3,
    "context alike, for a place": 0.0,
    "context nearer a rival": -0.3,
    "description echoed": 0.5,
    "other home": -2.5,
    "scrap of a name": -5.0,
    "ordinary word as a brand": 2.0,
    "river with no article": -2.0,
    "alias of a name that is taken": -2.0,
    "fame of such an alias": -0.7,
    "capital article for a person": -5.0,
    "alias of a long name that is taken": -2.5,
    "only bearer of a long name": 0.5,
    "its own noun": 0.5,
    "label agrees on a language": 1.0,
    "far, but distinct": 0.5,
}
# GUM's names are nearly all of the famous, and it labels no piece of a name, so it cannot teach these.
HELD = ("other home", "scrap of a name")
PULL = 2.0
# How often a right reading is not known for one: GUM has left the link out, or its title is worded otherwise.
MISLABELLED = 0.04
BANDS = (0.5, 0.7, 0.8, 0.9, 0.97, 1.0)


class Case(NamedTuple):
    name: str
    title: str
    found: list[Reading]
    # A row for each reading, and one of zeros for NIL.
    signs: np.ndarray
    right: int


def titles(document: InputDocument) -> dict[Span, str]:
    """The article of each labelled mention, or "" if it has none."""
    tokens = document.tokens or []
    firsts = {Span(tokens[a].start, tokens[b].end): title for (a, b), title in document.original["wikipedia"]}
    return {
        span: unquote(next((firsts[one] for one in chain if one in firsts), "")).replace("_", " ")
        for chain in document.gold or []
        for span in chain
    }


def right_reading(found: list[Reading], title: str) -> int:
    """Most records have no link to Wikipedia, so a title is matched by its words."""
    for number, reading in enumerate(found):
        # A page that no item has joined may stand beside the item for the same thing.
        if f"wikipedia:{title}" in reading.linked.ids and len(reading.linked.ids) > 1:
            return number
    name, *qualifiers = re.split(r", | \(", title)
    said = set(fold(" ".join(qualifiers)).split())
    scores = []
    for candidate, linked, _ in found:
        labels = {fold(linked.entity.label), fold(candidate.record.label)}
        names = {fold(value) for _, value in candidate.record.facts} | labels
        known = set(linked.nouns) | linked.topics | {w for p in linked.places for w in fold(p.label).split()}
        is_it = fold(title) in names or (fold(name) in names and not said.isdisjoint(known))
        pages = {id_ for id_ in linked.ids if id_.startswith("wikipedia:")}
        is_it |= f"wikipedia:{title}" in pages
        is_other = bool(pages - {f"wikipedia:{title}"}) and bool(qualifiers)
        # Of namesakes, the best known has the bare title.
        scores.append((is_it and not is_other) * linked.popularity * (1 + 9 * (fold(name) in labels)))
    return scores.index(max(scores)) if title and max(scores) else len(found)


def cases(path: Path, cache: Path) -> Iterator[Case]:
    pipelines = [
        Pipeline(Options(engine="sieves", starter_only=True)),
        Pipeline(Options(engine="sieves", cache=cache)),
    ]
    with tempfile.TemporaryDirectory() as folder:
        documents = list(read_corpus(write_lines(Path(folder, "plain.jsonl"), read_lines(path))))
    for document in documents:
        parse, gold = pipelines[0].parse(document), titles(document)
        for pipeline in pipelines:
            yield from cases_of(parse, gold, pipeline.knowledge)


def cases_of(parse: Parse, gold: dict[Span, str], knowledge: Knowledge) -> Iterator[Case]:
    mentions = find_candidates(parse, None)
    add_attributes(parse, mentions, knowledge)
    linker = Linker(parse, mentions, group_names(parse, mentions, knowledge), knowledge)
    for name_group in linker.names_to_link():
        found = linker.link(name_group)
        spans = [parse.span(mention.first, mention.core_last) for mention in name_group.mentions]
        votes = Counter(gold[span] for span in spans if span in gold)
        # GUM links no day of the week, and the linker takes none.
        if found and votes and not any(one.linked.kind == TIME for one in found):
            title = votes.most_common(1)[0][0]
            rows = [[one.signs.get(sign, 0) for sign in PRIOR] for one in found] + [[0] * len(PRIOR)]
            yield Case(name_group.name, title, found, np.array(rows, float), right_reading(found, title))


def fit(train: list[Case]) -> np.ndarray:
    prior = np.array(list(PRIOR.values()))

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        total, gradient = PULL * ((weights - prior) ** 2).sum(), 2 * PULL * (weights - prior)
        for case in train:
            chances = softmax(case.signs @ weights)
            labelled = chances * np.where(np.arange(len(chances)) == case.right, 1, MISLABELLED)
            total -= np.log(labelled.sum())
            gradient += (chances - labelled / labelled.sum()) @ case.signs
        return total, gradient

    bounds = [(value, value) if sign in HELD else (None, None) for sign, value in PRIOR.items()]
    return minimize(loss, prior, jac=True, method="L-BFGS-B", bounds=bounds).x


def report(dev: list[Case], weights: np.ndarray) -> None:
    chances = [softmax(case.signs @ weights)[:-1] for case in dev]
    best = np.array([(c.max(), c.argmax() == case.right) for c, case in zip(chances, dev, strict=True)])
    for low, high in zip((0, *BANDS), BANDS, strict=False):
        band = best[(low < best[:, 0]) & (best[:, 0] <= high)]
        said, right = band.mean(axis=0)
        print(f"{low:.2f} to {high:.2f}: {len(band):4} names, {said:.0%} sure, {right:.0%} right")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="the folder of gum-full")
    parser.add_argument("cache", type=Path, help="a cache built from a part of Wikidata")
    arguments = parser.parse_args()
    # Names are linked while the cases are gathered, and a new sign has no weight yet.
    WEIGHTS.update(PRIOR | WEIGHTS)
    weights = fit(list(cases(arguments.corpus / "train.jsonl.gz", arguments.cache)))
    fitted = dict(zip(PRIOR, weights.round(2).tolist(), strict=True))
    Path(kbcoref.linking.__file__).with_name("weights.json").write_text(json.dumps(fitted, indent=2) + "\n")
    report(list(cases(arguments.corpus / "dev.jsonl", arguments.cache)), weights)


if __name__ == "__main__":
    main()
