"""The best one-to-one pairing of key and response chains, for CEAF."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from math import fsum

Similarities = Mapping[tuple[int, int], float]

# SciPy's sparse solver can loop for ever on rounding errors, so it is given whole numbers.
# 2520 is a multiple of every number up to ten, so it serves for chains of a few mentions.
_COARSE_SCALES = (1, 2520)
_FINE_SCALE = 2**40


def best_total(similarities: Similarities) -> float:
    """The largest summed similarity of a pairing. Pairs that are not listed have none.

    The solver's time can be quadratic, so two exact shortcuts first settle all that they can.
    """
    certain = _certain_pairs(similarities)
    taken = set(certain.values())
    rest = {(k, r): value for (k, r), value in similarities.items() if k not in certain and r not in taken}
    folded, core = _fold_leaves(rest)
    return fsum([*(similarities[pair] for pair in certain.items()), *folded, *_solve(core)])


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


def _fold_leaves(similarities: Similarities) -> tuple[list[float], Similarities]:
    """Bank the pair of each chain with one possible partner, and charge it to that partner's other pairs."""
    # Key chains are numbered from 0 upwards here, and response chains from -1 downwards.
    partners: dict[int, dict[int, float]] = defaultdict(dict)
    for (k, r), value in similarities.items():
        partners[k][~r] = partners[~r][k] = value
    charged = dict.fromkeys(partners, 0.0)
    leaves = [chain for chain, others in partners.items() if len(others) == 1]
    banked = []
    for leaf in leaves:
        if partners[leaf]:
            partner, value = partners[leaf].popitem()
            del partners[partner][leaf]
            banked.append(max(0.0, value - charged[leaf] - charged[partner]))
            charged[partner] += banked[-1]
            if len(partners[partner]) == 1:
                leaves.append(partner)
    core = {(k, r): v - charged[k] - charged[~r] for (k, r), v in similarities.items() if ~r in partners[k]}
    return banked, {pair: value for pair, value in core.items() if value > 0}


def _solve(similarities: Similarities) -> list[float]:
    """The similarities of the best pairs."""
    if not similarities:
        return []
    import numpy as np
    from scipy.sparse import block_array, coo_array, eye_array
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    keys, rows = np.unique([k for k, _ in similarities], return_inverse=True)
    responses, columns = np.unique([r for _, r in similarities], return_inverse=True)
    values = np.array(list(similarities.values()))
    exact = (s for s in _COARSE_SCALES if np.allclose(values * s, np.rint(values * s), rtol=0, atol=1e-9))
    scale = next(exact, _FINE_SCALE)
    weights = np.rint(values * scale)
    unpaired = weights.max() + 1
    costs = coo_array((unpaired - weights, (rows.astype(np.int32), columns.astype(np.int32))))
    # The solver pairs every row, so each gets a spare column of its own that stands for "unpaired".
    blocks = [[costs, unpaired * eye_array(len(keys))]]
    if scale != _FINE_SCALE:
        # Mirrored, the problem is square. SciPy then begins with an auction, which is far quicker
        # on coarse weights but can bid all but endlessly on fine ones.
        blocks.append([unpaired * eye_array(len(responses)), costs.T])
    chosen = zip(*min_weight_full_bipartite_matching(block_array(blocks, format="csr")), strict=True)
    return [similarities[keys[k], responses[r]] for k, r in chosen if k < len(keys) and r < len(responses)]
