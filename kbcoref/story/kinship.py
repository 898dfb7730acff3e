"""Who "her father" is in a book depends on who she is, and not on who was named last."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise

from kbcoref.clusters.clustering import Cluster, Match
from kbcoref.clusters.context import Context
from kbcoref.english.attributes import FEMALE, MALE
from kbcoref.mentions.candidate import NOUN, CandidateMention
from kbcoref.parsing import deps
from kbcoref.story.characters import Character
from kbcoref.story.relinking import story_link

_GENDERS = {
    **dict.fromkeys("father husband uncle brother son nephew grandfather".split(), MALE),
    **dict.fromkeys("mother wife aunt sister daughter niece grandmother".split(), FEMALE),
}
_PET_NAMES = {"papa": "father", "dad": "father", "mamma": "mother", "mama": "mother", "mum": "mother", "mom": "mother", "grandmama": "grandmother"}
# Of these, anyone has one.
_ONLY = frozenset({"father", "mother", "husband", "wife"})
# A relative is the character who leads by this factor, with at least so many signs.
_LEAD, _FEWEST_SIGNS = 2, 3


def kin_links(context: Context, characters: list[Character]) -> Iterator[Match]:
    clusters = context.clusters
    who = {clusters[character.mentions[0]]: character for character in characters}
    headed = {mention.head: mention for mention in reversed(context.mentions) if not mention.members}
    corrected = {mention for one in context.corrected for mention in one.mentions}
    uses: defaultdict[tuple[Cluster, str], list[CandidateMention]] = defaultdict(list)
    for mention in context.mentions:
        relation = _PET_NAMES.get(mention.head.lower, mention.head.lower)
        if relation in _GENDERS and mention.kind == NOUN and not mention.members:
            possessor = mention.head.child(deps.POSSESSOR)
            if possessor in headed and not mention.head.child(deps.APPOSITIVE):
                uses[clusters[headed[possessor]], relation].append(mention)
    for (owner, relation), mentions in uses.items():
        signs: Counter[Character] = Counter()
        for mention in mentions:
            if (linked := who.get(clusters[mention])) and clusters[mention] is not owner:
                signs[linked] += len(mentions) * _LEAD + _FEWEST_SIGNS if mention in corrected else linked.gender == _GENDERS[relation]
        for character in characters if owner in who else ():
            if _has_family_name(character, relation, who[owner]):
                signs[character] += _FEWEST_SIGNS - 1 + len(mentions) // 4
        (best, most), (_, second) = [*signs.most_common(2), (None, 0), (None, 0)][:2]
        fact = f"both are the {relation} of {owner.attributes.representative.text}"
        mentions = [mention for mention in mentions if mention not in corrected]
        if best and most >= max(_FEWEST_SIGNS, _LEAD * second):
            for mention in mentions:
                name = min(best.mentions, key=lambda one: abs(one.first - mention.first))
                yield story_link(mention, name, "relative", fact, 0.8)
        elif relation in _ONLY:
            yield from (story_link(later, earlier, "relative", fact, 0.8) for earlier, later in pairwise(mentions))


def _has_family_name(character: Character, relation: str, owner: Character) -> bool:
    """Mr. Hill is likely the father of Ann Hill, and the husband of Mrs. Hill."""
    if character is owner or relation not in _ONLY or character.gender != _GENDERS[relation]:
        return False
    titled = {form.words for form in character.forms if form.title and form.title != "miss"}
    if relation in ("husband", "wife"):
        return any(form.title and form.title != "miss" and form.words in titled for form in owner.forms)
    is_child = not any(form.title and len(form.words) == 1 and form.title != "miss" for form in owner.forms)
    is_parent = relation == "mother" or not any(form.given for form in character.forms)
    return is_child and is_parent and any((form.last,) in titled for form in owner.forms if form.title != "mrs")
