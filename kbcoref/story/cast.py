"""Cluster a book anew: its characters' names first, and then what the engine linked to them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from kbcoref.clusters.clustering import CORRECTION, Clustering, Match
from kbcoref.clusters.context import Context
from kbcoref.english.attributes import ANIMATE
from kbcoref.mentions.candidate import DEFINITE, NAME, CandidateMention
from kbcoref.story.characters import Character, find_characters
from kbcoref.story.marriages import marriages
from kbcoref.story.narrator import narrator_link, narrators_words
from kbcoref.story.relinking import STORY, merge_allowed, started_anew, story_link
from kbcoref.story.speeches import base, is_name

_SHORTEST_BOOK = 8_000
# Of its tokens, at least this share are "I" or "you", and as many are "he" or "she".
_PERSONAL_SHARE = 0.01
# In sentences: how far back a link may reach from a name, a description, "he" or "she", and "the doctor".
_NAME_REACH, _NOUN_REACH, _PRONOUN_REACH, _EPITHET_REACH = 2, 5, 12, 100


def is_book(context: Context) -> bool:
    """A long story, in which people act and talk."""
    length = len(context.parse.tokens)
    if length < _SHORTEST_BOOK or context.dialogue.names:
        return False
    uses = Counter(map(base, context.mentions))
    return min(uses["i"] + uses["you"], uses["he"] + uses["she"]) >= _PERSONAL_SHARE * length


class Cast:
    def __init__(self, context: Context) -> None:
        found = find_characters(context)
        self._links = [link for character in found for link in _name_links(character)]
        for wife, woman in list(marriages(context, found)):
            fact = f"{wife.mentions[0].text} is her married name"
            self._links.append(story_link(wife.mentions[0], woman.mentions[0], "married-name", fact, 0.8))
            woman.absorb(wife)
            found.remove(wife)
        self.characters = [character for character in found if character.is_established]
        self._all = found
        self._settled = {mention for character in self.characters for mention in character.mentions}
        self._narrators = narrators_words(context)
        self._links += [
            story_link(later, earlier, "narrator", "the narrator says both", 0.97)
            for earlier, later in pairwise(self._narrators)
        ]
        if self._narrators and (link := narrator_link(context, self._narrators[0], self.characters)):
            self._links.append(link)

    def clustered(self, context: Context, pinned: Sequence[Match] = ()) -> Context:
        """The mentions of `pinned` give up their own links, and bring along those that hang on them."""
        fresh = started_anew(context)
        clusters = fresh.clusters
        for character in self._all:
            entities = Counter(
                context.clusters[mention].entity for mention in character.mentions if mention.person_name
            )
            [(entity, _)] = entities.most_common(1) or [(None, 0)]
            for mention in character.mentions:
                clusters[mention].marks, clusters[mention].entity = None, entity
        _join_names(clusters, self._links)
        for mention in (*self._narrators[:1], *(character.mentions[0] for character in self.characters)):
            clusters[mention].take_side("character", clusters[mention])
        for match in pinned:
            clusters[match.mention].marks = None
        moved = {match.mention for match in pinned}
        kept = [m for m in context.clusters.matches if m.mention not in moved and self._is_kept(m)]
        merge_allowed(clusters, pinned)
        merge_allowed(clusters, sorted(kept, key=lambda m: (m.mention in self._settled, m.mention.index)))
        return fresh

    def strays(self, context: Context) -> list[CandidateMention]:
        """The rare names that only a pronoun has brought into a character's chain."""
        clusters = context.clusters
        words = {
            clusters[one.mentions[0]]: {word for form in one.forms for word in form.words}
            for one in self.characters
        }
        corrected = context.corrected_mentions
        return [
            mention
            for rare in self._all
            if not rare.is_established and corrected.isdisjoint(rare.mentions)
            for mention in rare.mentions
            if clusters[mention] in words and rare.forms[0].last not in words[clusters[mention]]
        ]

    def _is_kept(self, match: Match) -> bool:
        """In a book, one "father" or "my dear" is not the next."""
        mention, antecedent = match.mention, match.antecedent
        distance = mention.sentence - antecedent.sentence
        if match.sieve in (CORRECTION, STORY):
            return match.sieve == STORY
        if mention.pronoun:
            is_personal = base(mention) in ("he", "she") or (
                base(mention) in ("i", "you") and mention.utterance is None
            )
            return distance <= _PRONOUN_REACH or not is_personal
        if mention in self._settled:
            return distance <= _NAME_REACH or (antecedent.kind == NAME and is_name(antecedent))
        if is_name(mention) or not any(
            (m.animacy and m.animacy.value == ANIMATE) or m.person_name for m in (mention, antecedent)
        ):
            return True
        is_epithet = mention.definiteness == DEFINITE and mention.text.lower() == antecedent.text.lower()
        return distance <= (_EPITHET_REACH if is_epithet else _NOUN_REACH)


def _name_links(character: Character) -> list[Match]:
    links = []
    latest: dict[tuple[str, str], CandidateMention] = {}
    for mention in character.mentions:
        form = mention.title, mention.name
        if before := latest.get(form):
            links.append(story_link(mention, before, "same-name", "the book has one bearer of it here", 0.97))
        elif latest:
            before = max(latest.values(), key=lambda one: one.index)
            links.append(story_link(mention, before, "character", "both names fit one character", 0.9))
        latest[form] = mention
    return links


def _join_names(clusters: Clustering, links: list[Match]) -> None:
    """A name that the user has parted from the others is passed over."""
    stand_in: dict[CandidateMention, CandidateMention] = {}
    for link in links:
        if link.antecedent in stand_in:
            link = replace(link, antecedent=stand_in[link.antecedent])
        if clusters.may_merge(link.mention, link.antecedent):
            clusters.merge(link)
        elif clusters[link.mention] is not clusters[link.antecedent]:
            stand_in[link.mention] = link.antecedent
