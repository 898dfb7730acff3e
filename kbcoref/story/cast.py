"""What a book's cast proposes: the names of each character are one chain, and those of two never are."""

from __future__ import annotations

from collections import Counter
from itertools import pairwise

from kbcoref.clusters.clustering import Match
from kbcoref.clusters.context import Context
from kbcoref.clusters.proposals import Proposals, Side
from kbcoref.dialogue.speeches import is_name, is_talk
from kbcoref.document import Entity
from kbcoref.english.attributes import ANIMATE
from kbcoref.mentions.candidate import DEFINITE, CandidateMention
from kbcoref.story.characters import Character, find_characters
from kbcoref.story.links import story_link
from kbcoref.story.marriages import marriages
from kbcoref.story.narrator import named_narrator, narrators_words
from kbcoref.story.ranks import rank_links

# In tokens. A shorter story must have a conversation of so many speeches.
_SHORTEST_BOOK, _SHORTEST_STORY, _FEWEST_SPEECHES = 8_000, 1_000, 4
# Of its tokens, at least this share are "I" or "you", and as many are "he" or "she".
_PERSONAL_SHARE = 0.01
# In sentences: how far back a link may reach from a name, a description, "he" or "she", and "the doctor".
_NAME_REACH, _NOUN_REACH, _PRONOUN_REACH, _EPITHET_REACH = 2, 5, 12, 100


def is_book(context: Context) -> bool:
    """A story, in which people act and talk."""
    length = len(context.parse.tokens)
    has_talk = len(context.speeches) >= _FEWEST_SPEECHES and is_talk(context.parse, context.speeches)
    if (length < _SHORTEST_BOOK and not (has_talk and length >= _SHORTEST_STORY)) or context.dialogue.names:
        return False
    uses = Counter(mention.base for mention in context.mentions)
    return min(uses["i"] + uses["you"], uses["he"] + uses["she"]) >= _PERSONAL_SHARE * length


class Cast:
    def __init__(self, context: Context) -> None:
        found = find_characters(context)
        self._links = [link for character in found for link in _name_links(character)]
        for wife, woman in list(marriages(context, found)):
            fact = f"{wife.mentions[0].text} is her married name"
            self._links.append(story_link(wife.mentions[0], woman.mentions[0], "married-name", fact))
            woman.absorb(wife)
            found.remove(wife)
        self.characters = [character for character in found if character.is_established]
        self._all = found
        # The narration's "she" is someone who is there, and not someone whom a speech has just named.
        self._spoken_of = {
            mention
            for speech in context.speeches
            for mention in speech.mentions
            if mention.base not in ("i", "you") and mention not in speech.vocatives
        }
        self._settled = {mention for character in self.characters for mention in character.mentions}
        self._narrators = narrators_words(context)
        self._links += [
            story_link(later, earlier, "narrator", "the narrator says both", is_final=True)
            for earlier, later in pairwise(self._narrators)
        ]
        self._narrator = named_narrator(context, self.characters) if self._narrators else None
        if self._narrator:
            name, fact = self._narrator.mentions[0], "the narrator goes by this name"
            self._links.append(story_link(name, self._narrators[0], "narrator-name", fact))
        self.proposals = self._proposals(context)

    def _proposals(self, context: Context) -> Proposals:
        """Its characters' names are joined first, and no other link can join two of them."""
        identities: dict[CandidateMention, Entity | None] = {}
        for character in self._all:
            named = Counter(context.clusters[m].entity for m in character.mentions if m.person_name)
            identities |= dict.fromkeys(character.mentions, max(named, key=named.__getitem__, default=None))
        # A rare name is nobody else either, unless it shares a word with a character's.
        words = {word for one in self.characters for form in one.forms for word in form.words}
        rare = [one for one in self._all if not one.is_established and one.forms[0].last not in words]
        sides = [
            Side(one.mentions[0], "character", one) for one in self.characters if one is not self._narrator
        ]
        sides += [Side(word, "character", "narrator") for word in self._narrators[:1]]
        sides += [
            Side(one.mentions[0], "established", one.is_established) for one in (*self.characters, *rare)
        ]
        links = [*self._links, *rank_links(context, self.characters)]
        return Proposals(links, sides=sides, forbids=self._forbids, identities=identities)

    def _forbids(self, mention: CandidateMention, antecedent: CandidateMention) -> bool:
        """In a book, one "father" or "my dear" is not the next."""
        distance = mention.sentence - antecedent.sentence
        if mention.utterance is None and antecedent in self._spoken_of and mention.base in ("he", "she"):
            return True
        if distance <= _NAME_REACH:
            return False
        if mention.pronoun:
            is_personal = mention.base in ("he", "she") or (
                mention.base in ("i", "you") and mention.utterance is None
            )
            return is_personal and distance > _PRONOUN_REACH
        if mention in self._settled:
            return not is_name(antecedent)
        if is_name(mention) or not any(
            (m.animacy and m.animacy.value == ANIMATE) or m.person_name for m in (mention, antecedent)
        ):
            return False
        is_epithet = mention.definiteness == DEFINITE and mention.text.lower() == antecedent.text.lower()
        return distance > (_EPITHET_REACH if is_epithet else _NOUN_REACH)


def _name_links(character: Character) -> list[Match]:
    links = []
    latest: dict[tuple[str, str], CandidateMention] = {}
    for mention in character.mentions:
        form = mention.title, mention.name
        if before := latest.get(form):
            links.append(story_link(mention, before, "same-name", "the book has one bearer of it here"))
        elif latest:
            before = max(latest.values(), key=lambda one: one.index)
            links.append(story_link(mention, before, "character", "both names fit one character"))
        latest[form] = mention
    return links
