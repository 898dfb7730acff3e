"""Which of a lexicon's entries a name means, where several share it."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence, Set

from kbcoref.english import entity_types as types
from kbcoref.knowledge.entities import LinkedEntity
from kbcoref.knowledge.lexicon import MOST_NAMESAKES
from kbcoref.knowledge.lookup import Knowledge
from kbcoref.knowledge.nouns import kinds_fit
from kbcoref.linking.clues import Clues, clues_of
from kbcoref.linking.introductions import introduction_of
from kbcoref.linking.surroundings import words_for
from kbcoref.mentions.candidate import CandidateMention, NameGroup
from kbcoref.parsing.tree import Parse

# In log odds. No corpus has lexicons, so these are set and not fitted.
_DECISIVE, _STRONG, _WEAK = 4.0, 2.5, 1.0
_PER_COSINE = 8.0
# Any two words are about this near.
_CHANCE_COSINE = 0.25
_ECHOES = 3
_LEAST_LEAD = 1.2


def choose_namesakes(
    parse: Parse, mentions: list[CandidateMention], name_groups: list[NameGroup], knowledge: Knowledge
) -> None:
    """Give each such name the entry that the text points to, or none."""
    lexicon = knowledge.lexicon
    present = {group.linked for group in name_groups if group.linked}
    for group in [group for group in name_groups if group.linked is None]:
        bearers = lexicon.bearers(group.name) if lexicon else []
        if not 1 < len(bearers) <= MOST_NAMESAKES:
            continue
        if parts := _parted(parse, group, bearers, knowledge):
            place = name_groups.index(group)
            name_groups[place : place + 1] = parts
        elif chosen := _likeliest(bearers, clues_of(group, parse, mentions, knowledge), present):
            group.take(chosen[0], "lexicon", chosen[1])


def _parted(
    parse: Parse, group: NameGroup, bearers: list[LinkedEntity], knowledge: Knowledge
) -> list[NameGroup]:
    """Where the text introduces two of the bearers, a bare use means the one that it introduced last."""
    parts: dict[LinkedEntity, NameGroup] = {}
    current, waiting = None, []
    for use in group.mentions:
        introduction = introduction_of(parse, [use], group.name, knowledge)
        if len(fitting := list(filter(introduction.fits, bearers))) == 1:
            current = parts.setdefault(fitting[0], NameGroup(group.name, label=group.label))
        waiting.append(use)
        if current:
            current.mentions += waiting
            waiting = []
    for linked, part in parts.items():
        part.take(linked, "lexicon")
    return list(parts.values()) if len(parts) > 1 else []


def _likeliest(
    bearers: Sequence[LinkedEntity], clues: Clues, present: Set[LinkedEntity]
) -> tuple[LinkedEntity, float] | None:
    """With its probability. It must lead all the others, and something must speak for it."""
    possible = [one for one in bearers if _is_possible(one, clues)]
    uses = Counter(word for one in possible for word in words_for(one))
    scores = {}
    for one in possible:
        own = [word for word in words_for(one) if uses[word] < len(possible)]
        scores[one] = _support(one, own, clues) + _DECISIVE * (one in present)
    if len(possible) == 1 and (clues.gender or clues.kind):
        scores[possible[0]] += _STRONG
    ranked = sorted(scores, key=scores.__getitem__, reverse=True)
    rivals = [scores[one] for one in ranked[1:]] or [0.0]
    if not ranked or scores[ranked[0]] - max(0, *rivals) < _LEAST_LEAD:
        return None
    return ranked[0], 1 / (1 + sum(math.exp(rival - scores[ranked[0]]) for rival in rivals))


def _is_possible(linked: LinkedEntity, clues: Clues) -> bool:
    if clues.gender and linked.gender and linked.gender.noun != clues.gender:
        return False
    if clues.introduction.fits(linked):
        return True
    return kinds_fit(clues.kind, linked.kind) and not clues.introduction.gives_another_trade(linked)


def _support(linked: LinkedEntity, own_words: list[str], clues: Clues) -> float:
    echoes = clues.surroundings.echoes(own_words)[:_ECHOES]
    score = _PER_COSINE * sum(max(0, cosine - _CHANCE_COSINE) for cosine in echoes)
    score += _DECISIVE * clues.introduction.fits(linked)
    score += _STRONG * (not linked.nouns.keys().isdisjoint(clues.nouns_after))
    score += _STRONG * (linked.gender is not None and linked.gender.noun == clues.gender_after)
    score += _STRONG * (clues.is_firm and linked.kind == types.ORGANIZATION)
    score += _STRONG * (clues.is_only_where and linked.kind == types.PLACE)
    score += _WEAK * (linked.kind is not None and linked.kind == clues.label)
    return score - _STRONG * clues.introduction.gives_another_home(linked)
