"""The words that replace a pronoun: its chain's name, made definite and free of other pronouns."""

from __future__ import annotations

import re
from typing import NamedTuple

from kbcoref.english.attributes import THIRD
from kbcoref.mentions.candidate import BARE, INDEFINITE, NAME, PRONOUN, QUANTIFIED, CandidateMention
from kbcoref.parsing import deps
from kbcoref.parsing.tree import Parse, Token
from kbcoref.rewriting import grammar
from kbcoref.rewriting.naming import Namer, Naming
from kbcoref.rewriting.wording import is_plural, name_extent, noun_extent, spelling, spelt_words

_REPLACED_BY_THE = frozenset(
    "a an another some several many most few one both all such certain this that these those how".split()
)
_NOBODY_IN_PARTICULAR = frozenset(
    """anybody anyone anything everybody everyone everything nobody none nothing one ones other others
    somebody someone something""".split()
)
_PLURAL_NAME = re.compile(r" [A-Z]\w*[^aisu]s$")
# In tokens.
_LONGEST_LABEL, _LONGEST_DESCRIPTION = 24, 9
_DEEPEST = 3


class Label(NamedTuple):
    """`voice` is set where it holds an "I" or a "you", and so is true only in that voice."""

    text: str
    plural: bool
    voice: int | None = None


class Labeller:
    """`namings` gives the naming of the chain that each head word is in."""

    def __init__(
        self, parse: Parse, namer: Namer, namings: dict[Token, tuple[CandidateMention, Naming]]
    ) -> None:
        self._parse = parse
        self._tokens = parse.tokens
        self._namer = namer
        self._namings = namings
        self._apostrophe = "’" if parse.text.count("’") > parse.text.count("'") else "'"

    def label(self, naming: Naming, *, other_voice: bool = False, depth: int = 0) -> Label | None:
        """None where no words would be both grammatical and true."""
        mention = naming.mention
        if mention is None or depth > _DEEPEST:
            return None
        if naming.names:
            name = naming.names[0]
            if not name.is_written:
                return Label(name.text, is_plural(mention))
            articles = (
                self._article(user, name_extent(self._parse, user).first) for user in name.mentions[:3]
            )
            return Label(max(articles) + name.text, is_plural(mention))
        if not self._namer.is_referring(mention):
            return None
        return self._describe(mention, other_voice, depth)

    def of_group(self, members: list[Naming]) -> Label | None:
        labels = [label for member in members if (label := self.label(member, other_voice=True))]
        return Label(_listed([label.text for label in labels]), True) if len(labels) == len(members) else None

    def possessive(self, label: Label) -> str:
        # "The United States" is singular, but ends like a plural.
        plural = label.plural or (label.text.startswith("the ") and bool(_PLURAL_NAME.search(label.text)))
        return grammar.possessive(label.text, self._apostrophe, plural=plural)

    def name(self, mention: CandidateMention) -> str:
        """A noun phrase as it was written, but for the pronouns that have a name."""
        first, last = noun_extent(self._parse, mention)
        last = max(last, mention.members[-1].head.index) if mention.members else last
        last = min(last, first + _LONGEST_LABEL)
        words = self._words(first, last, mention, other_voice=False, depth=0)
        return words.text if words else spelling(self._parse, first, last)

    def _describe(self, mention: CandidateMention, other_voice: bool, depth: int) -> Label | None:
        if mention.members:
            return self._coordination(mention, other_voice, depth)
        if mention.kind == PRONOUN:
            return self._words(mention.first, mention.last, mention, other_voice, depth)
        if mention.kind == NAME:
            first, last = name_extent(self._parse, mention)
            return Label(
                self._article(mention, first) + spelling(self._parse, first, last), is_plural(mention)
            )
        head = mention.head
        first, last = noun_extent(self._parse, mention)
        if mention.definiteness == QUANTIFIED or head.lower in _NOBODY_IN_PARTICULAR:
            return None
        if last - first > _LONGEST_DESCRIPTION:
            last = head.index
        # The parser takes "a flat" for an adjective.
        is_noun = head.tag in deps.NOUN_TAGS or (head.tag == "JJ" and mention.definiteness == INDEFINITE)
        if not is_noun or last - first > _LONGEST_DESCRIPTION:
            return None
        start = self._after_determiners(first, head)
        words = self._words(start, last, mention, other_voice, depth)
        if words is None:
            return None
        opening = self._tokens[start]
        determined = opening.tag in ("DT", "PRP$") or head.child(deps.POSSESSOR)
        needs_article = start > first or (mention.definiteness == BARE and not _is_generic(head))
        text = _lower_first(words.text, opening)
        return Label(
            "the " + text if needs_article and not determined else text, is_plural(mention), words.voice
        )

    def _after_determiners(self, first: int, head: Token) -> int:
        """Skip what "the" replaces: "a", "just a few", "this", and the "about" before a number."""
        while first < head.index:
            word, following = self._tokens[first], self._tokens[first + 1]
            hedge = word.tag in ("RB", "IN", "PDT") and following.tag in ("DT", "CD")
            superlative = word.lower == "most" and word.dep == deps.ADVERB
            if not (word.lower in _REPLACED_BY_THE or hedge) or superlative or not word.space_after:
                break
            first += 1
        return first

    def _coordination(self, mention: CandidateMention, other_voice: bool, depth: int) -> Label | None:
        if mention.last - mention.first > _LONGEST_LABEL:
            return None
        members = sorted(mention.members, key=lambda member: member.first)
        between = self._tokens[members[0].head.index : members[-1].head.index]
        if any(word.lower in ("or", "nor") for word in between):
            return None
        labels = [label for member in members if (label := self._describe(member, other_voice, depth))]
        if len(labels) < len(members):
            return None
        texts = [label.text for label in labels]
        for place, member in enumerate(members[1:], 1):
            # "The boys and girls" share an article.
            if member.kind != NAME and member.definiteness == BARE:
                texts[place] = texts[place].removeprefix("the ")
        voice = next((label.voice for label in labels if label.voice is not None), None)
        return Label(_listed(texts), True, voice)

    def _words(
        self, first: int, last: int, mention: CandidateMention, other_voice: bool, depth: int
    ) -> Label | None:
        """These tokens with the pronouns among them replaced."""
        voice = None
        pieces: list[str] = []
        for word, written in zip(
            self._tokens[first : last + 1], spelt_words(self._parse, first, last), strict=True
        ):
            if word.tag not in ("PRP", "PRP$"):
                pieces.append(written)
                continue
            personal = word.lower in ("i", "me", "my", "we", "us", "our", "you", "your")
            inner = None if personal and not other_voice else self._inner(word, other_voice, depth)
            if inner is None and personal and other_voice:
                return None
            if personal and inner is None:
                voice = mention.voice
            space = written[len(written.rstrip()) :]
            pieces.append(
                inner + space if inner else _lower_first(written, word) if first == last else written
            )
        return Label("".join(pieces), is_plural(mention), voice)

    def _inner(self, word: Token, other_voice: bool, depth: int) -> str | None:
        if word not in self._namings:
            return None
        mention, naming = self._namings[word]
        pronoun = mention.pronoun
        if not pronoun or pronoun.reflexive or (pronoun.person != THIRD and not naming.names):
            return None
        if naming.mention and naming.mention.contains(mention) and not naming.names:
            return None
        label = self.label(naming, other_voice=True, depth=depth + 1)
        if label is None:
            return None
        return self.possessive(label) if pronoun.possessive else label.text

    def _article(self, mention: CandidateMention, start: int) -> str:
        """The article for "the Danube" and "a Volvo", and none for "the young Mozart"."""
        determiner = mention.head.child(deps.DETERMINER)
        before = self._tokens[start - 1] if start else None
        if before and before.lower == "the" and (determiner is before or mention.first < start):
            opens_sentence = self._parse.sentences[before.sentence].first >= before.index - 1
            return "The " if before.text == "The" and not opens_sentence else "the "
        counted = determiner is not None and determiner.lower in ("a", "an") and not mention.is_person
        return "the " if counted else ""


def _listed(names: list[str]) -> str:
    return f"{', '.join(names[:-1])} and {names[-1]}"


def _is_generic(noun: Token) -> bool:
    """Whether it means the whole kind, as in "Cats purr" but not in "Cats ran in"."""
    verb = noun.head
    if noun.child(deps.NUMBER) or verb is None:
        return False
    if noun.tag not in deps.PLURAL_TAGS:
        return True
    finite = verb.child(*deps.AUXILIARIES) or verb
    timeless = finite.tag in ("VBP", "VB", "MD") and (finite is verb or finite.lemma != "have")
    return timeless and verb.tag != "VBG" and verb.lemma not in ("say", "believe", "claim", "warn")


def _lower_first(text: str, opening: Token) -> str:
    """Undo the capital that only the start of a sentence gave."""
    first_word = text.split(" ", 1)[0]
    common = opening.tag not in deps.PROPER_TAGS and (opening.entity is None or opening.tag in ("DT", "CD"))
    unchanged = first_word.lower().startswith(opening.lower)
    if common and unchanged and first_word[1:] == first_word[1:].lower() and opening.text != "I":
        return text[0].lower() + text[1:]
    return text
