"""The edits that put names in the place of pronouns. Where in doubt, the text is left alone."""

from __future__ import annotations

from collections.abc import Iterator

from kbcoref.clusters.calibration import Calibration
from kbcoref.clusters.context import Context
from kbcoref.clusters.groups import CONFIDENCE, FoundGroup
from kbcoref.clusters.scheme import FoundChain
from kbcoref.document import Edit
from kbcoref.mentions.candidate import DEFINITE, DEMONSTRATIVE, NAME, NOUN, CandidateMention
from kbcoref.mentions.idioms import is_idiomatic_possessive
from kbcoref.parsing import deps
from kbcoref.parsing.tree import Token
from kbcoref.rewriting import grammar
from kbcoref.rewriting.labels import Label, Labeller
from kbcoref.rewriting.naming import Namer, Naming
from kbcoref.rewriting.trust import trusted
from kbcoref.rewriting.wording import noun_extent
from kbcoref.text.markdown import in_prose

_THIRD_PERSON = frozenset({"he", "she", "it", "they"})
_LOOK_AHEAD = 4


class Rewriter:
    def __init__(
        self,
        context: Context,
        namer: Namer,
        chains: list[tuple[FoundChain, Naming]],
        groups: list[FoundGroup],
        calibration: Calibration,
    ) -> None:
        self._parse = context.parse
        self._tokens = context.parse.tokens
        self._options = context.options
        self._namer = namer
        weights, least = calibration.replacements, self._options.min_confidence
        self._parts = [(trusted(chain, naming, weights, least), naming) for chain, naming in chains]
        pronouns = {p.head: (p, naming) for mentions, naming in self._parts for p in mentions if p.pronoun}
        self.labeller = Labeller(context.parse, namer, pronouns)
        self._groups = groups if least <= CONFIDENCE else []

    def edits(self) -> list[Edit]:
        """In the order of the text. None overlaps another."""
        found = [edit for mentions, naming in self._parts for edit in self._chain_edits(mentions, naming)]
        found += self._group_edits()
        kept: list[Edit] = []
        for edit in sorted(found, key=lambda edit: (edit.start, -edit.end)):
            changes = edit.replacement != self._parse.text[edit.start : edit.end]
            if changes and (not kept or kept[-1].end <= edit.start):
                kept.append(edit)
        return in_prose(kept, self._parse.text)

    def _chain_edits(self, mentions: list[CandidateMention], naming: Naming) -> Iterator[Edit]:
        pronouns = [mention for mention in mentions if self._is_replaceable(mention)]
        descriptions = self._options.descriptions and bool(naming.names)
        label = self.labeller.label(naming) if pronouns or descriptions else None
        if label is None or naming.mention is None:
            return
        own = naming.names[0].extent if naming.names else noun_extent(self._parse, naming.mention)
        elsewhere = label if label.voice is None else self.labeller.label(naming, other_voice=True)
        heads = {mention.head for mention in mentions}
        for mention in pronouns:
            fitting = label if mention.voice == label.voice else elsewhere
            if (
                fitting
                and (mention.base == "they" or not fitting.plural or naming.mention.kind == NAME)
                and not own.first <= mention.first <= own.last
                and not _introduces(mention.head, heads)
            ):
                yield from self._pronoun_edits(mention, fitting, heads)
        for mention in mentions if descriptions else ():
            yield from self._description_edits(mention, label, heads)

    def _group_edits(self) -> Iterator[Edit]:
        parts = {mention: part for part in self._parts for mention in part[0]} if self._groups else {}
        for group in self._groups:
            namings = [parts[m][1] if m in parts else self._namer.choose([m]) for m in group.members]
            mentions, naming = parts.get(group.mention, ([group.mention], None))
            label = self.labeller.of_group(namings)
            if label and not (naming and naming.mention and naming.mention is not group.mention):
                for mention in filter(self._is_replaceable, mentions):
                    yield from self._pronoun_edits(mention, label, {one.head for one in mentions})

    def _is_replaceable(self, mention: CandidateMention) -> bool:
        pronoun, word = mention.pronoun, mention.head
        if not pronoun or pronoun.base not in _THIRD_PERSON or pronoun.reflexive:
            return False
        if pronoun.possessive and is_idiomatic_possessive(self._tokens, word):
            return False
        if _is_in_title(self._tokens, word):
            return False
        before = [token.lower for token in self._tokens[max(0, word.index - 3) : word.index]]
        after = [token.lower for token in self._after(word)]
        either = {"he", "she", "his", "her", "him", "hers"}
        if word.lower in either and any(
            len(near) > 1 and near[0] in ("or", "/") and near[1] in either for near in (after, before[::-1])
        ):
            return False
        if word.lower == "them" and after[:1] in (["all"], ["both"]):
            return False
        # A question tag needs its pronoun: "Ann left, didn't she?"
        is_tag = "," in before[:-1] and after[:1] in (["?"], ["not"]) and word.lower == pronoun.base
        return not (is_tag and self._tokens[word.index - 1].tag[0] in "VMR" and "?" in after[:2])

    def _pronoun_edits(self, mention: CandidateMention, label: Label, heads: set[Token]) -> Iterator[Edit]:
        word, after = mention.head, self._after(mention.head)
        written = self._written(word)
        they = mention.pronoun is not None and mention.pronoun.base == "they"
        words = label.text
        if word.lower == "her":
            owns = grammar.is_possessive_her(word, after[0] if after else None, heads)
        else:
            owns = mention.pronoun is not None and mention.pronoun.possessive
        if owns:
            words = self.labeller.possessive(label)
        # One pronoun in capitals is only stressed.
        shouting = all(self._written(other).isupper() for other in after[:2] if other.text.isalpha())
        opens = self._parse.sentences[word.sentence].first == word.index
        if written.isupper() and not (shouting and after and after[0].text[-1].isalpha()):
            written = written.capitalize() if opens else written.lower()
        words = grammar.match_case(words, written)
        if self._parse.text[word.start - 1 : word.start].isalnum():
            words = " " + words
        singular = they and not label.plural
        verb = grammar.full_form(after[0], after[1:]) if after and after[0].start == word.end else None
        if verb:
            verb = grammar.singular_verb(verb) if singular and verb in ("are", "have") else verb
            yield Edit(word.start, after[0].end, f"{words} {verb.upper() if written.isupper() else verb}")
        else:
            yield Edit(word.start, word.end, words)
        if singular and word.lower == "they":
            for finite in grammar.agreeing_verbs(word):
                yield Edit(finite.start, finite.end, grammar.singular_verb(self._written(finite)))

    def _description_edits(
        self, mention: CandidateMention, label: Label, heads: set[Token]
    ) -> Iterator[Edit]:
        head = mention.head
        if mention.kind != NOUN or mention.members or mention.definiteness not in (DEFINITE, DEMONSTRATIVE):
            return
        explains = head.dep == deps.APPOSITIVE or head.child(deps.APPOSITIVE) or head.head in heads
        if (
            explains
            or label.text == self._written(head)
            or not self._namer.is_referring(mention)
            or _introduces(head, heads)
        ):
            return
        first, last = noun_extent(self._parse, mention)
        following = self._tokens[last + 1] if last + 1 < len(self._tokens) else None
        words = label.text
        if following and following.tag == "POS":
            words, last = self.labeller.possessive(label), last + 1
        elif following and last < mention.last and following.text != ",":
            return
        opening = self._tokens[first]
        yield Edit(opening.start, self._tokens[last].end, grammar.match_case(words, self._written(opening)))

    def _after(self, word: Token) -> list[Token]:
        return self._tokens[word.index + 1 : word.index + 1 + _LOOK_AHEAD]

    def _written(self, word: Token) -> str:
        return self._parse.text[word.start : word.end]


def _is_in_title(tokens: list[Token], word: Token) -> bool:
    """The "It" of "Let It Be"."""
    before = tokens[word.index - 1]
    return (
        word.text.istitle() and before.sentence == word.sentence and word.index > 0 and before.text.istitle()
    )


def _introduces(word: Token, chain: set[Token]) -> bool:
    """With the name in them twice, "She is Ann" and "Her name is Ann" would say nothing."""
    subject = word.head if word.dep == deps.POSSESSOR and word.head and word.head.lower == "name" else word
    verb = subject.head
    if subject.dep not in deps.SUBJECTS or verb is None:
        return False
    predicate = verb.child(deps.PREDICATE_NOUN, deps.OBJECT_PREDICATE)
    if predicate is None or predicate.tag not in deps.PROPER_TAGS:
        return False
    return subject is not word or predicate in chain
