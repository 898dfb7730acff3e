"""Score a response file against a key file. Nothing here parses text."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field

from kbcoref.document import Span
from kbcoref.errors import InputError
from kbcoref.evaluation.corpus import Warn, read_labelled
from kbcoref.evaluation.gap import gender_metric, score_answers
from kbcoref.evaluation.head_match import Heads, match_as_corefud, match_heads
from kbcoref.evaluation.metrics import Scores, score_corpus
from kbcoref.evaluation.pairing import pair_documents
from kbcoref.evaluation.positions import Ruler, rulers
from kbcoref.formats import read_corpus
from kbcoref.formats.decoding import name_of
from kbcoref.formats.gap_answers import Answers
from kbcoref.inputs import InputDocument
from kbcoref.options import StrPath

_Chains = list[list[Span]]


@dataclass(frozen=True, slots=True)
class Scoring:
    documents: int
    scores: Scores
    # For each of GAP's metrics, how many rows it covers.
    gap_rows: Counter[str] = field(default_factory=Counter)


def score_files(
    key: StrPath, response: StrPath, warn: Warn, *, head_match: bool = False, singletons: bool = True
) -> Scoring:
    keys, responses = read_labelled(key, warn), _read_response(response)
    is_gap = keys[0].question is not None
    if is_gap and not keys[0].text:
        raise InputError(f"{name_of(key)}: this holds only a system's answers. Give GAP's own file first.")
    if any(is_gap != (document.question is not None) for document in responses):
        wanted = (
            "GAP, so give answers (`--to gap`)" if is_gap else "chains, so give chains and not GAP's answers"
        )
        raise InputError(f"{name_of(response)}: the key holds {wanted}.")
    pairs = pair_documents(keys, responses, warn)
    if is_gap:
        answered = (score_answers(row, _answers(given)) for row, given in pairs)
        rows = Counter(name for row in keys for name in ("gap", gender_metric(row)) if name)
        return Scoring(len(keys), sum(answered, Scores()), rows)
    if head_match and not any(document.gold_heads for document in (*keys, *responses)):
        warn("neither file gives heads (CoNLL-U and kbcoref's JSON do), so mentions are matched by span.")
    chains = (_comparable(*pair, warn, head_match, singletons) for pair in pairs)
    return Scoring(len(keys), score_corpus(chains))


def _read_response(path: StrPath) -> list[InputDocument]:
    """The answered documents, with the system's chains in the place of any gold ones."""
    documents = list(read_corpus(path))
    if any(document.predicted is not None for document in documents):
        for document in documents:
            document.gold = document.predicted
    answered = [d for d in documents if d.gold is not None or _answers(d)]
    if not answered:
        raise InputError(
            f"{name_of(path)}: this holds no chains or answers. "
            "Give a system's output as CoNLL, CoNLL-U, e2e lines, kbcoref's JSON or GAP answers."
        )
    return answered


def _answers(row: InputDocument | None) -> Answers | None:
    return row.question.answers if row and row.question else None


def _comparable(
    key: InputDocument, response: InputDocument | None, warn: Warn, head_match: bool, singletons: bool
) -> tuple[_Chains, _Chains]:
    key_chains = _distinct(key, "key", warn, singletons)
    if response is None:
        return key_chains, []
    key_ruler, response_ruler = rulers(key, response, warn)
    wanted = [list(map(key_ruler, chain)) for chain in key_chains]
    found = [list(map(response_ruler, chain)) for chain in _distinct(response, "response", warn, singletons)]
    if head_match:
        heads = _heads(key, wanted, key_ruler), _heads(response, found, response_ruler)
        if key.format == response.format == "conllu":
            twins = match_as_corefud(*heads, [key_ruler(token).start for token in key.tokens or ()])
        else:
            twins = match_heads(*heads)
        found = [[twins.get(span, span) for span in chain] for chain in found]
    return wanted, found


def _distinct(document: InputDocument, side: str, warn: Warn, singletons: bool) -> _Chains:
    """The chains, with each mention kept only where it first stands."""
    seen: set[Span] = set()
    chains: _Chains = []
    repeats: list[Span] = []
    for chain in document.gold or ():
        chains.append([])
        for span in chain:
            (repeats if span in seen else chains[-1]).append(span)
            seen.add(span)
    if repeats:
        more = f", and {len(repeats) - 1:,} more" if len(repeats) > 1 else ""
        where = f"document {document.id!r} of the {side}"
        warn(
            f"{where} repeats the mention {_place(document, repeats[0])}{more}. "
            "Each counts once, in its first chain."
        )
    return [chain for chain in chains if singletons or len(chain) > 1]


def _place(document: InputDocument, span: Span) -> str:
    words = repr(document.text[span.start : span.end][:60])
    if document.tokens is None:
        return f"{words} at offset {span.start}"
    return f"{words} at token {sum(token.start < span.start for token in document.tokens)}"


def _heads(document: InputDocument, chains: _Chains, ruler: Ruler) -> Heads:
    known = {ruler(span): ruler(head) for span, head in document.gold_heads.items()}
    return {span: known.get(span) for chain in chains for span in chain}
