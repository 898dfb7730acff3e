"""Who "her father" is in a book depends on who she is, and not on who was named last."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from kbcoref.clusters.clustering import STORY, Cluster, Match
from kbcoref.clusters.context import Context
from kbcoref.clusters.proposals import Proposals
from kbcoref.english.attributes import FEMALE, MALE
from kbcoref.english.people import GENDERS, RELATIONS
from kbcoref.english.titles import PLAIN_TITLES
from kbcoref.mentions.candidate import NOUN, CandidateMention
from kbcoref.mentions.relatives import owned_relatives
from kbcoref.parsing import deps
from kbcoref.story.characters import Character
from kbcoref.story.links import story_link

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
Meant = dict[CandidateMention, CandidateMention]


def kin_proposals(context: Context, characters: list[Character], spoken: Sequence[Match] = ()) -> Proposals:
    """From a first decoding, and from whom the speakers have made of its "my" and "your"."""
    links = list(_links(context, characters, {link.mention: link.antecedent for link in spoken}))
    return Proposals(links, identities={link.mention: None for link in links})


def _links(context: Context, characters: list[Character], meant: Meant) -> Iterator[Match]:
    who = {context.clusters[character.mentions[0]]: character for character in characters}
    uses = _uses(context, meant)
    votes = _votes(context, uses, who)
    for (owner, relation), mentions in uses.items():
        signs = votes[owner, relation].copy()
        for character in characters if owner in who and relation in _ONLY else ():
            # An uncle may have the family's name too, but is seldom about when the father is.
            if _has_family_name(character, relation, who[owner]) and character.is_about(mentions):
                signs[character] += _FEWEST_SIGNS + len(mentions) // 2
        (best, most), (_, second) = [*signs.most_common(2), (None, 0), (None, 0)][:2]
        relative = best if most >= max(_FEWEST_SIGNS, _LEAD * second) else None
        fact = f"both are the {relation} of {owner.attributes.representative.text}"
        if relative:
            for mention in mentions:
                yield story_link(mention, relative.nearest_name(mention), "relative", fact, is_final=True)
        elif relation in _ONLY:
            yield from (
                story_link(later, earlier, "relative", fact, is_final=True)
                for earlier, later in pairwise(mentions)
            )


def _uses(context: Context, meant: Meant) -> dict[Kin, list[CandidateMention]]:
    uses = defaultdict(list)
    for mention, owner in owned_relatives(context.mentions):
        if mention.kind == NOUN and not mention.head.child(deps.APPOSITIVE):
            uses[context.clusters[meant.get(owner, owner)], RELATIONS[mention.head.lower]].append(mention)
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
            if chain is not owner and chain in who and who[chain].gender == GENDERS[relation]:
                votes[owner, relation][who[chain]] += 1
                if owner in who and (inverse := _INVERSES.get((relation, who[owner].gender))):
                    votes[chain, inverse][who[owner]] += 1
    return votes


def _has_family_name(character: Character, relation: str, owner: Character) -> bool:
    """Mr. Hill is likely the father of Ann Hill, and the husband of Mrs. Hill."""
    if character is owner or character.gender != GENDERS[relation]:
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
