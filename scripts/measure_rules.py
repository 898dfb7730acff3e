r"""Measure the precision of every rule, and rewrite the table that gives links their confidence.

    python scripts/measure_rules.py ontogum/train.jsonl --full native/*.full.conllu \
        --stories litbank/train.jsonl

A link is right if the gold mentions with the same two heads are in one chain. Corpora in the OntoNotes
scheme cannot judge appositives and predicates, so those are measured on the corpora after --full.
"""

from __future__ import annotations

import argparse
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from kbcoref.clusters import confidence
from kbcoref.clusters.clustering import STORY
from kbcoref.clusters.scheme import HIDDEN_RULES
from kbcoref.evaluation.key import Key, Tally, key_chains, links
from kbcoref.formats import read_corpus
from kbcoref.options import DEFAULT_PRONOUNS, PRONOUN_ALGORITHMS, SIEVE_NAMES, make_options
from kbcoref.parsing.tree import Parse
from kbcoref.pipeline import Pipeline
from kbcoref.speakers.choosing import ADDRESSEE, SPEAKER, STRANGER

TABLE = Path(confidence.__file__).with_name(confidence.TABLE_NAME)
# No corpus to hand marks roles, relative pronouns or demonyms.
MARKED_IN_FULL = ("appositive", "predicate")
# A rule starts with this many imagined links at its sieve's precision, so that 2 right of 2 is not certainty.
PRIOR_LINKS = 5

Judged = tuple[str, str, Tally]
Parsed = tuple[Parse, Key]


def parsed(paths: list[Path], pipeline: Pipeline) -> list[Parsed]:
    documents = (document for path in paths for document in read_corpus(path))
    return [
        (parse := pipeline.parse(one), Key(key_chains(one, singletons=False), parse)) for one in documents
    ]


def judged_links(documents: list[Parsed], pipeline: Pipeline) -> Iterator[Judged]:
    for parse, key in documents:
        for mention, antecedent in links(pipeline.resolve("", parse)):
            if link := mention.link:
                yield link.sieve, link.rule, key.judge(mention, antecedent)


def measure(
    corpora: list[Path], full: list[Path], stories: list[Path], pronouns: Iterable[str]
) -> Iterator[Judged]:
    """The other pronoun algorithms add only their own rules."""
    pipeline = Pipeline(make_options(engine="sieves"))
    documents, seen = parsed(corpora, pipeline), set()
    for sieve, rule, tally in judged_links(documents, pipeline):
        if rule not in HIDDEN_RULES and sieve != STORY:
            seen.add((sieve, rule))
            yield sieve, rule, tally
    for algorithm in pronouns:
        for sieve, rule, tally in judged_links(documents, pipeline.varied(pronouns=algorithm)):
            if sieve == "pronouns" and (sieve, rule) not in seen:
                yield sieve, rule, tally
    for sieve, rule, tally in judged_links(parsed(full, pipeline), pipeline.varied(scheme="full")):
        if rule in MARKED_IN_FULL:
            yield sieve, rule, tally
    for sieve, rule, tally in judged_links(parsed(stories, pipeline), pipeline):
        if sieve == STORY and rule not in (SPEAKER, ADDRESSEE, STRANGER):
            yield sieve, rule, tally


def make_table(judged: Iterable[Judged]) -> dict[str, Any]:
    tallies: dict[str, dict[str, Tally]] = defaultdict(lambda: defaultdict(Tally))
    for sieve, rule, tally in judged:
        tallies[sieve][rule] += tally
    sieves = {}
    for sieve in filter(tallies.__contains__, (*SIEVE_NAMES, STORY)):
        whole = _row(sum(tallies[sieve].values(), Tally()), confidence.UNMEASURED)
        rules = {rule: _row(tally, whole["precision"]) for rule, tally in sorted(tallies[sieve].items())}
        sieves[sieve] = {**whole, "rules": rules}
    return {"format": confidence.FORMAT, "sieves": sieves}


def _row(tally: Tally, prior: float) -> dict[str, float]:
    smoothed = (tally.right_by_head + PRIOR_LINKS * prior) / (tally.links + PRIOR_LINKS)
    return {"links": tally.links, "right": tally.right_by_head, "precision": round(smoothed, 2)}


def as_text(table: dict[str, Any]) -> str:
    """JSON with one rule a line."""
    return (
        re.sub(r"\{[^{}]*\}", lambda row: json.dumps(json.loads(row[0])), json.dumps(table, indent=2)) + "\n"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpora", nargs="+", type=Path, help="training corpora in the OntoNotes scheme")
    parser.add_argument("--full", nargs="*", type=Path, default=[], help="corpora in the full scheme")
    parser.add_argument("--stories", nargs="*", type=Path, default=[], help="fiction, for the cast's rules")
    parser.add_argument("-o", "--output", type=Path, default=TABLE, help="default: the package's own table")
    arguments = parser.parse_args()
    others = [name for name in PRONOUN_ALGORITHMS if name != DEFAULT_PRONOUNS]
    table = make_table(measure(arguments.corpora, arguments.full, arguments.stories, others))
    arguments.output.write_text(as_text(table), encoding="utf-8")


if __name__ == "__main__":
    main()
