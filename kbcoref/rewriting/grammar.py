"""The small repairs that keep a sentence grammatical when a name takes a pronoun's place."""

from __future__ import annotations

from collections.abc import Iterator

from kbcoref.parsing import deps
from kbcoref.parsing.tree import Token

_FULL_FORMS = {"ll": "will", "ve": "have", "re": "are"}
_IRREGULAR = {"are": "is", "were": "was", "have": "has", "do": "does", "go": "goes"}
_RARELY_PASSIVE = frozenset(
    """agreed arrived become been begun changed come decided died disappeared escaped failed fallen got gotten
    grown had happened left lived moved promised resigned returned risen slept tried won worked""".split()
)
_GIVING = frozenset("give hand lend offer owe send teach tell".split())
_ESCORTING = frozenset("drive walk take bring send escort carry follow fly accompany welcome".split())
_NEVER_POSSESSED = frozenset({"DT", "IN", "TO", "CC", "PRP", "PRP$", "RP", "MD", ",", ".", ":", "''"})


def possessive(words: str, apostrophe: str, *, plural: bool) -> str:
    if words.endswith(("'s", "’s")):
        return words
    return words + apostrophe + ("" if plural and words[-1] in "sS" else "s")


def is_possessive_her(her: Token, following: Token | None, chain: set[Token]) -> bool:
    """The words around it overrule the parser where they can. `chain` holds the heads of her mentions."""
    if following is None or following.sentence != her.sentence:
        return False
    if following.tag in _NEVER_POSSESSED and following.lower != "every":
        return False
    if following.lower == "home" and _is_escorted(her, following, chain):
        return False
    return following.lower == "own" or (her.dep == deps.POSSESSOR and not _is_recipient(her, chain))


def _is_escorted(her: Token, home: Token, chain: set[Token]) -> bool:
    """As in "Tom drove her home"."""
    verb = home.head
    if verb is None or verb.index + 1 != her.index or verb.lemma not in _ESCORTING:
        return False
    return verb.child(deps.SUBJECT) not in chain


def _is_recipient(her: Token, chain: set[Token]) -> bool:
    """Compare "Tom gave her flowers" with "Ann gave her speech" and "Tom gave her flowers to Eve"."""
    linked = her.head
    verb = linked.head if linked and linked.dep == deps.OBJECT else None
    if linked is None or verb is None or verb.lemma not in _GIVING or verb.index + 1 != her.index:
        return False
    subject = verb.child(deps.SUBJECT)
    has_recipient = any(w.lower == "to" or w.dep == deps.PARTICLE for w in (*verb.children, *linked.children))
    is_bare_object = verb.lemma == "give" or linked.tag in deps.PLURAL_TAGS
    someone_else = subject is not None and subject not in chain
    return someone_else and is_bare_object and not has_recipient and not verb.child(deps.INDIRECT_OBJECT)


def full_form(clitic: Token, after: list[Token]) -> str | None:
    """The verb that "'s", "'d", "'ll", "'ve" or "'re" stands for, given the words after it."""
    letters = clitic.lower.lstrip("'")
    if letters not in ("s", "d"):
        return _FULL_FORMS.get(letters)
    word = next((w for w in after if w.tag != "RB" or w.lower in ("better", "rather")), clitic)
    participle = word.tag in ("VBN", "VBD")
    if letters == "d":
        return "had" if participle or word.lower in ("better", "best") else "would"
    perfect = participle and (clitic.dep == deps.AUXILIARY or word.child(deps.OBJECT) is not None)
    naming = word.lemma in ("call", "name", "know") and clitic.dep == deps.PASSIVE_AUXILIARY
    return "has" if word.lower in _RARELY_PASSIVE or (perfect and not naming) else "is"


def agreeing_verbs(subject: Token) -> Iterator[Token]:
    """The verbs that take their number from a subject: "want" and "are" in "They want it and are paying"."""
    if subject.head is None or subject.dep == deps.CONJUNCT or subject.child(deps.CONJUNCT):
        return
    verbs = [subject.head]
    for verb in verbs:
        auxiliary = verb.child(*deps.AUXILIARIES)
        finite = auxiliary or verb
        if finite.tag in ("VBP", "VB") or finite.lower == "were":
            yield finite
        for conjunct in verb.children:
            if conjunct.dep == deps.CONJUNCT and not conjunct.child(*deps.SUBJECTS):
                # In "They will come and see", "will" governs both.
                own_auxiliary = conjunct.child(*deps.AUXILIARIES)
                if auxiliary is None or own_auxiliary or conjunct.tag == "VBP":
                    verbs.append(conjunct)


def singular_verb(verb: str) -> str:
    lower = verb.lower()
    if lower in _IRREGULAR:
        return match_case(_IRREGULAR[lower], verb)
    if lower in ("be", "ai") or not lower.isalpha():
        return verb
    if lower.endswith(("s", "x", "z", "ch", "sh", "o")) and not lower.endswith("oo"):
        return match_case(lower + "es", verb)
    if lower.endswith("y") and lower[-2:-1] not in "aeiou":
        return match_case(lower[:-1] + "ies", verb)
    return match_case(lower + "s", verb)


def match_case(words: str, model: str) -> str:
    if len(model) > 1 and model.isupper():
        return words.upper()
    # "iPhone" and "eBay" keep their small letter.
    if model.lstrip("'’")[:1].isupper() and not words[1:2].isupper():
        return words[0].upper() + words[1:]
    return words
