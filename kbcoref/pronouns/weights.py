"""The weights of the default algorithm. Ten points multiply the odds by e.

`scripts/fit_pronoun_weights.py` rewrites the numbers from labelled text.
"""

from __future__ import annotations

PEOPLE, THINGS, PLURALS = "he-she", "it", "they"

# For he and she, for it, and for they.
WEIGHTS = {
    # The candidate's role and place.
    "subject": (7, 11, 10),
    "after 'there is'": (9, 6, 12),
    "object": (6, 10, 7),
    "possessor": (5, 11, 14),
    "possessor of a subject": (5, 2, 2),
    "predicate": (-8, -8, -15),
    "stands alone": (6, 7, 5),
    "inside another phrase": (-4, -3, -3),
    "in a set-off adverbial": (-1, -10, -1),
    "names a setting": (0, -3, -3),
    "part of a coordination": (-14, -13, -14),
    "modifies a noun": (-9, -10, -9),
    "in brackets": (-8, -2, -6),
    # Its form.
    "a name": (8, -2, -2),
    "a one-word name": (4, -2, 1),
    "a name with an article": (1, 2, -2),
    "no determiner": (-11, -3, -3),
    "quantified": (-9, -12, -11),
    "after 'this'": (1, 8, 4),
    "described further": (6, 6, 1),
    "a person": (9, 0, 5),
    "a time": (-12, -10, -13),
    # Its chain's agreement.
    "animate": (8, -6, 3),
    "gender unknown": (-8, 2, 0),
    "number unknown": (-14, -10, -6),
    "a collective": (0, 0, -6),
    "singular 'they'": (0, 0, -9),
    "singular 'they' for a name": (0, 0, -14),
    "seems the wrong number": (-14, -18, -19),
    "a name that may be mislabelled": (9, -3, 0),
    # Its chain's history. Each doubling of the mentions counts once, up to five times.
    "often mentioned": (1, 3, 1),
    "the text's first subject": (2, 5, 5),
    "only pronouns so far": (-15, 2, 1),
    # Recency. Sentences and rivals count up to four times; distance once for each doubling from four words.
    "same sentence": (9, 5, 5),
    "sentences back": (-4, -4, -6),
    "earlier paragraph": (1, -5, -5),
    "distance in words": (-3, -5, -5),
    "nearer rivals": (-2, -1, -2),
    "a nearer subject fits": (-8, -2, -8),
    "follows the pronoun": (-8, -24, -26),
    # Syntax and parallelism.
    "subject of the possessive's clause": (9, 11, 13),
    "subject of a clause above": (4, -4, 2),
    "as in 'Ann and her son'": (25, 23, 25),
    "contains the pronoun": (-2, -13, -5),
    "same role": (4, 3, 8),
    "same role with the same word": (10, 17, 6),
    "main subject follows main subject": (17, 14, 13),
    "same pronoun": (19, 9, 10),
    # Quotations.
    "another voice": (-5, 1, 1),
    "inside a quotation": (-15, -19, -12),
    # The score to beat, which depends on the pronoun alone.
    "threshold": (-15, -7, -12),
    "in speech": (0, 3, 4),
    "a possessive": (7, 0, 6),
    "an object": (0, -4, -9),
    "as in 'do it'": (5, 9, 2),
    "subject of 'be'": (-1, 4, -1),
}

COLUMNS = {
    column: {factor: row[number] for factor, row in WEIGHTS.items()}
    for number, column in enumerate((PEOPLE, THINGS, PLURALS))
}
