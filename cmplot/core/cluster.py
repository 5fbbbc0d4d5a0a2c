"""Order classes so that those confused with each other are side by side.

This is average-linkage clustering over each class's strongest confusions. It works on those
links alone, where a distance matrix and scipy's copy of it would double a large matrix's memory.
"""

from heapq import heapify, heappop, heappush

import numpy as np

from cmplot.core.confusions import find_largest
from cmplot.utils.blocks import Array

_MAX_LINKS, _MIN_LINKS_PER_CLASS = 60_000, 12


def cluster_order(counts: Array) -> list[int]:
    """Return the class positions in clustered order. Classes without errors come last."""
    direct = _find_links(counts)
    links = [dict(each) for each in direct]
    members = {at: [at] for at in range(len(counts))}
    queue = [(-weight, a, b) for a, row in enumerate(links) for b, weight in row.items() if a < b]
    heapify(queue)
    while queue:
        queued, a, b = heappop(queue)
        if a not in members or b not in members:
            continue
        # A cluster's growth only weakens its old links, so each is updated when it is popped.
        strength = links[a][b] / (len(members[a]) * len(members[b]))
        if strength < -queued:
            heappush(queue, (-strength, a, b))
            continue
        if len(links[a]) < len(links[b]):
            a, b = b, a
        members[a] = _join_runs(members[a], members.pop(b), direct)
        del links[a][b], links[b][a]
        for other, weight in links[b].items():
            del links[other][b]
            links[a][other] = links[other][a] = links[a].get(other, 0) + weight
            heappush(queue, (-links[a][other] / (len(members[a]) * len(members[other])), a, other))
        links[b].clear()
    clusters = sorted(members.values(), key=lambda each: (-len(each), min(each)))
    return [at for cluster in clusters for at in cluster]


def _find_links(counts: Array) -> list[dict[int, float]]:
    """Return each class's links to others: the shares of each that are mistaken for the other."""
    n_links = max(_MAX_LINKS // len(counts), _MIN_LINKS_PER_CLASS)
    links: list[dict[int, float]] = [{} for _ in counts]
    for a, row in enumerate(counts):
        filled = np.flatnonzero(row != 0)
        errors = filled[filled != a]
        errors = errors[find_largest(row[errors], n_links)]
        shares = row[errors] / row[filled].sum()
        for b, share in zip(errors.tolist(), shares.tolist(), strict=True):
            links[a][b] = links[b][a] = links[a].get(b, 0) + share
    return links


def _join_runs(first: list[int], second: list[int], direct: list[dict[int, float]]) -> list[int]:
    """Join two runs of classes at the ends that are most confused."""
    if first[0] > second[0]:
        first, second = second, first
    ends = max(
        [(-1, 0), (-1, -1), (0, 0), (0, -1)],
        key=lambda ends: direct[first[ends[0]]].get(second[ends[1]], 0),
    )
    return (first if ends[0] else first[::-1]) + (second[::-1] if ends[1] else second)
