"""The weights of the default algorithm. Ten points multiply the odds by e.

`scripts/fit_pronoun_weights.py` rewrites the numbers from labelled text.
"""

from __future__ import annotations

PEOPLE, THINGS, PLURALS = "he-she", "it", "they"

# For he and she, for it, and for they.
WEIGHTS = {
    # The candidate's role and place.
    "subject": (7, 11, 9),
    "after 'there is'": (9, 6, 12),
    "object": (6, 9, 6),
    "possessor": (5, 11, 12),
    "possessor of a subject": (6, 2, 5),
    "predicate": (-6, -9, -15),
    "stands alone": (6, 8, 6),
    "inside another phrase": (-4, -3, -3),
    "in a set-off adverbial": (-2, -10, -2),
    "names a setting": (0, -3, -4),
    "part of a coordination": (-14, -13, -15),
    "modifies a noun": (-9, -11, -8),
    "in brackets": (-7, -2, -5),
    # Its form.
    "a name": (7, -2, -2),
    "a one-word name": (4, -3, 2),
    "no determiner": (-11, -3, -3),
    "quantified": (-8, -11, -11),
    "after 'this'": (1, 7, 4),
    "described further": (5, 6, 1),
    "a person": (6, -1, 6),
    "a time": (-12, -10, -13),
    # Its chain's agreement.
    "animate": (11, 6, 3),
    "gender unknown": (-8, 2, 0),
    "number unknown": (-13, -9, -4),
    "a collective": (0, 0, -6),
    "singular 'they'": (0, 0, -3),
    "singular 'they' for someone known": (0, 0, -14),
    "seems the wrong number": (-16, -17, -16),
    "a name that may be mislabelled": (9, -3, 0),
    # Its chain's history. Each doubling of the mentions counts once, up to five times.
    "often mentioned": (1, 3, 1),
    "the text's first subject": (2, 6, 6),
    "only pronouns so far": (-16, 2, 1),
    # Recency. Sentences and rivals count up to four times; distance once for each doubling from four words.
    "same sentence": (7, 5, 4),
    "sentences back": (-4, -4, -6),
    "earlier paragraph": (2, -6, -5),
    "distance in words": (-2, -5, -4),
    "nearer rivals": (-2, -1, -2),
    "a nearer subject fits": (-8, -3, -8),
    "follows the pronoun": (-7, -23, -25),
    # Syntax and parallelism.
    "subject of the possessive's clause": (8, 11, 13),
    "subject of a clause above": (3, -3, 2),
    "as in 'Ann and her son'": (26, 23, 25),
    "contains the pronoun": (-3, -12, -5),
    "same role": (3, 3, 7),
    "same role with the same word": (9, 16, 6),
    "main subject follows main subject": (16, 14, 12),
    "same pronoun": (17, 8, 10),
    # Quotations and dialogue.
    "takes part in the conversation": (-15, -15, -17),
    "a party to the last two turns": (13, 13, 0),
    "another voice": (-5, 2, 1),
    "inside a quotation": (-11, -17, -11),
    # The score to beat, which depends on the pronoun alone.
    "threshold": (-15, -6, -11),
    "in speech": (0, 3, 3),
    "a possessive": (8, 1, 5),
    "an object": (0, -3, -9),
    "as in 'do it'": (5, 9, 4),
    "subject of 'be'": (-1, 3, -1),
}

COLUMNS = {
    column: {factor: row[number] for factor, row in WEIGHTS.items()}
    for number, column in enumerate((PEOPLE, THINGS, PLURALS))
}
