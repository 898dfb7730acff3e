"""What speaks for and against each candidate of a pronoun. `weights.py` says how loudly.

A factor that is listed twice counts twice.
"""

from __future__ import annotations

from kbcoref.clusters.binding import subject_of
from kbcoref.dialogue.utterances import Utterance
from kbcoref.english import entity_types
from kbcoref.mentions import roles
from kbcoref.mentions.candidate import (
    BARE,
    DEMONSTRATIVE,
    INDEFINITE,
    NAME,
    NOUN,
    PRONOUN,
    QUANTIFIED,
    CandidateMention,
)
from kbcoref.parsing import deps
from kbcoref.parsing.tree import Parse, Token

_ROLE_FACTORS = {
    roles.SUBJECT: "subject",
    roles.EXISTENTIAL: "after 'there is'",
    roles.OBJECT: "object",
    roles.INDIRECT_OBJECT: "object",
    roles.PREDICATE: "predicate",
    roles.POSSESSOR: "possessor",
}
_DETERMINER_FACTORS = {BARE: "no determiner", QUANTIFIED: "quantified", DEMONSTRATIVE: "after 'this'"}
_TYPE_FACTORS = {
    entity_types.PERSON: "a person",
    entity_types.TIME: "a time",
}
_SETTING_PREPOSITIONS = frozenset("in at on as during from".split())
_LIGHT_VERBS = frozenset("do make get".split())
_BRACKET_REACH = 8
_MOST_VOCATIVES = 3


def standing(mention: CandidateMention, parse: Parse) -> list[str]:
    """The factors that a mention has whatever the pronoun."""
    factors = [_ROLE_FACTORS.get(roles.role_of(mention)), *_place(mention, parse), *_form(mention)]
    return [factor for factor in factors if factor]


def _place(mention: CandidateMention, parse: Parse) -> list[str]:
    word, above = mention.head, mention.head.head
    if above is None:
        return ["stands alone"]
    earlier = reversed(parse.tokens[max(0, mention.first - _BRACKET_REACH) : mention.first])
    tests = {
        "possessor of a subject": word.dep == deps.POSSESSOR and above.dep in deps.SUBJECTS,
        "inside another phrase": roles.is_embedded(mention),
        "in a set-off adverbial": roles.is_adverbial(mention),
        "names a setting": above.lower in _SETTING_PREPOSITIONS,
        "part of a coordination": roles.is_member(mention),
        "modifies a noun": word.dep in deps.PREMODIFIERS,
        "in brackets": next((token.text for token in earlier if token.text in ("(", ")")), "") == "(",
    }
    return [factor for factor, applies in tests.items() if applies]


def _form(mention: CandidateMention) -> list[str | None]:
    word = mention.head
    factors = [_TYPE_FACTORS.get(mention.entity_type.value) if mention.entity_type else None]
    if mention.kind == NOUN:
        factors.append(_DETERMINER_FACTORS.get(mention.definiteness))
    elif mention.kind == NAME:
        factors.append("a name" if word.child(deps.DETERMINER) is None else None)
        if " " not in mention.name:
            factors.append("a one-word name")
    if word.child(deps.APPOSITIVE, deps.RELATIVE_CLAUSE):
        factors.append("described further")
    return factors


def parts_in_dialogue(
    inside: Utterance | None, spoken: Utterance | None
) -> list[tuple[CandidateMention, str]]:
    """Who a pronoun is unlikely to be `inside` a speech, and who it may be as that speech's "he said"."""
    parts: list[tuple[CandidateMention | None, str]] = []
    if inside is not None:
        present = [inside.speaker, inside.hearer, *inside.vocatives[:_MOST_VOCATIVES]]
        if inside.previous is not None:
            present += [inside.previous.speaker, *inside.previous.vocatives[:_MOST_VOCATIVES]]
        parts += [(mention, "takes part in the conversation") for mention in present]
    if spoken is not None and (answered := spoken.previous) is not None:
        earlier_speaker = answered.previous.speaker if answered.previous else None
        addressed = [earlier_speaker, *answered.vocatives[:_MOST_VOCATIVES]]
        parts += [(mention, "a party to the last two turns") for mention in (answered.speaker, *addressed)]
    return [(mention, factor) for mention, factor in parts if mention is not None]


class Position:
    """Where a pronoun stands, and so how each candidate relates to it."""

    def __init__(self, pronoun: CandidateMention, parse: Parse) -> None:
        self.pronoun = pronoun
        self.parse = parse
        self.role = roles.role_of(pronoun)
        self.is_possessive = pronoun.head.dep == deps.POSSESSOR
        # Of the clauses around it, from the innermost outwards.
        self.subjects = _subjects_above(pronoun.head)

    def is_short_cleft(self, later: list[CandidateMention]) -> bool:
        """As in "Who rang? It was the vicar", where "it" stands for no mention."""
        word, verb = self.pronoun.head, self.pronoun.head.head
        if word.lower != "it" or self.role != roles.SUBJECT or verb is None or verb.lemma != "be":
            return False
        predicate = next(
            (p for p in later if p.head.head is verb and p.head.dep == deps.PREDICATE_NOUN), None
        )
        if predicate is None or predicate.definiteness == INDEFINITE:
            return False
        asked = self.parse.tokens[self.parse.sentences[max(0, word.sentence - 1)].first].lower
        kind = predicate.entity_type
        return asked == "who" or (kind is not None and kind.value == entity_types.PERSON)

    def may_point_ahead_to(self, later: CandidateMention) -> bool:
        """As in "After her speech, Ann left"."""
        word = later.head
        owner_of = word.head if word.dep == deps.POSSESSOR else None
        return later.kind != PRONOUN and (word in self.subjects or owner_of in self.subjects)

    def relation(self, candidate: CandidateMention, role: str) -> list[str]:
        pronoun = self.pronoun
        back = pronoun.sentence - candidate.sentence
        factors = self._across_sentences(candidate, role, back) if back else self._within_sentence(candidate)
        factors += ["distance in words"] * (max(0, pronoun.first - candidate.head.index) // 4).bit_length()
        if role == self.role:
            factors.append("same role")
            mine, theirs = pronoun.head.head, candidate.head.head
            if mine and theirs and mine is not theirs and mine.lemma == theirs.lemma != "be":
                factors.append("same role with the same word")
        if candidate.pronoun and pronoun.pronoun and candidate.pronoun.base == pronoun.pronoun.base:
            factors.append("same pronoun")
        if candidate.voice != pronoun.voice:
            factors.append("another voice" if pronoun.utterance is not None else "inside a quotation")
        return factors

    def _across_sentences(self, candidate: CandidateMention, role: str, back: int) -> list[str]:
        factors = ["sentences back"] * min(back, 4)
        sentences = self.parse.sentences
        if sentences[candidate.sentence].paragraph != sentences[self.pronoun.sentence].paragraph:
            factors.append("earlier paragraph")
        if back == 1 and role == self.role == roles.SUBJECT and not self.subjects:
            verb = roles.slot_of(candidate.head).head
            if verb is not None and verb.head is None:
                factors.append("main subject follows main subject")
        return factors

    def _within_sentence(self, candidate: CandidateMention) -> list[str]:
        pronoun, word = self.pronoun, candidate.head
        factors = ["same sentence"]
        if candidate.index > pronoun.index:
            factors.append("follows the pronoun")
        elif candidate.contains(pronoun):
            factors.append("contains the pronoun")
        if word in self.subjects and not roles.is_member(candidate):
            owns = self.is_possessive and word is self.subjects[0]
            factors.append("subject of the possessive's clause" if owns else "subject of a clause above")
        if self.is_possessive and (owned := pronoun.head.head) is not None:
            after_and = self.parse.tokens[pronoun.first - 1].dep == deps.CONJUNCTION
            is_next = after_and and 0 < pronoun.first - candidate.last <= 2
            if is_next or (owned.dep == deps.CONJUNCT and owned.head is word and not candidate.members):
                factors.append("as in 'Ann and her son'")
        return factors

    def nothing(self) -> list[str]:
        """The factors of leaving the pronoun unresolved."""
        word = self.pronoun.head
        factors = ["threshold"]
        if self.pronoun.utterance is not None:
            factors.append("in speech")
        if self.is_possessive:
            factors.append("a possessive")
        elif self.role == roles.OBJECT and word.head is not None:
            factors.append("as in 'do it'" if word.head.lemma in _LIGHT_VERBS else "an object")
        elif self.role == roles.SUBJECT and word.head is not None and word.head.lemma == "be":
            factors.append("subject of 'be'")
        return factors


def _subjects_above(pronoun: Token) -> list[Token]:
    subjects = []
    word = pronoun
    for _ in range(roles.MAX_CLIMB):
        if word.head is None:
            break
        word = word.head
        subject = subject_of(word) if roles.is_verb(word) else None
        if subject is not None and not subject.left_edge <= pronoun.index <= subject.right_edge:
            subjects.append(subject)
    return subjects
