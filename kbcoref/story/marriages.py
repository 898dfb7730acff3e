"""Find the women whom a book knows by two names: Miss Hill, who becomes Mrs. Lee."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator

from kbcoref.clusters.context import Context
from kbcoref.english.attributes import FEMALE
from kbcoref.parsing import deps
from kbcoref.story.characters import Character, side_by_side

_WEDDING_WORDS = frozenset("bride engage engagement marriage marry wed wedding".split())
_FEWEST_SIGNS = 2
# The least share of pairs in which "Miss" comes before "Mrs.".
_SUCCESSION = 0.85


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
    met = listed + Counter(frozenset(pair) for verb, pair in arguments.items() if verb and verb.lemma not in ("be", "become"))
    weddings = {token.sentence for token in context.parse.tokens if token.lemma in _WEDDING_WORDS}
    women = [one for one in cast if one.gender == FEMALE and not _titled(one, "mrs")]
    for wife in (one for one in cast if _titled(one, "mrs")):
        husband = next((one for one in cast if _are_spouses(one, wife)), None)
        signs: Counter[Character] = Counter()
        for woman in women if husband else ():
            if met[frozenset((woman, wife))]:
                continue
            if _titled(woman, "miss") and _comes_before(woman, wife):
                signs[woman] = sum({woman, husband} <= present[n] | present[n - 1] for n in weddings)
            elif not any(form.title or form.given for form in woman.forms):
                # "John and Isabella", who has no surname of her own.
                signs[woman] = listed[frozenset((woman, husband))]
        print(wife.forms[0],[(w.forms[0].last,k) for w,k in signs.items() if k])
        for woman, count in signs.most_common(1):
            if count >= _FEWEST_SIGNS:
                women.remove(woman)
                yield wife, woman


def _titled(character: Character, title: str) -> bool:
    return any(form.title == title for form in character.forms)


def _are_spouses(man: Character, wife: Character) -> bool:
    name = next(form for form in wife.forms if form.title == "mrs")
    return man.gender != FEMALE and any(form.title and form.words == name.words for form in man.forms)


def _comes_before(woman: Character, wife: Character) -> bool:
    as_miss = [mention.index for mention in woman.mentions if mention.title == "miss"]
    earlier = sum(bisect_left(as_miss, mention.index) for mention in wife.mentions)
    return earlier >= _SUCCESSION * len(as_miss) * len(wife.mentions)
