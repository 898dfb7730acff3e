"""The parser takes the "do" of "Banco do Brasil" for a verb, so it is shown "de" instead."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from kbcoref.english.names import PORTUGUESE_PARTICLES
from kbcoref.english.words import FUNCTION_WORDS

if TYPE_CHECKING:
    from spacy.tokens import Doc

# After these, a name can be the subject of a bare "do".
_BEFORE_A_SUBJECT = frozenset(
    """can could will would shall should may might must do does did n't let lets make makes made help helps
    helped see saw watch watched have had""".split()
)


def with_familiar_particles(doc: Doc) -> Doc:
    from spacy.tokens import Doc

    particles = np.array([doc.vocab.strings.add(word) for word in PORTUGUESE_PARTICLES], np.uint64)
    found = np.flatnonzero(np.isin(doc.to_array("ORTH"), particles)).tolist()
    places = {place for place in found if 0 < place < len(doc) - 1 and _is_in_a_name(doc, place)}
    if not places:
        return doc
    words = ["de" if token.i in places else token.text for token in doc]
    spaces = [bool(token.whitespace_) for token in doc]
    return Doc(doc.vocab, words, spaces, sent_starts=[token.is_sent_start for token in doc])


def _is_in_a_name(doc: Doc, place: int) -> bool:
    before, after = doc[place - 1], doc[place + 1]
    if not all(word.is_title and word.lower_ not in FUNCTION_WORDS for word in (before, after)):
        return False
    if doc[place].text != "do":
        return True
    first = place - 1
    while first and doc[first - 1].is_title and doc[first - 1].lower_ not in _BEFORE_A_SUBJECT:
        first -= 1
    # "Do" is singular. A plural beside it belongs to a clause: "Only in Texas do Republicans win."
    return not after.text.endswith("s") and not (first and doc[first - 1].lower_ in _BEFORE_A_SUBJECT)
