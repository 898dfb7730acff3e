"""The best one-to-one pairing of a key's items with a response's."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from math import fsum

Similarities = Mapping[tuple[int, int], float]


def best_total(similarities: Similarities) -> float:
    """The largest summed similarity of a pairing. Pairs that are not listed have none.

    The solver's time can be quadratic, so two exact shortcuts first settle all that they can.
    """
    certain = _certain_pairs(similarities)
    taken = set(certain.values())
    rest = {(k, r): value for (k, r), value in similarities.items() if k not in certain and r not in taken}
    folded, core = _fold_leaves(rest)
    return fsum(
        [*(similarities[pair] for pair in certain.items()), *folded, *map(core.__getitem__, best_pairs(core))]
    )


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


def best_pairs(similarities: Similarities) -> list[tuple[int, int]]:
    if not similarities:
        return []
    import numpy as np
    from lap import lapmod

    keys, rows = np.unique([k for k, _ in similarities], return_inverse=True)
    responses, columns = np.unique([r for _, r in similarities], return_inverse=True)
    values, size = np.array(list(similarities.values()), float), len(keys) + len(responses)
    # The solver pairs every row with a column. So each item gets a stand-in on the other side, to pair with
    # if it is left out, and two stand-ins may pair where their items may.
    own_keys, own_responses = np.arange(len(keys)), np.arange(len(responses))
    rows, columns = (
        np.concatenate([rows, own_keys, len(keys) + own_responses, len(keys) + columns]),
        np.concatenate([columns, len(responses) + own_keys, own_responses, len(responses) + rows]),
    )
    gains = values / values.max()
    costs = 2 - np.concatenate([gains, np.zeros(size), gains])
    order = np.lexsort((columns, rows))
    starts = np.searchsorted(rows[order], np.arange(size + 1))
    chosen, _ = lapmod(size, costs[order], starts, columns[order], return_cost=False)
    return [(int(k), int(responses[r])) for k, r in zip(keys, chosen, strict=False) if r < len(responses)]
