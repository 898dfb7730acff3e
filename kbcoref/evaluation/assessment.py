"""Resolve labelled documents and hold the results against their labels."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from kbcoref.document import Document, Span
from kbcoref.evaluation.entity_links import LinkScores, score_links
from kbcoref.evaluation.examples import Example
from kbcoref.evaluation.gap import score_answers
from kbcoref.evaluation.key import Key, Tally, key_chains, links, response_chains
from kbcoref.evaluation.metrics import ALL_METRICS, CONLL_METRICS, Scores, ratio, score_document
from kbcoref.evaluation.mistakes import MistakeKind, by_kind, find_gap_mistakes, find_mistakes
from kbcoref.evaluation.pronoun_accuracy import PronounAccuracy, pronoun_accuracy
from kbcoref.formats.gap_answers import gap_answers, pronoun_mention
from kbcoref.inputs import GapQuestion, InputDocument
from kbcoref.loading import load_pipeline
from kbcoref.options import Options
from kbcoref.parsing.tree import Parse
from kbcoref.pipeline import Pipeline
from kbcoref.sieves.table import SIEVES

_SIEVE_TABLE_METRICS = (*CONLL_METRICS, "pairwise")


@dataclass
class Trial:
    """A labelled document, parsed once, to be resolved under any number of settings."""

    document: InputDocument
    parse: Parse
    singletons: bool
    gold_mentions: bool = False

    @cached_property
    def key(self) -> Key:
        return Key(key_chains(self.document, self.singletons), self.parse)

    @cached_property
    def given_mentions(self) -> list[Span] | None:
        if not self.gold_mentions:
            return None
        if question := self.document.question:
            return sorted({question.pronoun, question.a, question.b})
        return sorted(self.key.chain_of)

    def resolve(self, pipeline: Pipeline) -> Document:
        return pipeline.resolve(self.document.id, self.parse, self.given_mentions)

    def score(self, result: Document, metrics: Iterable[str] = ALL_METRICS) -> Scores:
        if question := self.document.question:
            return score_answers(self.document, gap_answers(question, result))
        return score_document(self.key.chains, response_chains(result, self.singletons), metrics)


@dataclass
class Assessment:
    """What was found in one document, or in many."""

    documents: int = 0
    scores: Scores = field(default_factory=Scores)
    pronouns: PronounAccuracy = field(default_factory=PronounAccuracy)
    linking: LinkScores | None = None
    # By sieve and rule.
    rules: dict[tuple[str, str], Tally] = field(default_factory=dict)
    # The scores with each sieve and all before it.
    cumulative: dict[str, Scores] = field(default_factory=dict)
    mistakes: list[Example] = field(default_factory=list)

    def add(self, other: Assessment) -> None:
        self.documents += other.documents
        self.scores += other.scores
        self.pronouns += other.pronouns
        if other.linking:
            self.linking = (self.linking or LinkScores()) + other.linking
        for rule, tally in other.rules.items():
            self.count(*rule, tally)
        for sieve, scores in other.cumulative.items():
            self.cumulative[sieve] = self.cumulative.get(sieve, Scores()) + scores
        self.mistakes += other.mistakes

    def count(self, sieve: str, rule: str, tally: Tally) -> None:
        self.rules[sieve, rule] = self.rules.get((sieve, rule), Tally()) + tally

    def as_json(self, examples: int | None = None) -> dict[str, Any]:
        """With the mistakes, if a number of examples is given."""
        data = {**self.scores.as_json(), "documents": self.documents}
        if self.scores.conll is not None:
            data["pronouns"] = self.pronouns.as_json()
        if self.linking:
            data["linking"] = self.linking.as_json()
        if self.cumulative:
            data["by_sieve"] = [self._sieve_json(sieve) for sieve in self.cumulative]
        if examples is not None:
            data["errors"] = [kind.as_json(examples) for kind in self.mistake_kinds()]
        return data

    def mistake_kinds(self) -> list[MistakeKind]:
        return by_kind(self.mistakes)

    def _sieve_json(self, sieve: str) -> dict[str, Any]:
        rules = {rule: tally for (owner, rule), tally in self.rules.items() if owner == sieve}
        order = sorted(rules, key=lambda rule: (-rules[rule].links, rule))
        return {
            "sieve": sieve,
            **self.cumulative[sieve].as_json(),
            **_tally_json(sum(rules.values(), Tally())),
            "rules": [{"rule": rule, **_tally_json(rules[rule])} for rule in order],
        }


def _tally_json(tally: Tally) -> dict[str, Any]:
    return {
        "links": tally.links,
        "correct": tally.right,
        "precision": ratio(tally.right, tally.links),
        "precision_by_head": ratio(tally.right_by_head, tally.links),
    }


class Assessor:
    """Assesses one document at a time. Each worker makes its own."""

    def __init__(
        self, options: Options, *, by_sieve: bool = False, gold_mentions: bool = False, errors: bool = False
    ) -> None:
        self.pipeline = load_pipeline(options)
        self._gold_mentions = gold_mentions
        self._errors = errors
        sieves = tuple(name for name in SIEVES if name in options.sieves) if by_sieve else ()
        self._stages = {name: self.pipeline.varied(sieves=sieves[: n + 1]) for n, name in enumerate(sieves)}

    @cached_property
    def _with_singletons(self) -> Pipeline:
        """A name that is used once has an id too."""
        return self.pipeline.varied(singletons=True)

    def __call__(self, document: InputDocument) -> Assessment:
        parse = self.pipeline.parse(document)
        linking = None
        if document.gold_links is not None:
            linking = score_links(document, self._with_singletons.resolve(document.id, parse))
            if document.gold is None:
                return Assessment(1, linking=linking)
        trial = Trial(document, parse, self.pipeline.options.singletons, self._gold_mentions)
        result = trial.resolve(self.pipeline)
        found = Assessment(1, trial.score(result), linking=linking)
        for sieve, stage in self._stages.items():
            found.cumulative[sieve] = trial.score(trial.resolve(stage), _SIEVE_TABLE_METRICS)
        if document.question is None:
            self._examine_chains(found, trial, result)
        else:
            self._examine_answer(found, document.question, result)
        return found

    def _examine_chains(self, found: Assessment, trial: Trial, result: Document) -> None:
        found.pronouns = pronoun_accuracy(trial.key, result)
        for mention, antecedent in links(result):
            if link := mention.link:
                found.count(link.sieve, link.rule, trial.key.judge(mention, antecedent))
        if self._errors:
            candidates = self.pipeline.prepare(trial.parse, trial.given_mentions).mentions
            found.mistakes = find_mistakes(trial.key, result, candidates)

    def _examine_answer(self, found: Assessment, question: GapQuestion, result: Document) -> None:
        """GAP labels one link in each row, so no other can be judged."""
        mention = pronoun_mention(question, result)
        if mention is not None and mention.link is not None:
            right = int(gap_answers(question, result) == question.answers)
            found.count(mention.link.sieve, mention.link.rule, Tally(1, right, right))
        if self._errors:
            found.mistakes = find_gap_mistakes(question, result)
