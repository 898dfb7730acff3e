"""How well a description fits a name, before or after it: by type, place and field, and beside its rivals."""

from __future__ import annotations

from collections import Counter
from functools import cache

import numpy as np

from kbcoref.clusters.describing import Description
from kbcoref.english import entity_types as types
from kbcoref.knowledge.nouns import kinds_fit
from kbcoref.linking.modifiers import Modifiers, read_modifiers
from kbcoref.ranker.columns import Columns, Layout
from kbcoref.ranker.facts import Facts

_NONE = "not compared"
DESCRIPTION_COLUMNS: Layout = {
    "description's noun": (_NONE, "stated", "known", "sideline", "hypernym", "assumed", "other", "no nouns"),
    "description's type": (_NONE, "same", "possible", "agent of a firm", "different", "unknown"),
    "description's place": (_NONE, "same", "different", "unknown"),
    "description's field": (_NONE, "same", "unknown"),
    "nearer fitting names": (_NONE, "none", "one", "more"),
    "uses among fitting names": (_NONE, "alone", "most", "as many", "fewer"),
    "name after description": (_NONE, "fitting", "other"),
}
_FITTING = 5
_LIKELY_SENSE = 0.15


def describe_fits(f: Facts, i: np.ndarray, j: np.ndarray) -> Columns:
    """A member of a name's chain stands for the name, if it is a name or a noun itself."""
    named = {int(f.cluster[n]): known for n, known in enumerate(f.descriptions) if known.is_name}
    has_name = np.isin(f.cluster, list(named)) & ~f.is_pronoun & f.is_mention
    backwards = f.is_description[i] & has_name[j]
    forwards = f.is_description[j] & f.is_name[i] & has_name[i]
    rows = np.flatnonzero(backwards | forwards)
    nouns, names = np.where(backwards, i, j)[rows], np.where(backwards, j, i)[rows]

    @cache
    def modifiers(noun: int) -> Modifiers:
        return read_modifiers(f.context.parse, f.mentions[noun].head, f.context.knowledge)

    @cache
    def fit(noun: int, cluster: int) -> tuple[int, int, int, int]:
        known, lemma, said = named[cluster], f.lemmas[noun].lower(), modifiers(noun)
        place = {True: 1, False: 2, None: 3}[known.is_from(said)] if said.places else 0
        field = 1 + (said.topics.isdisjoint(known.topics) and said.topics.isdisjoint(known.nouns))
        return _noun_fit(lemma, known), _type_fit(f, lemma, cluster - 1), place, field if said.topics else 0

    table = np.zeros((len(DESCRIPTION_COLUMNS), len(i)), np.uint8)
    pairs = list(zip(nouns.tolist(), f.cluster[names].tolist(), strict=True))
    table[:4, rows] = np.array([fit(*pair) for pair in pairs], np.uint8).reshape(-1, 4).T
    fits = (table[0] != 0) & (table[0] <= _FITTING) & (table[2] != 2)
    ranked = np.flatnonzero(fits & backwards)
    table[4:6, ranked] = _standings(f, i[ranked], j[ranked])
    table[6] = forwards * (2 - fits)
    yield from zip(DESCRIPTION_COLUMNS, table, strict=True)


def _noun_fit(noun: str, known: Description) -> int:
    fit = known.nouns.get(noun)
    if fit is None:
        return 6 if known.nouns else 7
    if fit.claim.source == "parser":
        return 5
    return 3 if fit.claim.is_sideline else 4 if fit.steps else 1 if fit.claim.source == "text" else 2


def _type_fit(f: Facts, noun: str, member: int) -> int:
    nouns, kinds = f.context.knowledge.nouns, f.clusters[member].attributes.entity_type
    if kinds is None or not nouns.senses(noun):
        return 5
    kind, likeliest = min(kinds.values), nouns.kind(noun)
    if likeliest == kind:
        return 1
    if (likeliest and kinds_fit(kind, likeliest)) or nouns.share(noun, kind) >= _LIKELY_SENSE:
        return 2
    # Firms are called by nouns for people: the lender, the retailer.
    return 3 if (likeliest, kind) == (types.PERSON, types.ORGANIZATION) and noun.endswith(("er", "or")) else 4


def _standings(f: Facts, i: np.ndarray, j: np.ndarray) -> np.ndarray:
    """For pairs that fit: how the name's chain stands among the others that fit, by nearness and by use."""
    uses: Counter[int] = Counter()
    standings = np.zeros((2, len(i)), np.uint8)
    clusters, counted = f.cluster.tolist(), 0
    for rows in np.split(np.arange(len(i)), np.flatnonzero(np.diff(i)) + 1) if len(i) else ():
        uses.update(clusters[counted : i[rows[0]]])
        counted = i[rows[0]]
        chains = f.cluster[j[rows]].tolist()
        rivals = list(dict.fromkeys(chains))
        for row, chain in zip(rows, chains, strict=True):
            most = max((uses[other] for other in rivals if other != chain), default=0)
            by_use = 1 if not most else 2 if uses[chain] > most else 3 if uses[chain] == most else 4
            standings[:, row] = 1 + min(rivals.index(chain), 2), by_use
    return standings
