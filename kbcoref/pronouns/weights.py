"""The weights of the default algorithm. Ten points multiply the odds by e.

`scripts/fit_pronoun_weights.py` rewrites the numbers from labelled text.
"""

from __future__ import annotations

PEOPLE, THINGS, PLURALS = "he-she", "it", "they"

# For he and she, for it, and for they.
WEIGHTS = {
    # The candidate's role and place.
    "subject": (7, 9, 10),
    "after 'there is'": (12, 10, 18),
    "object": (7, 8, 7),
    "possessor": (6, 11, 15),
    "possessor of a subject": (6, 3, 2),
    "predicate": (-10, -7, -15),
    "stands alone": (6, 8, 5),
    "inside another phrase": (-4, -5, -4),
    "in a set-off adverbial": (-3, -12, -2),
    "names a setting": (-4, -4, -3),
    "part of a coordination": (-12, -11, -14),
    "modifies a noun": (-11, -10, -10),
    "in brackets": (-10, -5, -7),
    # Its form.
    "a name": (6, -2, -4),
    "a one-word name": (5, -1, 2),
    "a name with an article": (-4, 0, -5),
    "no determiner": (-12, -2, -3),
    "quantified": (-8, -11, -11),
    "after 'this'": (1, 7, 6),
    "described further": (5, 6, 2),
    "a person": (10, 3, 8),
    "an organisation": (8, 0, 5),
    "a time": (-16, -11, -14),
    # Its chain's agreement.
    "animate": (6, -7, 1),
    "gender unknown": (-7, 1, 0),
    "number unknown": (-14, -10, -5),
    "a collective": (0, 0, -6),
    "singular 'they'": (0, 0, -14),
    "singular 'they' for a name": (0, 0, -13),
    "seems the wrong number": (-14, -16, -16),
    "seems the wrong kind of thing": (-2, -6, 0),
    # Its chain's history. Each doubling of the mentions counts once, up to five times.
    "often mentioned": (1, 2, 0),
    "the text's first subject": (2, 2, 0),
    "only pronouns so far": (-17, 2, -3),
    # Recency. Sentences and rivals count up to four times; distance once for each doubling from four words.
    "same sentence": (8, 4, 3),
    "sentences back": (-4, -5, -8),
    "earlier paragraph": (2, -4, -6),
    "distance in words": (-3, -4, -5),
    "nearer rivals": (-3, -1, -2),
    "a nearer subject fits": (-6, -3, -8),
    "follows the pronoun": (-7, -24, -25),
    # Syntax and parallelism.
    "subject of the possessive's clause": (9, 11, 13),
    "subject of a clause above": (4, -4, 2),
    "as in 'Ann and her son'": (24, 21, 24),
    "contains the pronoun": (-2, -15, -7),
    "same role": (3, 2, 7),
    "same role with the same word": (10, 16, 3),
    "main subject follows main subject": (17, 14, 13),
    "same pronoun": (18, 9, 11),
    "same pronoun, further back": (21, 12, 18),
    # Quotations.
    "another voice": (-5, 2, 1),
    "inside a quotation": (-16, -19, -13),
    # The score to beat, which depends on the pronoun alone.
    "threshold": (-16, 2, -8),
    "a demonstrative": (0, 11, 11),
    "a possessive": (7, -3, 4),
    "an object": (0, -4, -8),
    "as in 'do it'": (1, 4, -2),
    "subject of 'be'": (-1, 3, -2),
}

COLUMNS = {
    column: {factor: row[number] for factor, row in WEIGHTS.items()}
    for number, column in enumerate((PEOPLE, THINGS, PLURALS))
}
