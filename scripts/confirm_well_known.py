"""Hold the model-written table of well-known things against a cache of Wikidata.

It checks a random sample of the rows. With --write, a row also gets the id of the one item that confirms it.
"""

from __future__ import annotations

import argparse
import random
from pathlib import Path
from typing import NamedTuple

from kb_cache import TABLES
from kbcoref.cache_build.starter import lists
from kbcoref.english import entity_types as types
from kbcoref.knowledge import record as facts
from kbcoref.knowledge.catalogue import EntityCandidate
from kbcoref.knowledge.claims import ClaimReader
from kbcoref.knowledge.entities import fitting_nouns
from kbcoref.knowledge.lookup import Knowledge
from kbcoref.knowledge.meanings import meanings, unit
from kbcoref.knowledge.nouns import kinds_fit
from kbcoref.knowledge.places import Places, lie_apart
from kbcoref.knowledge.record import Record
from kbcoref.knowledge.store import Store, fold
from kbcoref.options import Options

SAMPLE = 300
# Cosines between two descriptions.
ALIKE, VERY_ALIKE = 0.3, 0.55


class Portrait(NamedTuple):
    """What one record says."""

    record: Record
    kind: str | None
    genders: set[str]
    nouns: set[str]
    places: Places
    words: str


class Judge:
    def __init__(self, cache: Path) -> None:
        self._knowledge = Knowledge(Options(cache=cache))
        self._reader: ClaimReader = self._knowledge.catalogue.reader
        self._cache = Store(cache).path

    def portrait(self, record: Record) -> Portrait:
        reader, kind = self._reader, self._reader.kind(record)
        claims = [claim for claim in reader.claims(record) if not claim.steps]
        nouns = {noun for noun, fit in fitting_nouns(claims, kind, reader.nouns).items() if fit.steps <= 1}
        places = self._knowledge.gazetteer.around([*reader.origins(record), *reader.locations(record)])
        words = " ".join(record.values(facts.DESCRIPTION) or [claim.noun for claim in claims])
        return Portrait(record, kind, set(record.values(facts.GENDER)), nouns, places, words)

    def bearers(self, label: str) -> list[EntityCandidate]:
        return [one for one in self._knowledge.catalogue.named(label) if one.store.path == self._cache]


def likeness(ours: Portrait, theirs: Portrait) -> float:
    one, other = unit(meanings().of([ours.words, theirs.words]))
    return float(one @ other)


def disagreement(ours: Portrait, theirs: Portrait) -> str | None:
    """Only what both of them state is compared."""
    is_firm_or_its_product = {ours.kind, theirs.kind} <= {types.ORGANIZATION, types.PRODUCT, types.WORK}
    if not (kinds_fit(ours.kind, theirs.kind) or is_firm_or_its_product):
        return "type"
    if ours.genders and theirs.genders and ours.genders.isdisjoint(theirs.genders):
        return "gender"
    if lie_apart(*(frozenset(p for p in one.places if p.is_country) for one in (ours, theirs))):
        return "country"
    if theirs.words and ours.nouns.isdisjoint(theirs.nouns) and likeness(ours, theirs) < ALIKE:
        return "description"
    return None


def confirms(ours: Portrait, theirs: Portrait) -> bool:
    """A shared name is not enough: the item must also say that it is the same sort of thing."""
    if disagreement(ours, theirs) or not theirs.words:
        return False
    shares_a_noun, cosine = not ours.nouns.isdisjoint(theirs.nouns), likeness(ours, theirs)
    years = [{word for word in fold(one.words).split() if word.isdecimal()} for one in (ours, theirs)]
    if ours.kind == types.WORK and all(years) and years[0].isdisjoint(years[1]):
        return False  # a remake
    if ours.kind == types.WORK and ours.record.label.lower() != theirs.record.label.lower():
        return False  # an article makes another title
    if ours.kind == types.PERSON:
        is_same_name = set(fold(ours.record.label).split()) <= set(fold(theirs.record.label).split())
        return (shares_a_noun and is_same_name) or cosine >= VERY_ALIKE
    if ours.kind == types.ORGANIZATION and theirs.kind != ours.kind and not shares_a_noun:
        return False  # a firm's product
    if ours.kind == types.PRODUCT and ("series" in ours.words) != ("series" in theirs.words):
        return False  # the first game of a series
    if fold(ours.record.label) != fold(theirs.record.label):
        return ours.kind == types.ORGANIZATION and shares_a_noun and cosine >= VERY_ALIKE
    if not kinds_fit(ours.kind, theirs.kind):
        return shares_a_noun and cosine >= VERY_ALIKE
    return (shares_a_noun and cosine >= ALIKE) or cosine >= VERY_ALIKE


def check(own: list[Record], judge: Judge) -> None:
    """A row is paired by its name alone, so a namesake counts against the table."""
    pairs = []
    for record in own:
        named = [one.record for one in judge.bearers(record.label) if one.record.label == record.label]
        if len(named) == 1 and (theirs := judge.portrait(named[0])).words:
            pairs.append((judge.portrait(record), theirs))
    agreeing = 0
    for ours, theirs in random.Random(0).sample(pairs, SAMPLE):
        if about := disagreement(ours, theirs):
            print(f"{about}: {ours.record.label}: {ours.words} | {theirs.record.id}: {theirs.words}")
        agreeing += not about
    print(f"{len(pairs):,} of {len(own):,} rows can be paired. Of {SAMPLE} of those, {agreeing} agree.")


def write_ids(own: list[Record], judge: Judge) -> None:
    path = TABLES / "well_known.tsv"
    headings, *rows = (line.split("\t") for line in path.read_text("utf-8").splitlines())
    taken = {row[0] for row in rows}
    for row, record in zip(rows, own, strict=True):
        ours = judge.portrait(record)
        bearers = [] if row[0] else judge.bearers(record.label)
        items = [one for one in bearers if confirms(ours, judge.portrait(one.record))]
        items = [one for one in items if one.how == facts.LABEL] or items
        if len(items) == 1 and (item := items[0].record.id.removeprefix("wikidata:")) not in taken:
            row[0] = item
            taken.add(item)
    path.write_text("".join("\t".join(row) + "\n" for row in (headings, *rows)), "utf-8")
    print(f"{sum(bool(row[0]) for row in rows):,} rows have an id.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cache", type=Path, help="a cache built from a part of Wikidata")
    parser.add_argument("--write", action="store_true", help="fill in the ids that the cache confirms")
    arguments = parser.parse_args()
    own, judge = [r for r in lists.well_known() if r.source == "well-known"], Judge(arguments.cache)
    check(own, judge)
    if arguments.write:
        write_ids(own, judge)


if __name__ == "__main__":
    main()
