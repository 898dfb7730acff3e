"""Find the names in the user's documents."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

from kbcoref.cache_build.progress import Observer, Outcome
from kbcoref.cache_build.sources.tidying import plain
from kbcoref.english import entity_types
from kbcoref.errors import InputError
from kbcoref.inputs import Failure
from kbcoref.intake import Intake
from kbcoref.knowledge.lookup import Knowledge
from kbcoref.options import Options, StrPath
from kbcoref.parsing.parser import Parser
from kbcoref.parsing.tree import Parse

_LONGEST_NAME = 100
_NOT_NAMES = (entity_types.TIME, entity_types.QUANTITY)


def names_in_documents(
    paths: Sequence[Path], model: StrPath | None, observer: Observer, outcome: Outcome
) -> list[str]:
    """Sorted. A document that cannot be read is reported, and the others are still used."""
    # With the user's cache, a second run could find other names than the first.
    knowledge = Knowledge(Options(starter_only=True))
    parser = Parser(model, states=False, true_case=knowledge.true_case, is_given_name=knowledge.is_given_name)
    intake = Intake(warn=observer.note)
    files = intake.files([str(path) for path in paths])
    names: set[str] = set()
    for done, file in enumerate(files, 1):
        for document in intake.read(file):
            if isinstance(document, Failure):
                outcome.errors.append(document.message)
                continue
            try:
                names.update(names_in(parser.parse(document)))
            except InputError as error:
                outcome.errors.append(str(error))
        observer.progress("Finding names", done, len(files))
    return sorted(names)


def names_in(parse: Parse) -> Iterator[str]:
    """The parser's entities, and runs of proper nouns: each finds names that the other misses."""
    spans = [(entity.first, entity.last) for entity in parse.entities if entity.type not in _NOT_NAMES]
    for (_, is_proper), run in groupby(
        parse.tokens, lambda token: (token.sentence, token.tag.startswith("NNP"))
    ):
        tokens = list(run)
        if is_proper and not all(token.entity and token.entity.type in _NOT_NAMES for token in tokens):
            spans.append((tokens[0].index, tokens[-1].index))
    for first, last in spans:
        # Both "McDonald's" and "McDonald", both "The Hague" and "Hague".
        starts = {first, first + 1} if parse.tokens[first].lower == "the" else {first}
        ends = {last, last - 1} if parse.tokens[last].tag == "POS" else {last}
        for name in (plain(parse.words(start, end)) for start in starts for end in ends):
            # An address is private, and is the name of nothing.
            if 1 < len(name) <= _LONGEST_NAME and any(map(str.isalpha, name)) and not _is_address(name):
                yield name


def _is_address(name: str) -> bool:
    return "@" in name or "://" in name
