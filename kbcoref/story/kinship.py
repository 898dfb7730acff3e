"""Who "her father" is in a book depends on who she is, and not on who was named last."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise

from kbcoref.clusters.clustering import Cluster, Match
from kbcoref.clusters.context import Context
from kbcoref.english.attributes import FEMALE, MALE
from kbcoref.english.titles import PLAIN_TITLES
from kbcoref.mentions.candidate import NOUN, CandidateMention
from kbcoref.parsing import deps
from kbcoref.story.characters import Character
from kbcoref.story.relinking import STORY, story_link

_GENDERS = {
    **dict.fromkeys("father husband uncle brother son nephew grandfather".split(), MALE),
    **dict.fromkeys("mother wife aunt sister daughter niece grandmother".split(), FEMALE),
}
_PET_NAMES = {
    "papa": "father",
    "dad": "father",
    "mamma": "mother",
    "mama": "mother",
    "mum": "mother",
    "mom": "mother",
    "grandmama": "grandmother",
}
_INVERSES: dict[tuple[str, str | None], str] = {
    **{(child, MALE): "father" for child in ("son", "daughter")},
    **{(child, FEMALE): "mother" for child in ("son", "daughter")},
    ("wife", MALE): "husband",
    ("husband", FEMALE): "wife",
}
# Of these, anyone has one.
_ONLY = frozenset({"father", "mother", "husband", "wife"})
# A relative is the character who leads by this factor, with at least so many signs.
_LEAD, _FEWEST_SIGNS = 2, 3


Kin = tuple[Cluster, str]


def kin_links(context: Context, characters: list[Character]) -> Iterator[Match]:
    who = {context.clusters[character.mentions[0]]: character for character in characters}
    corrected = context.corrected_mentions
    uses = _uses(context)
    votes = _votes(context, uses, who)
    for (owner, relation), every in uses.items():
        mentions = [mention for mention in every if mention not in corrected]
        signs = votes[owner, relation].copy()
        for character in characters if owner in who and relation in _ONLY else ():
            # An uncle may have the family's name too, but is seldom about when the father is.
            if _has_family_name(character, relation, who[owner]) and character.is_about(mentions):
                signs[character] += _FEWEST_SIGNS + len(mentions) // 2
        (best, most), (_, second) = [*signs.most_common(2), (None, 0), (None, 0)][:2]
        relative = best if most >= max(_FEWEST_SIGNS, _LEAD * second) else None
        relative = next(
            (who[c] for m in every if m in corrected and (c := context.clusters[m]) in who), relative
        )
        fact = f"both are the {relation} of {owner.attributes.representative.text}"
        if relative:
            for mention in mentions:
                yield story_link(mention, relative.nearest_name(mention), "relative", fact, 0.8)
        elif relation in _ONLY:
            yield from (
                story_link(later, earlier, "relative", fact, 0.8) for earlier, later in pairwise(mentions)
            )


def _uses(context: Context) -> dict[Kin, list[CandidateMention]]:
    headed = {mention.head: mention for mention in reversed(context.mentions) if not mention.members}
    uses = defaultdict(list)
    for head, mention in reversed(headed.items()):
        relation = _PET_NAMES.get(head.lower, head.lower)
        is_kin = relation in _GENDERS and mention.kind == NOUN and not head.child(deps.APPOSITIVE)
        if is_kin and (possessor := head.child(deps.POSSESSOR)) in headed:
            uses[context.clusters[headed[possessor]], relation].append(mention)
    return uses


def _votes(
    context: Context, uses: dict[Kin, list[CandidateMention]], who: dict[Cluster, Character]
) -> defaultdict[Kin, Counter[Character]]:
    """The engine's links straight to a name. If Tom is her son, she is his mother."""
    clusters = context.clusters
    beside_name = {
        one
        for match in clusters.matches
        for one, other in ((match.mention, match.antecedent), (match.antecedent, match.mention))
        if other.person_name and match.sieve != STORY
    }
    votes: defaultdict[Kin, Counter[Character]] = defaultdict(Counter)
    for (owner, relation), mentions in uses.items():
        for chain in (clusters[mention] for mention in mentions if mention in beside_name):
            if chain is not owner and chain in who and who[chain].gender == _GENDERS[relation]:
                votes[owner, relation][who[chain]] += 1
                if owner in who and (inverse := _INVERSES.get((relation, who[owner].gender))):
                    votes[chain, inverse][who[owner]] += 1
    return votes


def _has_family_name(character: Character, relation: str, owner: Character) -> bool:
    """Mr. Hill is likely the father of Ann Hill, and the husband of Mrs. Hill."""
    if character is owner or character.gender != _GENDERS[relation]:
        return False
    titled = {form.words for form in character.forms if form.title and form.title != "miss"}
    if relation in ("husband", "wife"):
        return any(form.title and form.title != "miss" and form.words in titled for form in owner.forms)
    knighted = {(form.last,) for form in character.forms if form.title == "sir" and form.given}
    is_child = not any(form.title in PLAIN_TITLES and len(form.words) == 1 for form in owner.forms)
    is_parent = relation == "mother" or bool(knighted) or not any(form.given for form in character.forms)
    return (
        is_child
        and is_parent
        and any((form.last,) in titled | knighted for form in owner.forms if form.title != "mrs")
    )
