"""What the network is told of each mention on its own."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import product

import numpy as np

from kbcoref.clusters.attributes import Pool
from kbcoref.clusters.verdicts import FAMILIES, GROUNDS
from kbcoref.english import entity_types
from kbcoref.english.attributes import (
    ANIMATE,
    FEMALE,
    INANIMATE,
    LEXICON,
    MALE,
    NEUTER,
    NONBINARY,
    PLURAL,
    SINGULAR,
    AttributeValue,
)
from kbcoref.english.pronouns import DEMONSTRATIVE, PERSONAL, POSSESSIVE_HER, RELATIVE, Pronoun
from kbcoref.mentions.candidate import DEFINITENESSES, NAME, NOUN, PRONOUN, CandidateMention
from kbcoref.mentions.filters import FILTER_NAMES
from kbcoref.mentions.roles import OWN_SALIENCES, ROLES
from kbcoref.parsing import deps
from kbcoref.ranker.columns import bucketed
from kbcoref.ranker.facts import Facts
from kbcoref.ranker.vocabulary import Fields, Vocabulary

_EITHER_GENDER = {"he": "he or she", "she": "he or she", MALE: "either", FEMALE: "either"}
_COUNTS = (1, 2, 3, 5, 10)
# Repetitions are counted within this many mentions, so that a book looks like the articles of training.
_NEARBY = 400


def describe_mentions(facts: Facts, vocabulary: Vocabulary) -> np.ndarray:
    mentions, context = facts.mentions, facts.context
    linked_by, antecedent_for = [""] * len(mentions), [""] * len(mentions)
    for match, ground in facts.verdicts.links:
        linked_by[match.mention.index] = ground.name
        antecedent_for[match.antecedent.index] = ground.family
    sentence_first = np.array([sentence.first for sentence in context.parse.sentences])[facts.sentence]
    kinds = [mention.kind for mention in mentions]
    columns: dict[str, Iterable[str]] = {
        "form": [_form(mention) for mention in mentions],
        "filter": [f"{mention.excluded} {mention.kind}" for mention in mentions],
        "role": facts.roles,
        "follower": [_follower(mention) for mention in mentions],
        "setting": facts.settings,
        "number": [_attribute(mention.number) for mention in mentions],
        "gender": [_attribute(mention.gender) for mention in mentions],
        "animacy": [_attribute(mention.animacy) for mention in mentions],
        "type": [_attribute(mention.entity_type) for mention in mentions],
        "chain gender": [
            _pool(attributes.gender if attributes else None) for attributes in facts.cluster_attributes
        ],
        "chain type": [
            _pool(attributes.entity_type if attributes else None) for attributes in facts.cluster_attributes
        ],
        "chain kind": [
            attributes.representative.kind if attributes else "" for attributes in facts.cluster_attributes
        ],
        "linked by": linked_by,
        "antecedent for": antecedent_for,
        "known": _strings(facts.entity != 0),
        "salience": _strings(facts.salience),
        "chain salience": _strings(bucketed(_chain_salience(facts), (1, 50, 100, 200, 400))),
        "length": _strings(bucketed(facts.last - facts.first, (1, 2, 3, 5, 8, 15))),
        "place in sentence": _strings(bucketed(facts.first - sentence_first, (1, 3, 8, 20))),
        "place in text": _strings(bucketed(np.arange(len(mentions)), (1, 4, 16, 64))),
        "opens text": _strings(facts.cluster <= 2),
    }
    for name, keys in {"chain": facts.cluster, "head": facts.lemma, "text": facts.text}.items():
        for side, counts in zip(("before", "after"), _repetitions(keys), strict=True):
            buckets = _strings(bucketed(counts, _COUNTS))
            columns[f"{name} {side}"] = map(str.__add__, kinds, buckets)
    return vocabulary.table(columns, MENTION_COLUMNS)


def _strings(values: np.ndarray) -> Iterable[str]:
    return map(str, values.tolist())


def _blind(value: str) -> str:
    """Pairs say whether genders agree. Which gender a mention has must make no difference."""
    return _EITHER_GENDER.get(value, value)


def _pronoun_form(pronoun: Pronoun) -> str:
    return f"{_blind(pronoun.base)} {pronoun.possessive} {pronoun.reflexive}"


def _form(mention: CandidateMention) -> str:
    if mention.pronoun:
        return _pronoun_form(mention.pronoun)
    kind = "coordination" if mention.members else "titled" if mention.title else mention.kind
    return f"{kind} {mention.definiteness} {mention.collective} {mention.person_name is not None}"


def _follower(mention: CandidateMention) -> str:
    """What first modifies the head from the right: "the top of the hill" seldom needs an antecedent."""
    for child in mention.head.children:
        if child.index > mention.head.index and child.dep != deps.PUNCTUATION:
            return "of" if child.lower == "of" else child.dep
    return ""


def _attribute(attribute: AttributeValue | None) -> str:
    return f"{_blind(attribute.value)} {attribute.rank}" if attribute else ""


def _pool(pool: Pool | None) -> str:
    return "" if pool is None else _blind(next(iter(pool.values))) if len(pool.values) == 1 else "mixed"


def _repetitions(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """How many mentions nearby have the same key, before and after."""
    places = keys.astype(np.int64) * (len(keys) + 2 * _NEARBY) + np.arange(len(keys))
    ordered = np.sort(places)
    earliest, own, latest = (np.searchsorted(ordered, places + shift) for shift in (-_NEARBY, 0, _NEARBY))
    return own - earliest, latest - own - 1


def _chain_salience(facts: Facts) -> np.ndarray:
    """What the earlier members of each mention's chain add to its salience, halved by the sentence."""
    latest: dict[int, tuple[int, float]] = {}
    inherited = []
    for cluster, sentence, own in zip(
        facts.cluster.tolist(), facts.sentence.tolist(), facts.salience.tolist(), strict=True
    ):
        then, weight = latest.get(cluster, (sentence, 0.0))
        weight *= 0.5 ** (sentence - then)
        inherited.append(weight)
        latest[cluster] = sentence, weight + own
    return np.array(inherited)


def _combined(*parts: Iterable[object], joiner: str = " ") -> frozenset[str]:
    return frozenset(joiner.join(map(str, values)) for values in product(*parts))


def _ranked(*values: str) -> frozenset[str]:
    return _combined(map(_blind, values), range(LEXICON + 1)) | {""}


def _buckets(count: int) -> frozenset[str]:
    return _combined(range(count))


_KINDS = (NAME, NOUN, PRONOUN)
_BOOLEANS = (False, True)
_GENDERS = (MALE, FEMALE, NONBINARY, NEUTER)
_PRONOUNS = (*PERSONAL.values(), *DEMONSTRATIVE.values(), *RELATIVE.values(), POSSESSIVE_HER)
_NOMINAL_FORMS = _combined((NAME, NOUN, "coordination", "titled"), DEFINITENESSES, _BOOLEANS, _BOOLEANS)

# Every value that each column can have. None is an open class, which the parser supplies.
MENTION_COLUMNS: Fields = {
    "form": _NOMINAL_FORMS | frozenset(map(_pronoun_form, _PRONOUNS)),
    "filter": _combined((None, *FILTER_NAMES), _KINDS),
    "role": frozenset(ROLES),
    "follower": None,
    "setting": frozenset({"", "quoted", "spoken"}),
    "number": _ranked(SINGULAR, PLURAL),
    "gender": _ranked(*_GENDERS),
    "animacy": _ranked(ANIMATE, INANIMATE),
    "type": _ranked(*entity_types.ALL),
    "chain gender": frozenset({"", "mixed", *map(_blind, _GENDERS)}),
    "chain type": frozenset({"", "mixed", *entity_types.ALL}),
    "chain kind": frozenset({"", *_KINDS}),
    "linked by": frozenset({"", *GROUNDS}),
    "antecedent for": frozenset({"", *FAMILIES}),
    "known": _combined(_BOOLEANS),
    "salience": _combined(OWN_SALIENCES),
    "chain salience": _buckets(6),
    "length": _buckets(7),
    "place in sentence": _buckets(5),
    "place in text": _buckets(5),
    "opens text": _combined(_BOOLEANS),
    **dict.fromkeys(
        sorted(_combined(("chain", "head", "text"), ("before", "after"))),
        _combined(_KINDS, range(len(_COUNTS) + 1), joiner=""),
    ),
}
