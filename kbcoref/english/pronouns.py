"""What each English pronoun says of its referent."""

from __future__ import annotations

from typing import NamedTuple

from kbcoref.english.attributes import (
    ANIMATE,
    FEMALE,
    FIRST,
    INANIMATE,
    MALE,
    NEUTER,
    PLURAL,
    SECOND,
    SINGULAR,
    THIRD,
)


class Pronoun(NamedTuple):
    """None is unknown. `base` is the subject form: "she" for "herself"."""

    base: str
    person: str = THIRD
    number: str | None = None
    gender: str | None = None
    animacy: str | None = None
    possessive: bool = False
    reflexive: bool = False
    relative: bool = False
    demonstrative: bool = False


def _forms(pronoun: Pronoun, plain: str, possessive: str = "", reflexive: str = "") -> dict[str, Pronoun]:
    return {
        **dict.fromkeys(plain.split(), pronoun),
        **dict.fromkeys(possessive.split(), pronoun._replace(possessive=True)),
        **dict.fromkeys(reflexive.split(), pronoun._replace(reflexive=True)),
    }


PERSONAL = {
    **_forms(Pronoun("i", FIRST, SINGULAR, None, ANIMATE), "i me", "my mine", "myself"),
    **_forms(Pronoun("we", FIRST, PLURAL, None, ANIMATE), "we us 's", "our ours", "ourselves ourself"),
    **_forms(Pronoun("you", SECOND, None, None, ANIMATE), "you ya ye", "your yours"),
    **_forms(Pronoun("you", SECOND, SINGULAR, None, ANIMATE), "thou thee", "thy thine", "yourself thyself"),
    **_forms(Pronoun("you", SECOND, PLURAL, None, ANIMATE), "y'all", "", "yourselves"),
    **_forms(Pronoun("he", THIRD, SINGULAR, MALE, ANIMATE), "he him", "his", "himself"),
    **_forms(Pronoun("she", THIRD, SINGULAR, FEMALE, ANIMATE), "she her", "hers", "herself"),
    **_forms(Pronoun("it", THIRD, SINGULAR, NEUTER, INANIMATE), "it", "its", "itself"),
    **_forms(Pronoun("they", THIRD, PLURAL), "they them 'em em", "their theirs", "themselves themself"),
}
DEMONSTRATIVE = {
    **_forms(Pronoun("this", THIRD, SINGULAR, NEUTER, INANIMATE, demonstrative=True), "this that"),
    **_forms(Pronoun("these", THIRD, PLURAL, demonstrative=True), "these those"),
}
RELATIVE = {
    **_forms(Pronoun("who", relative=True), "who whom", "whose"),
    **_forms(Pronoun("which", relative=True), "which that"),
}
POSSESSIVE_HER = PERSONAL["her"]._replace(possessive=True)
