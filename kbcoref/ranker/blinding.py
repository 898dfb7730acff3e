"""Hide a pronoun's gender from the encoder, where it could only speak through a stereotype."""

from __future__ import annotations

from dataclasses import replace

from kbcoref.clusters.context import Context
from kbcoref.english.attributes import FEMALE, MALE
from kbcoref.mentions.candidate import NAME, CandidateMention
from kbcoref.ranker.features import Features

_AS_HE = {"she": "he", "her": "him", "hers": "his", "herself": "himself"}


def blinded(context: Context, features: Features) -> Features:
    """If "she" is all that has a gender in the text, the encoder reads it as it would with "he"."""
    if not context.options.knowledge or any(map(_may_have_gender, context.candidates)):
        return features
    texts = list(features.words.texts)
    for token in context.parse.tokens:
        if token.lower in _AS_HE:
            word = "his" if token.tag == "PRP$" else _AS_HE[token.lower]
            texts[token.index] = word if token.text.islower() else word.title()
    return replace(features, words=replace(features.words, texts=texts))


def _may_have_gender(mention: CandidateMention) -> bool:
    if mention.pronoun:
        return mention.pronoun.base == "he"
    return mention.kind == NAME or (mention.gender is not None and mention.gender.value in (MALE, FEMALE))
