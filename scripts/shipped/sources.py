"""The corpora that the shipped weights learn from, and how much of each an epoch sees."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from kbcoref.document import Span
from kbcoref.english import entity_types as types
from kbcoref.formats import read_corpus
from kbcoref.inputs import InputDocument
from kbcoref.knowledge.lookup import Knowledge
from kbcoref.options import make_options
from kbcoref.training.examples import Labels

from . import corpora, written
from .contests import contests
from .frames import Frames
from .kinds import read_kinds
from .texts import LabelledName, Text


class Source(NamedTuple):
    labels: Labels
    # Its own rules of annotation, where they are not the engines'.
    convention: int
    # Of its documents, in an epoch of the teacher and of a student, and in their closing epochs.
    teacher: tuple[float, float]
    student: tuple[float, float]


FULL, PARTIAL, NONE = Labels
SOURCES = {
    "ontogum": Source(FULL, 0, (1, 1.5), (1.5, 2)),
    "gap": Source(PARTIAL, 0, (0.7, 0.8), (1.5, 1.5)),
    "written": Source(FULL, 0, (0.8, 0.6), (2.5, 2)),
    "patterns": Source(FULL, 0, (0.15, 0.15), (0.6, 0.6)),
    "frames": Source(FULL, 0, (0.06, 0.05), (0.4, 0.35)),
    "winogrande": Source(PARTIAL, 0, (0.8, 0.5), (1, 0.6)),
    "roles": Source(PARTIAL, 0, (0.2, 0.15), (0.5, 0.4)),
    "tne": Source(PARTIAL, 1, (0.4, 0.15), (1.2, 0.7)),
    "litbank": Source(PARTIAL, 2, (0.6, 0.15), (1.5, 1)),
    "gum-full": Source(PARTIAL, 3, (0.2, 0), (0, 0)),
    "craft": Source(PARTIAL, 4, (0.08, 0), (0.25, 0.1)),
    "gicoref": Source(PARTIAL, 5, (0.6, 0.2), (1, 0.6)),
    "enron": Source(PARTIAL, 6, (0.3, 0), (1, 0.6)),
    "ecb-plus": Source(PARTIAL, 7, (0.4, 0), (1, 0.6)),
    "posts": Source(NONE, 0, (0, 0), (1.5, 1)),
    "people": Source(NONE, 0, (0, 0), (1, 0.6)),
    "contests": Source(NONE, 0, (0, 0), (1, 0.8)),
    "things": Source(NONE, 0, (0, 0), (0.4, 0.2)),
}
# Their scores are logged as training goes.
DEV_SOURCES = {"ontogum-dev": FULL, "gap-dev": PARTIAL, "written-dev": FULL}

_FILLINGS, _FRAMES, _ROLE_FILLINGS = 8, 24_000, 4
_POST_TYPES = {types.PLACE: (types.PLACE, types.FACILITY), "thing": (types.PRODUCT, types.WORK)}


def read_source(name: str, data: Path) -> list[Text]:
    folder = data / "corpora"
    if name in ("written", "written-dev"):
        return list(written.texts(held_out=name != "written"))
    if name == "patterns":
        return list(written.patterns(_FILLINGS))
    if name == "frames":
        return list(Frames(seed=0).texts(_FRAMES))
    if name == "posts":
        return list(
            map(_post, corpora.as_documents(corpora.read_lines(folder / "names/emerging-train.jsonl")))
        )
    return [Text(document, misleads_parser=name == "craft") for document in _documents(name, folder)]


def _documents(name: str, folder: Path) -> Iterable[InputDocument]:
    files = {
        "ontogum": "ontogum/train.jsonl",
        "ontogum-dev": "ontogum/dev.jsonl",
        "gap": "gap/gap-development.tsv",
        "gap-dev": "gap/gap-validation.tsv",
    }
    if name in files:
        return read_corpus(folder / files[name])
    if name in ("people", "things", "contests"):
        texts = (row for path in sorted(folder.glob("text/*.jsonl.gz")) for row in corpora.read_lines(path))
        if name == "contests":
            return contests(texts, Knowledge(make_options()).given_name_gender)
        return corpora.excerpts(texts, of_people=name == "people")
    rows = corpora.read_lines(
        next((folder / ("winogrande" if name == "roles" else name)).glob("train.jsonl*"))
    )
    if name in ("winogrande", "roles"):
        gender_of = Knowledge(make_options()).given_name_gender
        if name == "winogrande":
            return corpora.as_questions(rows, gender_of)
        roles = [kind.noun for kind in read_kinds() if kind.type == types.PERSON and " " not in kind.noun]
        return corpora.as_questions(rows * _ROLE_FILLINGS, gender_of, roles)
    return corpora.as_documents(corpora.passages(corpora.with_chains(rows) if name == "ecb-plus" else rows))


def _post(document: InputDocument) -> Text:
    tokens = document.tokens or []
    names = [
        LabelledName(Span(tokens[first].start, tokens[last].end), _POST_TYPES.get(kind, (kind,)))
        for first, last, kind in document.original["names"]
    ]
    return Text(document, names, misleads_parser=True)
