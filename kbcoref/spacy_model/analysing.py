"""Let a spaCy pipeline analyse our words, and take over what it says."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from kbcoref.english import entity_types
from kbcoref.reader.analysis import Analysis, Name

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

_ENTITY_TYPES = {
    **dict.fromkeys(("PERSON", "PER"), entity_types.PERSON),
    "ORG": entity_types.ORGANIZATION,
    "GPE": entity_types.PLACE,
    "LOC": entity_types.PLACE,
    "FAC": entity_types.FACILITY,
    "EVENT": entity_types.EVENT,
    "WORK_OF_ART": entity_types.WORK,
    "LAW": entity_types.WORK,
    "PRODUCT": entity_types.PRODUCT,
    "LANGUAGE": entity_types.LANGUAGE,
    "NORP": entity_types.NATIONALITY,
    "DATE": entity_types.TIME,
    "TIME": entity_types.TIME,
    **dict.fromkeys(("CARDINAL", "ORDINAL", "MONEY", "PERCENT", "QUANTITY"), entity_types.QUANTITY),
}


def doc_of(nlp: Language, words: list[str], spaces: list[bool], sentence_starts: Sequence[int] | None) -> Doc:
    from spacy.tokens import Doc

    # The tokeniser's expansions ("n't" is "not") are among a model's inputs, so it makes the Doc if it can.
    doc = nlp.make_doc("".join([word + " " * space for word, space in zip(words, spaces, strict=True)]))
    if [token.text for token in doc] != words:
        doc = Doc(nlp.vocab, words, spaces)
    if sentence_starts:
        starts = set(sentence_starts)
        for token in doc:
            token.is_sent_start = token.i in starts
    return doc


def analysis_of(doc: Doc) -> Analysis:
    offsets, flags = doc.to_array(["HEAD", "SENT_START"]).view("int64").T.tolist()
    heads = [place + offset for place, offset in enumerate(offsets)]
    starts = [0, *(place for place, flag in enumerate(flags) if place and flag == 1)]
    return Analysis(
        [token.tag_ for token in doc], [token.dep_ for token in doc], heads, starts, list(_names(doc))
    )


def _names(doc: Doc) -> Iterator[Name]:
    """OntoNotes takes a name's article and possessive mark for parts of it. We do not."""
    for found in doc.ents:
        if kind := _ENTITY_TYPES.get(found.label_):
            first, last = found.start, found.end - 1
            if kind not in entity_types.NUMERIC:
                first += first < last and doc[first].lower_ == "the"
                last -= first < last and doc[last].tag_ == "POS" and doc[last].head.dep_ in ("poss", "nmod")
            yield Name(first, last, kind)
