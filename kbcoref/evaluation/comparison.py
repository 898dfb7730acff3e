"""What does knowledge add? Resolve each document with it, without it, and without each part of it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from kbcoref.evaluation.assessment import Trial
from kbcoref.evaluation.bootstrap import HEADLINE, RESAMPLES, Gain, gains
from kbcoref.evaluation.changes import MENDED, changed_answer, changed_links
from kbcoref.evaluation.examples import Example
from kbcoref.evaluation.metrics import CONLL_METRICS, Score, Scores
from kbcoref.evaluation.unshared import KINDS, score_unshared
from kbcoref.inputs import InputDocument
from kbcoref.loading import load_pipeline
from kbcoref.options import KNOWLEDGE_SOURCES, KNOWLEDGE_USES, Options
from kbcoref.pipeline import Pipeline

SOURCE, USE, BASELINE = "source", "use", "baseline"
USER_CACHE = (BASELINE, "your cache")
# Fairer than no knowledge at all, since most resolvers know that a waitress is a woman.
NAMED_THINGS = (BASELINE, "named things")

# What an arm leaves out: its group and its name, as in ("source", "wordnet").
Part = tuple[str, str]


@dataclass(frozen=True, slots=True)
class Outcome:
    """One document's scores in every arm."""

    informed: Scores
    plain: Scores
    lacking: dict[Part, Scores]
    changes: list[Example]
    # With knowledge and without. GAP's rows have none.
    unshared: tuple[Scores, Scores] | None


class Comparer:
    """Parses a document once, and resolves it in every arm. Each worker makes its own."""

    def __init__(self, options: Options, *, gold_mentions: bool = False) -> None:
        self.pipeline = load_pipeline(options)
        self._gold_mentions = gold_mentions
        self._plain = self.pipeline.varied(knowledge=False)
        self._arms = {part: self.pipeline.varied(**changes) for part, changes in _arms(self.pipeline).items()}

    def __call__(self, document: InputDocument) -> Outcome:
        parse = self.pipeline.parse(document)
        trial = Trial(document, parse, self.pipeline.options.singletons, self._gold_mentions)
        informed, plain = trial.resolve(self.pipeline), trial.resolve(self._plain)
        lacking = {part: trial.score(trial.resolve(arm), CONLL_METRICS) for part, arm in self._arms.items()}
        if document.question is None:
            changes = changed_links(trial.key, informed, plain)
            unshared = score_unshared(trial.key, informed), score_unshared(trial.key, plain)
        else:
            changes, unshared = changed_answer(document.question, informed, plain), None
        return Outcome(trial.score(informed), trial.score(plain), lacking, list(changes), unshared)


def _arms(pipeline: Pipeline) -> dict[Part, dict[str, Any]]:
    held = pipeline.knowledge.sources()
    arms: dict[Part, dict[str, Any]] = {NAMED_THINGS: {"common_nouns_only": True}}
    for source in KNOWLEDGE_SOURCES:
        if source in held:
            arms[SOURCE, source] = {"without_sources": frozenset({source})}
    if "lexicon" in held:
        arms[SOURCE, "lexicon"]["lexicon"] = None
    for use in KNOWLEDGE_USES:
        arms[USE, use] = {"without_uses": frozenset({use})}
    if pipeline.knowledge.has_user_cache:
        arms[USER_CACHE] = {"starter_only": True}
    return arms


@dataclass(frozen=True, slots=True)
class Contribution:
    """What is lost when one part of the knowledge is left out and the rest stays."""

    name: str
    without: Scores
    gain: Gain

    def as_json(self) -> dict[str, Any]:
        return {**_gain_json(self.gain), "without": self.without.as_json()}


@dataclass(frozen=True, slots=True)
class Unshared:
    """The scores on one kind of anaphor that shares no word with its antecedent."""

    kind: str
    anaphors: int
    informed: Score
    plain: Score
    gain: Gain

    @property
    def label(self) -> str:
        return KINDS[self.kind]

    def as_json(self) -> dict[str, Any]:
        arms = {"with": self.informed._asdict(), "without": self.plain._asdict()}
        return {"anaphors": self.anaphors, **arms, **_gain_json(self.gain)}


@dataclass(frozen=True, slots=True)
class Comparison:
    documents: int
    seed: int
    informed: Scores
    plain: Scores
    gain: Gain
    gain_by_metric: dict[str, Gain]
    by_source: list[Contribution]
    by_use: list[Contribution]
    named_things: Contribution
    user_cache: Contribution | None
    mended: list[Example]
    broken: list[Example]
    unshared: list[Unshared]

    @property
    def empty_sources(self) -> list[str]:
        measured = {part.name for part in self.by_source}
        return [source for source in KNOWLEDGE_SOURCES if source not in measured]

    def as_json(self) -> dict[str, Any]:
        return {
            "with": self.informed.as_json(),
            "without": self.plain.as_json(),
            **_gain_json(self.gain),
            "documents": self.documents,
            "bootstrap": {"resamples": RESAMPLES, "seed": self.seed},
            "by_metric": {name: _gain_json(gain) for name, gain in self.gain_by_metric.items()},
            "by_source": {part.name: part.as_json() for part in self.by_source},
            "empty_sources": self.empty_sources,
            "by_use": {part.name: part.as_json() for part in self.by_use},
            "over_common_nouns": self.named_things.as_json(),
            "over_starter": self.user_cache.as_json() if self.user_cache else None,
            "no_shared_word": {part.kind: part.as_json() for part in self.unshared},
            "mended": _changes_json(self.mended),
            "broken": _changes_json(self.broken),
        }


def summarise(outcomes: Iterable[Outcome], seed: int = 0) -> Comparison:
    """Pool the outcomes of one document or more."""
    listed = list(outcomes)
    informed, plain = [outcome.informed for outcome in listed], [outcome.plain for outcome in listed]
    parts = {}
    for part in listed[0].lacking:
        lacking = [outcome.lacking[part] for outcome in listed]
        parts[part] = Contribution(part[1], sum(lacking, Scores()), gains(informed, lacking, seed)[HEADLINE])
    by_metric = gains(informed, plain, seed)
    changes = [change for outcome in listed for change in outcome.changes]
    return Comparison(
        documents=len(listed),
        seed=seed,
        informed=sum(informed, Scores()),
        plain=sum(plain, Scores()),
        gain=by_metric.pop(HEADLINE),
        gain_by_metric=by_metric,
        by_source=[found for (group, _), found in parts.items() if group == SOURCE],
        by_use=[found for (group, _), found in parts.items() if group == USE],
        named_things=parts[NAMED_THINGS],
        user_cache=parts.get(USER_CACHE),
        mended=[change for change in changes if change.kind in MENDED],
        broken=[change for change in changes if change.kind not in MENDED],
        unshared=_unshared([outcome.unshared for outcome in listed if outcome.unshared], seed),
    )


def _unshared(pairs: list[tuple[Scores, Scores]], seed: int) -> list[Unshared]:
    if not pairs:
        return []
    informed, plain = zip(*pairs, strict=True)
    after, before = sum(informed, Scores()), sum(plain, Scores())
    return [
        Unshared(kind, int(after.counts[kind].recall_denominator), after[kind], before[kind], gain)
        for kind, gain in gains(informed, plain, seed, headline=False).items()
    ]


def _gain_json(gain: Gain) -> dict[str, Any]:
    return {"gain": gain.value, "interval": [gain.low, gain.high]}


def _changes_json(changes: list[Example]) -> dict[str, Any]:
    return {
        "count": len(changes),
        "kinds": dict(Counter(change.kind for change in changes).most_common()),
        "links": [change.as_json() for change in changes],
    }
