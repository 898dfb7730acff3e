"""In a book with one admiral, "the Admiral" is he."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator

from kbcoref.clusters.clustering import Match
from kbcoref.clusters.context import Context
from kbcoref.english.titles import TITLE_GENDERS
from kbcoref.mentions.candidate import CandidateMention
from kbcoref.story.characters import Character
from kbcoref.story.links import story_link

# The holder has at least this share of the names with that title, and this many.
_SHARE, _FEWEST = 0.7, 3


def rank_links(context: Context, characters: list[Character]) -> Iterator[Match]:
    titled = Counter(mention.title for mention in context.mentions if mention.person_name)
    holders = {
        title: character
        for character in characters
        for title, count in Counter(m.title for m in character.mentions if m.person_name).items()
        if TITLE_GENDERS.get(title, "") is None and count >= max(_FEWEST, _SHARE * titled[title])
    }
    uses: defaultdict[str, list[CandidateMention]] = defaultdict(list)
    for mention in context.mentions:
        is_bare = mention.text.lower().removesuffix("'s").split() == ["the", mention.head.lower]
        if is_bare and mention.head.lower in holders:
            uses[mention.head.lower].append(mention)
    for title, mentions in uses.items():
        for mention in mentions if holders[title].is_about(mentions) else ():
            name = holders[title].nearest_name(mention)
            yield story_link(mention, name, "rank", f"the book has one {title}", is_final=True)
