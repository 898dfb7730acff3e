"""Find the women whom a book knows by two names: Miss Hill, who becomes Mrs. Lee."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator

from kbcoref.clusters.context import Context
from kbcoref.english.attributes import FEMALE
from kbcoref.mentions.candidate import CandidateMention
from kbcoref.parsing import deps
from kbcoref.story.characters import Character, side_by_side

_WEDDING_WORDS = frozenset("bride engage engagement marriage marry wed wedding".split())
_FEWEST_SIGNS, _FEWEST_USES = 2, 8
# The least share of pairs in which "Miss" comes before "Mrs.", and in which any of her names does.
_MISS_BEFORE, _ANY_BEFORE = 0.8, 0.75


def marriages(context: Context, characters: list[Character]) -> Iterator[tuple[Character, Character]]:
    """A married name's character, and the one whom she also is."""
    cast = [one for one in characters if one.is_established]
    who = {mention: one for one in cast for mention in one.mentions}
    listed = Counter(frozenset((who.get(a), who.get(b))) for a, b in side_by_side(context))
    present: defaultdict[int, set[Character]] = defaultdict(set)
    arguments = defaultdict(set)
    for mention, one in who.items():
        present[mention.sentence].add(one)
        if mention.head.dep in deps.SUBJECTS or mention.head.dep == deps.OBJECT:
            arguments[mention.head.head].add(one)
    met = listed + Counter(
        frozenset(pair) for verb, pair in arguments.items() if verb and verb.lemma not in ("be", "become")
    )
    # Who is named within two sentences of each talk of marriage.
    weddings = [
        set().union(*(present[near] for near in range(sentence - 2, sentence + 3)))
        for sentence in {token.sentence for token in context.parse.tokens if token.lemma in _WEDDING_WORDS}
    ]
    women = [one for one in cast if one.gender == FEMALE and not _titled(one, "mrs")]
    for wife in (one for one in cast if _titled(one, "mrs") and len(one.mentions) >= _FEWEST_USES):
        husband = max(
            (one for one in cast if _are_spouses(one, wife)), key=lambda one: len(one.mentions), default=None
        )
        signs: dict[Character, float] = {}
        for woman in women if husband else ():
            # One sentence may hold both her names: "no longer Miss Hill, but Mrs. Lee".
            if (meetings := met[frozenset((woman, wife))]) > 1:
                continue
            if _titled(woman, "miss") and _comes_before(woman, wife):
                signs[woman] = (
                    sum(woman in guests and husband in guests for guests in weddings) / 2 - meetings
                )
            elif not any(form.title or form.given for form in woman.forms):
                # "John and Isabella", who has no surname of her own.
                signs[woman] = listed[frozenset((woman, husband))] - meetings
        if signs and signs[likeliest := max(signs, key=signs.__getitem__)] >= _FEWEST_SIGNS:
            women.remove(likeliest)
            yield wife, likeliest


def _titled(character: Character, title: str) -> bool:
    return any(form.title == title for form in character.forms)


def _are_spouses(man: Character, wife: Character) -> bool:
    name = next(form for form in wife.forms if form.title == "mrs")
    return man.gender != FEMALE and any(form.title and form.words == name.words for form in man.forms)


def _comes_before(woman: Character, wife: Character) -> bool:
    def share_before(names: list[CandidateMention]) -> float:
        places = sorted(name.index for name in names)
        return (
            sum(bisect_left(places, name.index) for name in wife.mentions) / len(places) / len(wife.mentions)
        )

    as_miss = [mention for mention in woman.mentions if mention.title == "miss"]
    return (
        bool(as_miss)
        and share_before(as_miss) >= _MISS_BEFORE
        and share_before(woman.mentions) >= _ANY_BEFORE
    )
