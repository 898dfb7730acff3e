"""Set phrases whose pronoun stands for nothing that a name could replace."""

from __future__ import annotations

from kbcoref.parsing import deps
from kbcoref.parsing.tree import Token

# The verb before "it", and what must follow. An empty ending is the end of the clause.
_AFTER_VERB = {
    "call": ("a day", "a night", "quits"),
    "face": ("", "that"),
    "get": ("over with",),
    "hit": ("off", "big"),
    "leg": ("", "to", "across", "down", "out", "home"),
    "live": ("up",),
    "make": ("to", "home", "back", "big", "in time", "on time", "through", "out alive", "past", "as far"),
    "overdo": ("",),
    "owe": ("to",),
    "play": ("by ear", "safe", "cool"),
    "rough": ("", "in"),
    "take": ("easy", "for granted that", "upon", "that"),
    "wing": ("", "in", "at", "on"),
}
_LONGEST_ENDING = 3
# The noun after a possessive, and the verbs or prepositions that make an idiom of it.
_POSSESSED = {
    "best": "do try at",
    "bit": "do",
    "breath": "hold catch under",
    "course": "run",
    "entirety": "in",
    "ground": "stand hold",
    "kind": "of",
    "mind": "change make speak",
    "part": "do for",
    "temper": "lose keep",
    "time": "take bide",
    "toll": "take",
    "utmost": "do",
    "way": "make find work on lose force fight",
}


def is_idiomatic_it(tokens: list[Token], it: Token) -> bool:
    """ "It was worth it", "we made it to the wedding"."""
    before, after = tokens[max(0, it.index - 1)], tokens[it.index + 1 : it.index + 1 + _LONGEST_ENDING]
    words = " ".join(word.lower if word.text[0].isalnum() else "." for word in after) or "."
    if before.lower == "worth" or (before.lower == "when" and words.startswith(("comes to", "came to"))):
        return True
    if before.lemma == "make" and after and after[0].tag == "TO":
        return False  # "She made it to sell."
    if before.lemma == "make" and words.startswith("."):
        return any(
            word.lower in ("barely", "just", "finally", "never", "n't", "not") for word in before.children
        )
    return any(f"{words} ".startswith(f"{ending or '.'} ") for ending in _AFTER_VERB.get(before.lemma, ()))


def is_idiomatic_possessive(tokens: list[Token], pronoun: Token) -> bool:
    """ "Build their own", "in its own right", "changed her mind"."""
    before, (noun, *rest) = (
        tokens[pronoun.index - 1],
        tokens[pronoun.index + 1 : pronoun.index + 3] or [pronoun],
    )
    if noun.lower == "own":
        has_noun = noun.dep == deps.ADJECTIVE and noun.head is not None and noun.head.index > noun.index
        return not has_noun or rest[0].lower in ("right", "accord")
    verb = before.head if before.dep == deps.PARTICLE and before.head else before
    return noun.dep not in deps.PREMODIFIERS and verb.lemma in _POSSESSED.get(noun.lower, "").split()
