"""Find each key document's counterpart in a response, and say what is left over."""

from __future__ import annotations

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable

from kbcoref.errors import InputError
from kbcoref.evaluation.corpus import Warn, listed
from kbcoref.evaluation.positions import letters
from kbcoref.inputs import InputDocument

# Formats name documents differently, so each of these pairs what the ones before it left. None pairs nothing.
_IDENTITIES: tuple[Callable[[InputDocument], Hashable | None], ...] = (
    lambda document: (document.id, letters(document)),
    lambda document: document.id,
    lambda document: document.id.removesuffix("_0"),
    lambda document: letters(document) or None,
)


def pair_documents(
    keys: list[InputDocument], responses: list[InputDocument], warn: Warn
) -> list[tuple[InputDocument, InputDocument | None]]:
    """Every key document, with its response if there is one."""
    for side, documents in (("key", keys), ("response", responses)):
        if repeated := [name for name, count in Counter(d.id for d in documents).items() if count > 1]:
            warn(f"the {side} has more than one document called {listed(repeated)}.")
    partners = _partners(keys, responses)
    if not partners:
        raise InputError(
            f"no document is in both files. The key has {listed([d.id for d in keys])}; "
            f"the response has {listed([d.id for d in responses])}. Give them the same names."
        )
    if missing := [key.id for number, key in enumerate(keys) if number not in partners]:
        warn(f"missing from the response, and scored as unanswered: {listed(missing)}.")
    used = set(partners.values())
    if extra := [response.id for number, response in enumerate(responses) if number not in used]:
        warn(f"missing from the key, and not scored: {listed(extra)}.")
    pairs = [(key, responses[partners[n]] if n in partners else None) for n, key in enumerate(keys)]
    renamed = [(k.id, r.id) for k, r in pairs if r and k.id.removesuffix("_0") != r.id.removesuffix("_0")]
    if renamed:
        more = f", and {len(renamed) - 1:,} more likewise" if len(renamed) > 1 else ""
        warn(f"names differ: the key's {renamed[0][0]!r} goes with the response's {renamed[0][1]!r}{more}.")
    return pairs


def _partners(keys: list[InputDocument], responses: list[InputDocument]) -> dict[int, int]:
    if len(keys) == len(responses) == 1 and _same_length(keys[0], responses[0]):
        return {0: 0}
    partners: dict[int, int] = {}
    for identity in _IDENTITIES:
        used = set(partners.values())
        waiting: dict[Hashable, deque[int]] = defaultdict(deque)
        for number, response in enumerate(responses):
            if number not in used and (name := identity(response)) is not None:
                waiting[name].append(number)
        for number, key in enumerate(keys):
            if number not in partners and (queue := waiting.get(identity(key))):
                partners[number] = queue.popleft()
    return partners


def _same_length(key: InputDocument, response: InputDocument) -> bool:
    return bool(key.tokens) and len(key.tokens or ()) == len(response.tokens or ())
