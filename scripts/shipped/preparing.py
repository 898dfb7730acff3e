"""Label the sources and make lessons of them, on all the cores."""

from __future__ import annotations

import gc
import math
import multiprocessing
import random
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import torch

from kbcoref.options import make_options
from kbcoref.pipeline import Pipeline
from kbcoref.threads import share_cores, single_threaded_blas, usable_cores
from kbcoref.training.examples import Teach

from .labelling import Analyser, Store, analyse, as_shown
from .lessons import Lesson, lessons_of
from .sources import DEV_SOURCES, SOURCES, read_source
from .texts import Text

CORES = usable_cores()
_CHARACTERS_A_TASK = 150_000


class Part(NamedTuple):
    source: str
    texts: list[Text]
    # The share of its source's drawn texts that comes before it.
    place: float


def read_parts(shares: Mapping[str, float], data: Path, seed: int = 0) -> list[Part]:
    """So much of each source, drawn at random."""

    def drawn(name: str) -> list[Text]:
        texts = read_source(name, data)
        random.Random(seed).shuffle(texts)
        return texts[: math.ceil(shares[name] * len(texts))]

    parts = []
    for name, texts in zip(shares, _in_parallel(drawn, shares), strict=True):
        size = max(1, _CHARACTERS_A_TASK * len(texts) // sum(len(text.document.text) for text in texts))
        firsts = range(0, len(texts), size)
        parts += [Part(name, texts[first : first + size], first / len(texts)) for first in firsts]
    return parts


def new_analyses(
    parts: Sequence[Part], store: Store, analyser_for: Callable[[Part], Analyser]
) -> Iterator[Store]:
    def label(part: Part) -> Store:
        parser = sieves_pipeline().parser
        shown = [as_shown(piece, text) for text in part.texts for piece in parser.pieces(text.document)]
        return analyse(shown, store, analyser_for(part))

    return _in_parallel(label, parts)


def make_lessons(parts: Sequence[Part], store: Store, teach: Teach | None = None) -> dict[str, list[Lesson]]:
    def make(part: Part) -> list[Lesson]:
        labels, convention = (
            (DEV_SOURCES[part.source], 0) if part.source in DEV_SOURCES else SOURCES[part.source][:2]
        )
        return list(lessons_of(part.texts, labels, convention, sieves_pipeline(), store, teach))

    lessons: dict[str, list[Lesson]] = {}
    for part, made in zip(parts, _in_parallel(make, parts), strict=True):
        lessons.setdefault(part.source, []).extend(made)
    return lessons


@cache
def sieves_pipeline() -> Pipeline:
    return Pipeline(replace(make_options(engine="sieves"), starter_only=True))


# A forked worker finds its job here, so that neither the job nor its data need be pickled.
_job: list[Any] = []


def _in_parallel(work: Callable[[Any], Any], items: Iterable[Any]) -> Iterator[Any]:
    _job[:] = work, list(items)
    gc.freeze()
    with multiprocessing.get_context("fork").Pool(CORES) as pool:
        yield from pool.imap(_do, range(len(_job[1])))


def _do(number: int) -> Any:
    work, items = _job
    torch.set_num_threads(1)
    share_cores(CORES)
    with single_threaded_blas:
        return work(items[number])
