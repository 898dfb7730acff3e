"""All that is known of each mention once the sieves have run, as columns that pairs can be compared on."""

from __future__ import annotations

from collections.abc import Hashable, Iterable

import numpy as np

from kbcoref.clusters.attributes import Pool
from kbcoref.clusters.binding import subject_of
from kbcoref.clusters.context import Context
from kbcoref.clusters.describing import describe_mentions
from kbcoref.clusters.verdicts import Verdicts
from kbcoref.english.attributes import AttributeValue
from kbcoref.english.short_forms import initials
from kbcoref.mentions.candidate import DEFINITE, DEMONSTRATIVE, NAME, NOUN, PRONOUN, CandidateMention
from kbcoref.mentions.roles import is_verb, nearest_above, own_salience, role_of
from kbcoref.parsing import deps
from kbcoref.parsing.tree import Token
from kbcoref.ranker.columns import numbered

ATTRIBUTES = ("number", "gender", "animacy", "person", "entity_type")

_CONTENT_TAGS = deps.NOUN_TAGS | {"JJ", "JJR", "JJS", "CD", "VBN", "VBG", "FW"}
_MOST_WORDS = 10
_MOST_CLIMBS = 6


class Facts:
    """Arrays have one item for each mention. In those made by `numbered`, 0 is "none"."""

    def __init__(self, context: Context, verdicts: Verdicts) -> None:
        self.context = context
        self.verdicts = verdicts
        self.mentions = mentions = context.candidates
        self.clusters = [context.clusters[mention] for mention in mentions]
        self.cluster = np.array([cluster.first.index + 1 for cluster in self.clusters])
        self.is_mention = np.array([mention.excluded is None for mention in mentions])
        self.is_pronoun = np.array([mention.kind == PRONOUN for mention in mentions])
        self.is_name = np.array([mention.kind == NAME for mention in mentions])
        self._place()
        self._syntax()
        self._wording()
        self._attributes()
        self._voices()
        self._knowledge()

    def _place(self) -> None:
        sentences = self.context.parse.sentences
        self.first, self.head, self.last, self.sentence = np.array(
            [(p.first, p.head.index, p.last, p.head.sentence) for p in self.mentions]
        ).T
        self.paragraph = np.array([sentence.paragraph for sentence in sentences])[self.sentence]

    def _syntax(self) -> None:
        mentions = self.mentions
        self.roles = [role_of(mention) for mention in mentions]
        self.role = numbered(self.roles)
        self.salience = np.array([own_salience(mention) for mention in mentions])
        governors = [mention.head.head or mention.head for mention in mentions]
        self.governor_lemma = numbered([governor.lemma for governor in governors])
        self.governor, self.governed_first, self.governed_last = np.array(
            [(governor.index, governor.left_edge, governor.right_edge) for governor in governors]
        ).T
        verbs = [_verb_above(mention.head) for mention in mentions]
        subjects = {verb: subject_of(verb) for verb in set(verbs) if verb is not None}
        self.verb = _indices(verbs)
        self.verb_lemma = numbered([verb and verb.lemma for verb in verbs])
        self.outer_verb = _indices([verb and _verb_above(verb) for verb in verbs])
        self.subject = _indices([verb and subjects[verb] for verb in verbs])
        cluster_at = dict(zip(self.head.tolist(), self.cluster.tolist(), strict=True))
        owners = [mention.head.child(deps.POSSESSOR) for mention in mentions]
        self.owner = np.array([cluster_at.get(owner.index, 0) if owner else 0 for owner in owners])
        self.is_coordination = np.array([bool(mention.members) for mention in mentions])

    def _wording(self) -> None:
        mentions, tokens = self.mentions, self.context.parse.tokens
        self.lemmas = [p.pronoun.base if p.pronoun else p.head.lemma for p in mentions]
        self.lemma = numbered(self.lemmas)
        self.word = numbered([mention.head.lower for mention in mentions])
        self.text = numbered([mention.text.lower().removesuffix("'s").rstrip("' ") for mention in mentions])
        self.name = numbered([mention.name.lower() for mention in mentions])
        self.name_words = [mention.name.lower().split()[:_MOST_WORDS] for mention in mentions]
        self.title = numbered([mention.title for mention in mentions])
        people = [mention.person_name for mention in mentions]
        self.given_name = numbered([name.given[0] if name and name.given else None for name in people])
        self.surname = numbered([name and name.last for name in people])
        short_forms: dict[Hashable, int] = {}
        self.initials = numbered([_initials(mention) for mention in mentions], short_forms)
        self.acronym = numbered([_acronym(mention) for mention in mentions], short_forms)

        # Sets of words are kept as the bits of one integer. Two words share a bit now and then, harmlessly.
        order: dict[str, int] = {}
        bit = [
            1 << order.setdefault(token.lemma, len(order)) % 63 if token.tag in _CONTENT_TAGS else 0
            for token in tokens
        ]
        bits = np.array([*bit, 0], np.int64)
        is_number = np.array([token.tag == "CD" for token in tokens] + [False])
        before = self.head[:, None] - np.arange(1, _MOST_WORDS)
        before = np.where(before >= self.first[:, None], before, -1)
        after = self.head[:, None] + np.arange(1, _MOST_WORDS)
        after = np.where(after <= self.last[:, None], after, -1)
        self.head_bit = bits[self.head]
        self.bits_before = np.bitwise_or.reduce(bits[before], axis=1)
        self.bits_after = np.bitwise_or.reduce(bits[after], axis=1)
        around = np.hstack([before, after])
        self.number_bits = np.bitwise_or.reduce(bits[around] * is_number[around], axis=1)

    def _attributes(self) -> None:
        """Each value is a bit, and unknown is 0."""
        self.own: dict[str, np.ndarray] = {}
        self.pooled: dict[str, np.ndarray] = {}
        cluster_attributes = [
            cluster.attributes if len(cluster.mentions) > 1 else None for cluster in self.clusters
        ]
        self.cluster_attributes = cluster_attributes
        for name in ATTRIBUTES:
            masks = _Masks()
            own = [masks[getattr(mention, name)] for mention in self.mentions]
            self.own[name] = np.array(own)
            self.pooled[name] = np.array(
                [
                    masks[getattr(p, name)] if p else mask
                    for p, mask in zip(cluster_attributes, own, strict=True)
                ]
            )

    def _voices(self) -> None:
        dialogue = self.context.dialogue
        spoken = [dialogue.utterance(mention) for mention in self.mentions]
        self.speaker = np.array([self.cluster[u.speaker.index] if u and u.speaker else 0 for u in spoken])
        self.is_vocative = np.array([mention in dialogue.vocatives for mention in self.mentions])
        self.stands_for = np.zeros(len(self.mentions), int)
        for voice, names in dialogue.named_by.items():
            self.stands_for[[name.index for name in names]] = voice + 1
        self.voice = np.array([mention.voice + 1 for mention in self.mentions])
        self.utterance = numbered([mention.utterance for mention in self.mentions])
        self.addressee = np.array([u.addressee + 1 if u and u.addressee is not None else 0 for u in spoken])
        self.settings = ["" if u is None else "quoted" if u.quoted else "spoken" for u in spoken]

    def _knowledge(self) -> None:
        self.entity = numbered([cluster.entity and cluster.entity.id for cluster in self.clusters])
        self.descriptions = describe_mentions(self.context)
        # Those that may stand for a name: "the airline".
        self.is_description = np.array([_is_description(mention) for mention in self.mentions])


class _Masks(dict[AttributeValue | Pool | None, int]):
    def __init__(self) -> None:
        super().__init__({None: 0})
        self._bits: dict[str, int] = {}

    def __missing__(self, key: AttributeValue | Pool) -> int:
        values = key.values if isinstance(key, Pool) else [key.value]
        self[key] = mask = sum(1 << self._bits.setdefault(value, len(self._bits)) % 62 for value in values)
        return mask


def _indices(tokens: Iterable[Token | None]) -> np.ndarray:
    return np.array([-1 if token is None else token.index for token in tokens])


def _verb_above(token: Token) -> Token | None:
    return nearest_above(token, is_verb, _MOST_CLIMBS)


def _is_description(mention: CandidateMention) -> bool:
    is_singular_noun = mention.kind == NOUN and mention.head.tag == "NN" and not mention.members
    return is_singular_noun and mention.definiteness in (DEFINITE, DEMONSTRATIVE) and not mention.excluded


def _initials(mention: CandidateMention) -> str:
    if " " not in mention.name:
        return ""
    return initials([word for word in mention.text.split()[:_MOST_WORDS] if word != "The"])


def _acronym(mention: CandidateMention) -> str:
    word = mention.head.text
    return word.replace(".", "") if len(word) > 1 and word.isupper() else ""
