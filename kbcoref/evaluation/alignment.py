"""The best one-to-one pairing of key and response chains, for CEAF."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from math import fsum

Similarities = Mapping[tuple[int, int], float]

# SciPy's sparse solver can loop for ever on rounding errors, so it is given whole numbers.
_SCALE = 2**30


def best_total(similarities: Similarities) -> float:
    """The largest summed similarity of a pairing. Pairs that are not listed have none."""
    certain = _certain_pairs(similarities)
    taken = set(certain.values())
    rest = {(k, r): value for (k, r), value in similarities.items() if k not in certain and r not in taken}
    return fsum(similarities[pair] for pair in [*certain.items(), *_solve(rest)])


def _certain_pairs(similarities: Similarities) -> dict[int, int]:
    """Pairs worth as much as the two best that they shut out. Real responses leave little else to decide."""
    rows: dict[int, list[float]] = defaultdict(lambda: [0.0])
    columns: dict[int, list[float]] = defaultdict(lambda: [0.0])
    for (k, r), value in similarities.items():
        rows[k].append(value)
        columns[r].append(value)
    for values in (*rows.values(), *columns.values()):
        values.sort(reverse=True)
    pairs: dict[int, int] = {}
    taken: set[int] = set()
    for (k, r), value in similarities.items():
        is_best = rows[k][0] == value == columns[r][0]
        if is_best and value >= rows[k][1] + columns[r][1] and k not in pairs and r not in taken:
            pairs[k] = r
            taken.add(r)
    return pairs


def _solve(similarities: Similarities) -> list[tuple[int, int]]:
    if not similarities:
        return []
    import numpy as np
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    keys, rows = np.unique([k for k, _ in similarities], return_inverse=True)
    responses, columns = np.unique([r for _, r in similarities], return_inverse=True)
    weights = np.rint(np.array(list(similarities.values())) * _SCALE)
    # The solver pairs every row, so each gets a spare column of its own that stands for "unpaired".
    spare = np.arange(len(keys))
    rows = np.concatenate([rows, spare]).astype(np.int32)
    columns = np.concatenate([columns, len(responses) + spare]).astype(np.int32)
    costs = weights.max() + 1 - np.concatenate([weights, np.zeros(len(keys))])
    chosen = min_weight_full_bipartite_matching(csr_array((costs, (rows, columns))))
    return [(int(keys[k]), int(responses[r])) for k, r in zip(*chosen, strict=True) if r < len(responses)]
