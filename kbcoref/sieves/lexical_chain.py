"""The lexical-chain sieve: "the airline" after Lufthansa, and "the aircraft" after "a plane"."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from kbcoref.clusters.agreement import clash
from kbcoref.clusters.binding import are_set_against_each_other
from kbcoref.clusters.clustering import Match
from kbcoref.clusters.context import Context
from kbcoref.clusters.describing import Description, describe_names, describe_noun, head_noun
from kbcoref.clusters.entities import is_plain
from kbcoref.document import Evidence
from kbcoref.english import entity_types
from kbcoref.english.attributes import GUESS
from kbcoref.knowledge.entities import Fit, with_article
from kbcoref.linking.modifiers import read_modifiers
from kbcoref.mentions.candidate import (
    BARE,
    DEFINITE,
    DEMONSTRATIVE,
    NOUN,
    POSSESSED,
    QUANTIFIED,
    CandidateMention,
)
from kbcoref.parsing import deps
from kbcoref.parsing.tree import Token
from kbcoref.sieves.anaphors import Anaphor, as_anaphor, may_be_a_people

# In sentences.
_NEAR = 1
_REACH = 3
_FAR = 7
_MOST_CANDIDATES = 40
_MENTIONS_OF_A_MAIN_SUBJECT = 3
_MAKERS = frozenset("maker manufacturer developer creator producer".split())
_OWNERS = frozenset("publisher owner parent operator".split())


@dataclass(eq=False, slots=True)
class _Antecedent:
    """A named thing, as far as the text has been read."""

    description: Description
    latest: CandidateMention
    # The mention to link to.
    clearest: CandidateMention
    mentions: int = 0
    # It came in as "her brother Tom" or the like.
    is_someones: bool = False


class _Stage:
    """The named things so far, the latest last."""

    def __init__(self) -> None:
        self._antecedents: dict[int, _Antecedent] = {}
        self.main_subject: _Antecedent | None = None

    def see(self, mention: CandidateMention, description: Description) -> None:
        antecedent = self._antecedents.pop(id(description), None) or _Antecedent(
            description, mention, mention
        )
        self._antecedents[id(description)] = antecedent
        antecedent.latest = mention
        antecedent.is_someones |= mention.definiteness == POSSESSED
        if is_plain(mention) and (
            mention.name_group is antecedent.clearest.name_group or not is_plain(antecedent.clearest)
        ):
            antecedent.clearest = mention
        # A text that opens with a name as its subject is usually about it.
        opens = mention.sentence == 0 and mention.head.dep in deps.SUBJECTS and not antecedent.mentions
        antecedent.mentions += _MENTIONS_OF_A_MAIN_SUBJECT if opens else 1
        leader = self.main_subject
        if antecedent.mentions >= (leader.mentions + 1 if leader else _MENTIONS_OF_A_MAIN_SUBJECT):
            self.main_subject = antecedent

    def candidates(self) -> list[_Antecedent]:
        latest = list(islice(reversed(self._antecedents.values()), _MOST_CANDIDATES))
        return [*latest, self.main_subject] if self.main_subject else latest


def lexical_chain(context: Context) -> Iterator[Match]:
    descriptions = describe_names(context)
    clusters, stage = context.clusters, _Stage()
    named = {clusters[p]: descriptions[p.index] for p in context.candidates if _is_true_name(context, p)}
    for mention in context.mentions:
        if clusters[mention] not in named and (anaphor := as_anaphor(mention, context.knowledge)):
            if found := _after_maker(context, anaphor, stage) or _after_name(context, anaphor, stage):
                yield found[0]
                named[clusters[mention]] = found[1]
            elif clusters[mention].first is mention:
                match = _after_list(context, anaphor, descriptions) or _after_noun(context, anaphor)
                # A name's own description has just been tried, and it knows better.
                if match and clusters[match.antecedent] not in named:
                    yield match
        if description := named.get(clusters[mention]):
            stage.see(mention, description)


def _is_true_name(context: Context, mention: CandidateMention) -> bool:
    """Not "the Company", unless it is known as a name."""
    if mention.name_group is None or mention.excluded not in (None, "appositive"):
        return False
    if mention.definiteness == BARE or " " in mention.name_group.name or context.clusters[mention].entity:
        return True
    word = mention.head.lower
    return not (context.knowledge.nouns.senses(word) or context.knowledge.demonym_places(word))


def _after_maker(context: Context, anaphor: Anaphor, stage: _Stage) -> tuple[Match, Description] | None:
    """ "The iPhone maker" is the firm that a source names beside the iPhone."""
    mention = anaphor.mention
    if (
        anaphor.noun not in _MAKERS | _OWNERS
        or mention.head.tag != "NN"
        or "lexical-chain" in context.options.without_uses
    ):
        return None
    inside = context.candidates[mention.index + 1 : mention.index + 4]
    products = (
        one.name_group.linked for one in inside if one.last == mention.head.index - 1 and one.name_group
    )
    for product in filter(None, products):
        for claim in (claim for claim in product.descriptions if " by " in claim.noun):
            firms = [one for one in stage.candidates() if one.latest.collective]
            names = claim.noun.partition(" by ")[2].split()
            makers = (one for one in firms if one.description.subject.split()[0] == names[0])
            if maker := next(makers, None):
                fact = Evidence(claim.source, f"{product.entity.label} is {with_article(claim.noun)}")
                return Match(mention, maker.clearest, "maker", (fact,)), maker.description
            # A firm that the text does not name makes it. An owner may be a third.
            for other in firms if anaphor.noun in _MAKERS else ():
                context.clusters.keep_apart(mention, other.latest)
    return None


def _after_name(context: Context, plain: Anaphor, stage: _Stage) -> tuple[Match, Description] | None:
    mention = plain.mention
    if mention.head.tag in deps.PLURAL_TAGS or plain.size:
        return None
    options = []
    compound = plain.as_compound()
    for antecedent in stage.candidates():
        anaphor = compound if compound.noun in antecedent.description.nouns else plain
        anaphor = _without_position(context, anaphor, antecedent.description)
        fit = antecedent.description.nouns.get(anaphor.noun)
        if fit is None or not _suits(context, anaphor, antecedent, fit):
            continue
        if rule := _rule(context, anaphor, antecedent, fit, antecedent is stage.main_subject):
            options.append((_salience(anaphor, antecedent, fit), antecedent, rule, anaphor))
    if not options:
        return None
    _, antecedent, rule, anaphor = max(options, key=lambda option: option[0])
    description = antecedent.description
    evidence = description.evidence(anaphor.noun)
    if anaphor.origin and anaphor.origin in description.origins:
        evidence += description.evidence(anaphor.origin)
    return Match(mention, antecedent.clearest, rule, evidence), description


def _without_position(context: Context, anaphor: Anaphor, known: Description) -> Anaphor:
    """Sources seldom give a player's position, so "the Danish winger" may be any Danish athlete."""
    if anaphor.origin not in known.origins or anaphor.noun in known.nouns:
        return anaphor
    nouns = context.knowledge.nouns
    sense = nouns.sense_for(anaphor.noun, entity_types.PERSON)
    return anaphor._replace(noun="athlete") if sense and "athlete" in nouns.broader(sense) else anaphor


def _suits(context: Context, anaphor: Anaphor, antecedent: _Antecedent, fit: Fit) -> bool:
    known = antecedent.description
    is_from = known.is_from(read_modifiers(context.parse, anaphor.mention.head, context.knowledge))
    if anaphor.origin and anaphor.origin not in known.origins and not is_from:
        if known.origins or is_from is False or not antecedent.latest.person_name:
            return False
    elif is_from is False:
        return False
    unknown = [word for word in anaphor.epithets if not _is_known_of(word, known, bool(is_from))]
    # "The lantern festival" is a kind of festival, and may well be another one.
    is_narrowed = any(word.tag in deps.NOUN_TAGS and word.lower not in known.nouns for word in unknown)
    if unknown and anaphor.mention.definiteness != DEMONSTRATIVE and (fit.steps or is_narrowed):
        return False
    # WordNet's guess at the noun's type cannot overrule a source that says the entity is one.
    allowed = ("type", "animacy", "gender") if _is_certain(context, anaphor, antecedent, fit) else ("type",)
    return _may_link(context, anaphor.mention, antecedent.latest, allowed)


def _is_known_of(epithet: Token, known: Description, is_from_there: bool) -> bool:
    is_a_place = epithet.text[0].isupper() or epithet.lower == "based"
    return is_from_there if is_a_place else epithet.lower in known.topics


def _is_certain(context: Context, anaphor: Anaphor, antecedent: _Antecedent, fit: Fit) -> bool:
    is_alone = len(context.clusters[anaphor.mention].mentions) == 1
    # Firms are called by nouns for people: the lender, the retailer.
    is_close = not fit.steps or (fit.steps == 1 and antecedent.latest.collective)
    return is_close and is_alone and not context.knowledge.noun(anaphor.noun).gender


def _rule(context: Context, anaphor: Anaphor, antecedent: _Antecedent, fit: Fit, is_main: bool) -> str | None:
    """The looser the fit, the nearer the name must be."""
    mention = anaphor.mention
    distance = mention.sentence - antecedent.latest.sentence
    kinds = context.clusters[antecedent.latest].attributes.entity_type
    kind = min(kinds.values) if kinds and kinds.rank >= GUESS else None
    nouns = context.knowledge.nouns
    is_usual_sense = not nouns.senses(anaphor.noun) or nouns.share(anaphor.noun, kind) >= 0.4
    is_first = context.clusters[mention].first is mention
    if kind == entity_types.TIME or fit.steps > 3:
        return None
    is_people = anaphor.noun in antecedent.description.origins and may_be_a_people(anaphor)
    if is_people and (distance > _NEAR or len(context.clusters[mention].mentions) > 1):
        return None
    if mention.definiteness == POSSESSED and not mention.text.lower().startswith(("our ", "my ")):
        # "His father" is no name for someone who is merely a father.
        is_owned = nouns.kind(anaphor.noun) != entity_types.PERSON or antecedent.is_someones
        is_close = distance <= 2 and not fit.steps and not anaphor.epithets and is_first
        return "possessed-name" if is_owned and is_close and is_usual_sense else None
    if mention.definiteness == POSSESSED and antecedent.mentions < 2:
        return None
    if fit.claim.source == "parser":
        is_salient = is_main or antecedent.latest.head.dep in deps.SUBJECTS
        return "typed-name" if is_salient and is_first and distance <= _NEAR else None
    if is_main and is_usual_sense and fit.steps <= 1:
        return "main-subject"
    if distance <= _NEAR and (is_usual_sense or fit.steps <= 1) and (is_first or not fit.steps):
        return "described-name"
    if not (is_usual_sense and is_first) or anaphor.epithets or fit.steps > 1:
        return None
    if distance <= _REACH or (distance <= _FAR and not fit.steps):
        return "distant-name"
    return None


def _salience(anaphor: Anaphor, antecedent: _Antecedent, fit: Fit) -> float:
    distance = anaphor.mention.sentence - antecedent.latest.sentence
    return (
        math.log2(antecedent.mentions) * 0.6
        - min(distance, _FAR)
        + 0.5 * (antecedent.latest.head.dep in deps.SUBJECTS)
        - 1.2 * fit.steps
        - 1.8 * fit.claim.is_sideline
    )


def _after_list(context: Context, anaphor: Anaphor, descriptions: list[Description]) -> Match | None:
    """ "The two countries" after "France and Spain"."""
    mention = anaphor.mention
    if anaphor.epithets or anaphor.origin or mention.head.tag not in deps.PLURAL_TAGS:
        return None
    for other in islice(context.antecedents(mention, _REACH if anaphor.size else _NEAR), _MOST_CANDIDATES):
        members = [descriptions[member.index] for member in other.members[:_MOST_CANDIDATES]]
        if not members or anaphor.size not in (None, len(members)):
            continue
        fits = [member.nouns.get(anaphor.noun) if member.is_name else None for member in members]
        if all(fit and fit.steps <= 2 for fit in fits) and _may_link(context, mention, other, ()):
            evidence = [fact for member in members for fact in member.evidence(anaphor.noun)]
            return Match(mention, other, "described-list", tuple(dict.fromkeys(evidence)))
    return None


def _after_noun(context: Context, anaphor: Anaphor) -> Match | None:
    """A synonym or a hypernym of a noun. Abstract nouns are related in too many ways to be trusted."""
    mention, is_concrete = anaphor.mention, context.knowledge.nouns.is_concrete
    if anaphor.epithets or anaphor.origin or anaphor.size or mention.definiteness == POSSESSED:
        return None
    if mention.kind != NOUN or not is_concrete(anaphor.noun):
        return None
    for other in islice(context.antecedents(mention, _REACH), _MOST_CANDIDATES):
        if _is_in_mind(other, mention) and is_concrete(head_noun(other)):
            description = describe_noun(context, head_noun(other))
            fit = description.nouns.get(anaphor.noun)
            if fit and _may_link(context, mention, other, ()):
                rule = "hypernym" if fit.steps else "synonym"
                return Match(mention, other, rule, description.evidence(anaphor.noun))
    return None


def _is_in_mind(other: CandidateMention, mention: CandidateMention) -> bool:
    """Whether a common noun brought in a thing that the reader still has before them."""
    if other.kind != NOUN or other.members or other.definiteness == QUANTIFIED:
        return False
    if other.head.dep in (deps.ADVERBIAL_NOUN, deps.PREDICATE_NOUN):
        return False
    # Two definite plurals are usually two sets that overlap: "the spires" and "the towers".
    if mention.head.tag in deps.PLURAL_TAGS and other.definiteness in (DEFINITE, POSSESSED):
        return False
    is_near = mention.sentence - other.sentence <= _NEAR
    return is_near or mention.definiteness == DEMONSTRATIVE or other.head.dep in deps.SUBJECTS


def _may_link(
    context: Context, mention: CandidateMention, other: CandidateMention, allowed: tuple[str, ...]
) -> bool:
    if other.contains(mention) or mention.contains(other) or not context.clusters.may_merge(mention, other):
        return False
    if are_set_against_each_other(mention, other):
        return False
    return clash(context.clusters[mention], context.clusters[other], GUESS) in (None, *allowed)
