"""How likely it is that two things of like names are one. scripts/fit_merging.py fits the weights."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from functools import cache
from math import exp, log1p
from pathlib import Path
from typing import NamedTuple

from kbcoref.entities import contradictions as against
from kbcoref.entities import likeness as alike
from kbcoref.entities.background import closeness, famous_bearers, given_name_bearers, is_ordinary
from kbcoref.entities.contradictions import Contradiction, contradictions, nouns_agree, share_a_tie
from kbcoref.entities.likeness import Likeness, likeness
from kbcoref.entities.names import keys_of
from kbcoref.entities.passages import COSINE_OF_A_STORY, USUAL_COSINE
from kbcoref.entities.profiles import Profile

WEIGHTS = Path(__file__).with_name("weights.json")

CONTRADICTED, OUTWEIGHED = "contradicted", "contradicted within one story"
RARE_SHARED, FAMOUS_SHARED = "their documents share other names", "their documents share well-known names"
NEAR_TOPIC, FAR_TOPIC = "their passages are on one topic", "their passages are on other topics"
ONE_DOCUMENT, SAME_WORDS = "they are in one document", "their passages have the same words"
SAME_NOUNS, SAME_TIE = "they are described alike", "they have one employer or place"
OTHER_LABELS, OTHER_TYPES = "only one seems to be a person", "they seem to be of other types"
UNSUPPORTED, RIVALLED = "nothing else is shared", "another bearer fits as well"
COMMON_NAME, UNLINKED = "many people have the name", "only one was linked to a known thing"

# In log odds.
_AS_WELL, _MOST_ODDS = 1.0, 30.0
# A passage of fewer plain words counts for less.
_TELLING_WORDS = 15
# As many bearers of a given name, or famous bearers of a surname, make a name wholly common.
_COMMON_GIVEN, _RARE_GIVEN, _COMMON_SURNAME = 1_000_000, 5_000, 12
_RARE, _COMMON = 0.1, 0.5


class Comparison(NamedTuple):
    likeness: Likeness
    # The log of the odds that they are one.
    score: float
    signs: dict[str, float]
    shared: int
    contradictions: tuple[str, ...]

    @property
    def is_barred(self) -> bool:
        """These are rules, since the labelled data has too few namesakes to teach them."""
        return CONTRADICTED in self.signs or UNSUPPORTED in self.signs

    @property
    def is_enough(self) -> bool:
        """One name is one thing unless something speaks against it. A doubt about that is only reported."""
        kind, name, _ = self.likeness
        is_distinct = kind == alike.ONE_WORD and OTHER_TYPES not in self.signs and not is_ordinary(name)
        return not self.is_barred and (
            self.score > 0 or kind in (alike.SAME_ID, alike.FULL_NAME) or is_distinct
        )

    @property
    def confidence(self) -> float:
        return 1 / (1 + exp(min(-self.score, _MOST_ODDS)))

    def among(self, others: Iterable[Comparison]) -> Comparison:
        """The same, less sure for each other thing that fits about as well."""
        rivals = log1p(sum(not one.is_barred and one.score > self.score - _AS_WELL for one in others))
        if not rivals:
            return self
        return self._replace(
            score=self.score + weights()[RIVALLED] * rivals, signs=self.signs | {RIVALLED: rivals}
        )

    def reason(self, known_id: str | None) -> str:
        kind, short, full = self.likeness
        if kind == alike.SAME_ID:
            return f"both are {known_id}"
        if kind in alike.SHORT_FORMS:
            kind = f"{short} is short for {full}"
        elif kind not in alike.SAME_NAME:
            kind = f"{short} is {'another name for' if kind == alike.ALIAS else 'a form of'} {full}"
        names = f"{self.shared} other name{'s' * (self.shared > 1)}"
        return f"{kind}, and their documents share {names}" if self.shared else kind

    def evidence(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """For and against, in words. That the names are alike always speaks for it."""
        kind, fitted = self.likeness.kind, weights()
        others = [sign for sign in self.signs if sign not in (kind, CONTRADICTED, OUTWEIGHED)]
        return (
            (kind, *(sign for sign in others if fitted[sign] > 0)),
            (*self.contradictions, *(sign for sign in others if fitted[sign] < 0)),
        )


@cache
def weights() -> dict[str, float]:
    return dict(json.loads(WEIGHTS.read_text(encoding="utf-8")))


def compare(new: Profile, old: Profile) -> Comparison | None:
    """None if their names are not alike, or the knowledge has them as two things."""
    if new.known_id and old.known_id and new.known_id != old.known_id:
        return None
    if (how := likeness(new, old)) is None:
        return None
    signs = {how.kind: 1.0}
    shared = set(new.neighbours).intersection(old.neighbours) - {
        new.keys.key,
        *(k.key for k in old.keys_for(old.names)),
    }
    if new.last_document == old.last_document:
        # The resolver saw both and left them apart, and their other names are bound to be the same.
        signs[ONE_DOCUMENT] = 1.0
    else:
        famous = len(shared.intersection(new.famous + old.famous))
        signs |= {RARE_SHARED: log1p(len(shared) - famous), FAMOUS_SHARED: log1p(famous)}
        if new.passages and old.passages:
            cosine = closeness(new.passages, old.passages)
            words = min(max(one.count(" ") for one in side.passages) + 1 for side in (new, old))
            topic = (cosine - USUAL_COSINE) * min(1, words / _TELLING_WORDS)
            signs[NEAR_TOPIC if topic > 0 else FAR_TOPIC] = abs(topic)
            signs[SAME_WORDS] = new.passages[0] in old.passages
    signs |= _of_things(new, old, how)
    signs[UNSUPPORTED] = _lacks_support(how, signs, bool(new.type and old.type))
    found = list(contradictions(new, old))
    if found:
        is_outweighed = all(_is_outweighed(one, how, signs, len(shared)) for one in found)
        signs[OUTWEIGHED if is_outweighed else CONTRADICTED] = 1.0
    signs, fitted = {sign: value for sign, value in signs.items() if value}, weights()
    score = sum([fitted[sign] * value for sign, value in signs.items()])
    return Comparison(how, score, signs, len(shared), tuple([one.words for one in found]))


def _is_one_story(signs: dict[str, float]) -> bool:
    return signs.get(NEAR_TOPIC, 0) >= COSINE_OF_A_STORY - USUAL_COSINE


def _is_outweighed(contradiction: Contradiction, how: Likeness, signs: dict[str, float], shared: int) -> bool:
    """In one story, a wrong pronoun or label is likelier than a namesake, and a mayor may be a lawyer."""
    is_one_story = _is_one_story(signs)
    match contradiction.kind:
        case against.DESCRIPTION:
            return shared > 0 or is_one_story
        case against.REMOTE:  # any two texts may name London
            return bool(signs.get(RARE_SHARED)) or is_one_story or (shared > 1 and NEAR_TOPIC in signs)
        case against.NATURE:  # but a Mr Hill and a Ms Hill are kin
            if how.kind == alike.FULL_NAME and (is_one_story or (shared and NEAR_TOPIC in signs)):
                return True
            return how.kind in alike.SAME_NAME and (ONE_DOCUMENT in signs or shared + is_one_story >= 2)
        case against.TIE:  # two hospitals are on one topic anyway
            return ONE_DOCUMENT not in signs and shared >= 3
    return False


def _of_things(new: Profile, old: Profile, how: Likeness) -> Iterator[tuple[str, float]]:
    yield SAME_NOUNS, bool(nouns_agree(new, old))
    yield SAME_TIE, bool(new.ties) and share_a_tie(new, old)
    if how.kind in (alike.SAME_ID, alike.VOUCHED):
        return
    if new.type and old.type and new.type != old.type:
        yield (OTHER_LABELS if new.is_person or old.is_person else OTHER_TYPES), 1.0
    if how.kind != alike.FULL_NAME:
        yield UNLINKED, bool(new.known_id) != bool(old.known_id)
    if (new.is_person or old.is_person) and how.kind in (alike.ONE_WORD, alike.SURNAME, alike.GIVEN_NAME):
        yield COMMON_NAME, _commonness(keys_of(how.short, True).key)


def _lacks_support(how: Likeness, signs: dict[str, float], is_typed: bool) -> bool:
    """Whether the likeness is of a kind that is too little by itself, and nothing adds to it."""
    is_one_story = _is_one_story(signs)
    if how.kind == alike.PART:  # as often a rival: the National Party and the Awami National Party
        return not (is_one_story and signs.get(RARE_SHARED, 0) >= log1p(2))
    if how.kind not in (alike.ONE_WORD, alike.ALIAS, *alike.SHORT_FORMS):
        return False
    if how.kind == alike.LAST_WORD and not is_typed and is_ordinary(how.short):
        return not (is_one_story or signs.get(ONE_DOCUMENT))  # "Usage" is not "Advanced Usage"
    if any(signs.get(sign) for sign in (RARE_SHARED, ONE_DOCUMENT, SAME_WORDS, SAME_NOUNS, SAME_TIE)):
        return False
    if signs.get(COMMON_NAME, 0) > _COMMON and how.kind != alike.SURNAME:
        return not is_one_story
    if how.kind in (alike.ALIAS, alike.LAST_WORD) and is_ordinary(how.short):
        return not (is_one_story or (signs.get(NEAR_TOPIC) and signs.get(FAMOUS_SHARED)))
    if how.kind == alike.SURNAME and not (signs.get(COMMON_NAME, 0) > _RARE or is_ordinary(how.short)):
        return False
    # The linker saw this word and would not link it.
    return bool(signs.get(UNLINKED)) and not (signs.get(NEAR_TOPIC) or signs.get(FAMOUS_SHARED))


def _commonness(word: str) -> float:
    """From 0 to 1."""
    given = log1p(given_name_bearers(word) / _RARE_GIVEN) / log1p(_COMMON_GIVEN / _RARE_GIVEN)
    return min(1.0, max(given, famous_bearers(word) / _COMMON_SURNAME))
