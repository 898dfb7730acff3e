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
    "object": (6, 9, 7),
    "possessor": (5, 11, 13),
    "possessor of a subject": (5, 2, 3),
    "predicate": (-7, -9, -15),
    "stands alone": (6, 8, 5),
    "inside another phrase": (-4, -3, -3),
    "in a set-off adverbial": (-2, -10, -2),
    "names a setting": (-1, -3, -3),
    "part of a coordination": (-14, -13, -15),
    "modifies a noun": (-9, -11, -9),
    "in brackets": (-7, -2, -5),
    # Its form.
    "a name": (7, -2, -2),
    "a one-word name": (5, -3, 1),
    "no determiner": (-12, -3, -3),
    "quantified": (-8, -11, -11),
    "after 'this'": (1, 7, 4),
    "described further": (5, 6, 1),
    "a person": (6, -1, 6),
    "a time": (-12, -10, -13),
    # Its chain's agreement.
    "animate": (11, 6, 3),
    "gender unknown": (-8, 3, 0),
    "number unknown": (-14, -10, -6),
    "a collective": (0, 0, -6),
    "singular 'they'": (0, 0, -8),
    "singular 'they' for someone known": (0, 0, -14),
    "seems the wrong number": (-16, -19, -19),
    "a name that may be mislabelled": (10, -2, 0),
    # Its chain's history. Each doubling of the mentions counts once, up to five times.
    "often mentioned": (1, 4, 1),
    "the text's first subject": (2, 6, 6),
    "only pronouns so far": (-16, 2, 1),
    # Recency. Sentences and rivals count up to four times; distance once for each doubling from four words.
    "same sentence": (7, 5, 5),
    "sentences back": (-4, -4, -7),
    "earlier paragraph": (2, -6, -5),
    "distance in words": (-3, -5, -4),
    "nearer rivals": (-2, -1, -2),
    "a nearer subject fits": (-8, -3, -7),
    "follows the pronoun": (-7, -23, -25),
    # Syntax and parallelism.
    "subject of the possessive's clause": (8, 11, 13),
    "subject of a clause above": (3, -3, 2),
    "as in 'Ann and her son'": (26, 23, 25),
    "contains the pronoun": (-3, -12, -6),
    "same role": (3, 3, 8),
    "same role with the same word": (8, 16, 5),
    "main subject follows main subject": (16, 14, 13),
    "same pronoun": (17, 8, 10),
    # Quotations and dialogue.
    "takes part in the conversation": (-14, -15, -17),
    "a party to the last two turns": (12, 12, 0),
    "another voice": (-5, 2, 1),
    "inside a quotation": (-11, -17, -10),
    # The score to beat, which depends on the pronoun alone.
    "threshold": (-15, -7, -12),
    "in speech": (0, 3, 4),
    "a possessive": (8, 1, 6),
    "an object": (0, -4, -9),
    "as in 'do it'": (4, 8, 2),
    "subject of 'be'": (-1, 3, -2),
}

COLUMNS = {
    column: {factor: row[number] for factor, row in WEIGHTS.items()}
    for number, column in enumerate((PEOPLE, THINGS, PLURALS))
}
