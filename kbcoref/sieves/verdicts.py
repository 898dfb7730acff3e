"""Sum up the sieves' work for the ranker."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from kbcoref.clusters.clustering import Cluster, Match
from kbcoref.clusters.confidence import confidence
from kbcoref.clusters.context import Context
from kbcoref.clusters.proposals import Proposals
from kbcoref.clusters.scheme import is_hidden
from kbcoref.clusters.verdicts import GROUNDS, Ground, Verdict, Verdicts
from kbcoref.english.entity_types import PLACE
from kbcoref.errors import ModelError
from kbcoref.mentions.candidate import NAME, CandidateMention

# For each sieve, the family of its grounds.
_FAMILIES = {
    "discourse": "speaker",
    "exact-string": "same-text",
    "relaxed-string": "same-name",
    "precise-constructs": "construct",
    "strict-head-a": "same-head",
    "strict-head-b": "chain-head",
    "strict-head-c": "loose-head",
    "proper-head": "name-end",
    "alias": "alias",
    "relaxed-head": "name-start",
    "lexical-chain": "description",
    "pronouns": "pronoun",
}
# A rule's ground is its namesake in that family. A rule that is renamed, or new, names its ground here.
_OTHER_GROUNDS: dict[tuple[str, str], str] = {
    ("alias", "defined-term"): "alias/stated",
    ("discourse", "dislocation"): "speaker/same-speech",
    ("discourse", "own-name"): "speaker/labelled-speaker",
    ("discourse", "signature"): "speaker/labelled-speaker",
    ("discourse", "speaking-firm"): "speaker/labelled-speaker",
    ("lexical-chain", "maker"): "alias/stated",
}

_SURE_SPEAKERS = frozenset(
    f"speaker/{kind}"
    for kind in (
        "narrator",
        "same-speech",
        "same-speaker",
        "speaker-label",
        "labelled-speaker",
        "quoted-speaker",
    )
)


def ground_of(sieve: str, rule: str) -> Ground:
    name = _OTHER_GROUNDS.get((sieve, rule)) or f"{_FAMILIES.get(sieve)}/{rule}"
    if name not in GROUNDS:
        raise ModelError(
            f"The ranker has no ground for the rule {rule!r} of the sieve {sieve!r}. "
            "Use the engine 'sieves', or give the rule a ground in kbcoref/sieves/verdicts.py."
        )
    return GROUNDS[name]


def sieves_proposals(context: Context) -> Proposals:
    """Their links in their order, which have already heeded their bans."""
    return Proposals([*context.clusters.matches, *_forms_of_one_name(context)])


def verdicts_of(context: Context) -> Verdicts:
    """Once the sieves have run."""
    links = [Verdict(match, ground_of(match.sieve, match.rule)) for match in context.clusters.matches]
    speakers = [match for match, ground in links if ground.name in _SURE_SPEAKERS]
    speakers += [match for match, ground in links if _is_asked(context, match, ground)]
    is_full = context.options.scheme == "full"
    sure = [match for match, ground in links if (is_full if is_hidden(match) else _is_sure(match, ground))]
    sure += _told_by_origin(context, [match for match, ground in links if ground.family == "description"])
    return Verdicts(links, speakers, context.clusters.bans, [*sure, *_forms_of_one_name(context)])


def _is_asked(context: Context, match: Match, ground: Ground) -> bool:
    """Between two speakers, the "you" of a question is the other one."""
    last = context.parse.sentences[match.mention.sentence].last
    return ground.name == "speaker/addressee" and context.parse.tokens[last].text == "?"


def _is_sure(match: Match, ground: Ground) -> bool:
    mention, antecedent = match.mention, match.antecedent
    if ground.name == "same-text/year":
        # OntoGUM leaves years unlinked, though its scheme links them. WikiCoref gains two points by this.
        return True
    if mention.excluded or antecedent.excluded:
        return False
    if ground.family == "alias" or ground.name == "speaker/reflexive":
        return True
    if mention.kind != NAME or antecedent.kind != NAME:
        return ground.family == "description" and any(fact.source == "lexicon" for fact in match.evidence)
    # One misplaced link must not cut a character of a novel in two.
    is_one_person = mention.person_name is not None and antecedent.person_name is not None
    is_one_name = ground.name in ("same-text/name", "same-name/name", "construct/acronym")
    return is_one_person or is_one_name or bool(mention.name_group and mention.name_group.is_from_lexicon)


def _told_by_origin(context: Context, descriptions: list[Match]) -> Iterator[Match]:
    """ "The Dane" or "the Danish firm", where the text names only one thing that is known to be Danish."""
    named = {m.name_group.linked for m in context.mentions if m.name_group and m.name_group.linked}
    counts = Counter(word for linked in named if linked.kind != PLACE for word in linked.origins)
    for match in descriptions:
        linked = match.antecedent.name_group and match.antecedent.name_group.linked
        if linked and linked.kind != PLACE and not (match.mention.excluded or match.antecedent.excluded):
            words = context.parse.tokens[match.mention.first : match.mention.head.index + 1]
            if any(word.lower in linked.origins and counts[word.lower] == 1 for word in words):
                yield match


def _forms_of_one_name(context: Context) -> Iterator[Match]:
    """ "Ann" and "Ann Hill" in a chain that a pronoun had joined before any sieve compared the two names."""
    sieve, rule = "relaxed-head", "given-name"
    first_with: dict[tuple[Cluster, str], CandidateMention] = {}
    for mention in context.mentions:
        for word in mention.person_name.words if mention.person_name else ():
            earlier = first_with.setdefault((context.clusters[mention], word), mention)
            if earlier is not mention:
                yield Match(
                    mention,
                    earlier,
                    rule,
                    sieve=sieve,
                    confidence=confidence(sieve, rule),
                    overrules_bans=True,
                )
