"""How near in meaning the facts of a name are to a later phrase, and to what its sentence says.

The network sees only cosines, so a fact counts for a thing, and in words, that training never met.
"""

from __future__ import annotations

import numpy as np

from kbcoref.document import Evidence
from kbcoref.english import entity_types
from kbcoref.english.attributes import THIRD
from kbcoref.knowledge.entities import Claim, with_article
from kbcoref.knowledge.meanings import meanings, unit
from kbcoref.mentions.candidate import DEFINITE, DEMONSTRATIVE, NOUN, POSSESSED, CandidateMention
from kbcoref.parsing.tree import Token
from kbcoref.ranker.columns import Columns, Layout, numbered
from kbcoref.ranker.facts import Facts

_NOT_COMPARED = -9.0
_COSINE = (-2, 0.05, 0.12, 0.2, 0.28, 0.36, 0.45, 0.55, 0.7, 0.9)
_LEAD = (-2, -0.3, -0.18, -0.1, -0.04, 0.04, 0.1, 0.18, 0.3)
RELEVANCE_COLUMNS: Layout = {
    "source of facts": ("none", "text", "cache", "lexicon"),
    "facts and noun": _COSINE,
    "facts and phrase": _COSINE,
    "facts and sentence": _COSINE,
    "facts and nearest word": _COSINE,
    # Over the best of the other names that the anaphor might mean.
    "lead by phrase": _LEAD,
    "lead by sentence": _LEAD,
}
HEAD_COLUMNS: Layout = {"meaning of heads": _COSINE}

_CONTENT_TAGS = frozenset("NN NNS JJ JJR JJS VB VBD VBG VBN VBP VBZ".split())
_MOST_FACTS = 6
# In words: the modifiers of a noun, and its sentence on either side.
_PHRASE, _AROUND = 6, 16
_RIVALS = 4
_AT_ONCE = 1024
# Under this, a fact is too far from the text to be given as a reason.
_TELLING = 0.28


class Relevance:
    def __init__(self, facts: Facts) -> None:
        self._facts, self._tokens = facts, facts.context.parse.tokens
        lemmas: dict = {}
        # Row 0 is no word.
        self._row = numbered(
            (token.lemma if token.tag[:1] in "NJV" else "" for token in self._tokens), lemmas
        )
        self._words = meanings().of(["", *lemmas])
        self._directions = unit(self._words)
        self._content_row = self._row * [token.tag in _CONTENT_TAGS for token in self._tokens]
        described = {int(facts.cluster[n]): one for n, one in enumerate(facts.descriptions) if one.facts}
        self._names = list(described.values())
        number_of = {cluster: number for number, cluster in enumerate(described)}
        # For each mention that is no pronoun, the number of the name whose chain it is in, or -1.
        self._name = np.array([number_of.get(cluster, -1) for cluster in facts.cluster.tolist()])
        self._name[facts.is_pronoun] = -1
        self._is_phrase = np.array([_describes(mention) for mention in facts.mentions]) & facts.is_mention
        self._is_third_person = np.array(
            [bool(m.pronoun and m.pronoun.person == THIRD) for m in facts.mentions]
        )
        # [name, fact]. Fact 0 is all of them together.
        self._vectors = np.zeros((len(self._names), 1 + _MOST_FACTS, self._words.shape[1]), np.float32)
        for vectors, name in zip(self._vectors, self._names, strict=True):
            own = unit(meanings().of(claim.noun for claim in name.facts[:_MOST_FACTS]))
            vectors[0], vectors[1 : 1 + len(own)] = unit(own.sum(axis=0)), own

    def columns(self, i: np.ndarray, j: np.ndarray) -> Columns:
        f, name, is_phrase, is_pronoun = self._facts, self._name, self._is_phrase, self._is_third_person
        backwards = (is_phrase | is_pronoun)[i] & (name[j] >= 0)
        rows = np.flatnonzero(backwards | (is_phrase[j] & f.is_name[i] & (name[i] >= 0)))
        asking, names = np.where(backwards, i, j)[rows], name[np.where(backwards, j, i)[rows]]
        distinct, firsts, places = np.unique(
            asking.astype(np.int64) * len(self._names) + names, return_index=True, return_inverse=True
        )
        cosines = np.zeros((4, len(distinct)), np.float32)
        for start in range(0, len(distinct), _AT_ONCE):
            part = firsts[start : start + _AT_ONCE]
            cosines[:, start : start + _AT_ONCE] = self._cosines(asking[part], names[part])
        table = np.full((len(RELEVANCE_COLUMNS), len(i)), _NOT_COMPARED, np.float32)
        table[0] = 0
        table[0, rows] = np.array([_source(one.facts) for one in self._names], int)[names]
        table[1:5, rows] = cosines[:, places]
        table[1:3, rows[~is_phrase[asking]]] = _NOT_COMPARED
        rivals = np.flatnonzero(backwards & self._may_agree(i, j))
        scores = table[1:, rivals]
        table[5, rivals] = _leads(i[rivals], name[j[rivals]], (scores[0] + scores[1]) / 2)
        table[6, rivals] = _leads(i[rivals], name[j[rivals]], (scores[2] + scores[3]) / 2)
        table[5, ~is_phrase[i]] = _NOT_COMPARED
        yield from zip(RELEVANCE_COLUMNS, table, strict=True)
        yield "meaning of heads", self._head_cosines(i, j)

    def evidence(self, mention: CandidateMention, named: CandidateMention) -> Evidence | None:
        """The fact of a name that is nearest to the mention, or to a pronoun's sentence, if one is near."""
        is_pronoun = self._is_third_person[mention.index]
        if (number := self._name[named.index]) < 0 or not (is_pronoun or _describes(mention)):
            return None
        name, index = self._names[number], np.array([mention.index])
        places = (self._around(index) if is_pronoun else self._phrase(index))[0]
        words = places[places > 0] - 1
        cosines = self._directions[self._row[words]] @ self._vectors[number, 1 : 1 + len(name.facts)].T
        if not cosines.size or cosines.max() < _TELLING:
            return None
        word, fact = np.unravel_index(cosines.argmax(), cosines.shape)
        return _statement(name.subject, name.facts[fact], self._tokens[words[word]])

    def _cosines(self, mentions: np.ndarray, names: np.ndarray) -> list[np.ndarray]:
        facts = self._vectors[names]
        phrase = self._rows(self._phrase(mentions), self._row)
        around = self._rows(self._around(mentions), self._content_row)

        def best(vectors: np.ndarray) -> np.ndarray:
            return (facts @ unit(vectors)[:, :, None]).max(axis=(1, 2))

        nearest = (self._directions[around] @ facts[:, 0, :, None]).max(axis=(1, 2))
        whole = np.einsum("ij,ij->i", facts[:, 0], unit(self._words[around].sum(axis=1)))
        return [best(self._words[phrase[:, 0]]), best(self._words[phrase].sum(axis=1)), whole, nearest]

    def _phrase(self, mentions: np.ndarray) -> np.ndarray:
        """For each, the numbers from 1 of its head and of the words before that, padded with 0."""
        words = self._facts.head[mentions, None] - np.arange(_PHRASE)
        return (words + 1) * (words >= self._facts.first[mentions, None])

    def _around(self, mentions: np.ndarray) -> np.ndarray:
        """The same for the content words of its sentence, apart from those."""
        f, sentences = self._facts, self._facts.context.parse.sentences
        bounds = np.array([(sentences[n].first, sentences[n].last) for n in f.sentence[mentions].tolist()])
        steps = np.arange(1, _AROUND + 1)
        words = np.hstack([f.first[mentions, None] - steps, f.head[mentions, None] + steps])
        places = (words + 1) * ((bounds[:, :1] <= words) & (words <= bounds[:, 1:]))
        return places * (self._rows(places, self._content_row) > 0)

    @staticmethod
    def _rows(places: np.ndarray, rows: np.ndarray) -> np.ndarray:
        return rows[places - 1] * (places > 0)

    def _may_agree(self, i: np.ndarray, j: np.ndarray) -> np.ndarray:
        """A description may be of any name: "the lender" sounds like a person."""
        f = self._facts
        clashes = np.zeros(len(i), bool)
        for attribute in ("gender", "animacy"):
            own, other = f.own[attribute][i], f.own[attribute][j]
            clashes |= (own != 0) & (other != 0) & (own & other == 0)
        return ~(clashes & f.is_pronoun[i])

    def _head_cosines(self, i: np.ndarray, j: np.ndarray) -> np.ndarray:
        f = self._facts
        heads = self._row[f.head] * ~f.is_pronoun
        rows = np.flatnonzero((heads[i] != 0) & (heads[j] != 0))
        cosines = np.full(len(i), _NOT_COMPARED, np.float32)
        for part in np.split(rows, range(4 * _AT_ONCE, len(rows), 4 * _AT_ONCE)):
            cosines[part] = np.einsum("ij,ij->i", *(self._directions[heads[side[part]]] for side in (i, j)))
        return cosines


def _describes(mention: CandidateMention) -> bool:
    is_demonym = mention.entity_type is not None and mention.entity_type.value == entity_types.NATIONALITY
    is_noun = (mention.kind == NOUN and not mention.members) or is_demonym
    return is_noun and mention.definiteness in (DEFINITE, DEMONSTRATIVE, POSSESSED)


def _source(facts: tuple[Claim, ...]) -> int:
    return max({"text": 1, "lexicon": 3}.get(claim.source, 2) for claim in facts)


def _leads(anaphors: np.ndarray, names: np.ndarray, scores: np.ndarray) -> list[float]:
    """Rows come by anaphor, the nearest name first. A name with no rival is not compared."""
    rows = list(zip(anaphors.tolist(), names.tolist(), scores.tolist(), strict=True))
    nearest: dict[int, dict[int, float]] = {}
    for anaphor, name, score in rows:
        if len(rivals := nearest.setdefault(anaphor, {})) < _RIVALS:
            rivals[name] = score
    others = (
        [best for rival, best in nearest[anaphor].items() if rival != name] for anaphor, name, _ in rows
    )
    return [row[2] - max(best) if best else _NOT_COMPARED for row, best in zip(rows, others, strict=True)]


def _statement(subject: str, claim: Claim, word: Token) -> Evidence:
    fact = f"{subject} is {with_article(claim.noun)}"
    return Evidence(claim.source, fact if word.lower in claim.noun else f'{fact}, which fits "{word.text}"')
