"""Sets of curves, as ascending ranges that do not overlap. One may hold 2^60 of them."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.int64]

LIMIT = 1 << 62
"""Every index is below it."""


def runs(indices: Indices | Sequence[int]) -> list[range]:
    ordered = np.unique(np.asarray(indices, np.int64))
    pieces = np.split(ordered, np.flatnonzero(np.diff(ordered) > 1) + 1)
    return [range(piece[0], piece[-1] + 1) for piece in pieces if len(piece)]


def count(ranges: Iterable[range]) -> int:
    return sum(map(len, ranges))


def without(ranges: Sequence[range], others: Iterable[range]) -> list[range]:
    """The others may come in any order, and overlap."""
    holes, left = sorted(others, key=lambda hole: -hole.start), []
    for each in ranges:
        start = each.start
        while holes and holes[-1].start < each.stop:
            left.append(range(start, holes[-1].start))
            start = max(start, holes[-1].stop)
            if holes[-1].stop > each.stop:
                break
            holes.pop()
        left.append(range(start, each.stop))
    return [each for each in left if each]


def union(ranges: Iterable[range]) -> list[range]:
    return without([range(LIMIT)], without([range(LIMIT)], ranges))


def among(indices: Indices | Sequence[int], ranges: Sequence[range]) -> NDArray[np.bool_]:
    """For each index, whether it is in a range."""
    edges = np.array([edge for each in ranges for edge in (each.start, each.stop)], np.int64)
    inside: NDArray[np.bool_] = np.searchsorted(edges, indices, side="right") % 2 == 1
    return inside


def taken(ranges: list[range], wanted: int) -> Indices:
    """Removes the first so many, and returns them."""
    pieces = []
    while wanted and ranges:
        piece, ranges[0] = ranges[0][:wanted], ranges[0][wanted:]
        pieces.append(np.arange(piece.start, piece.stop, dtype=np.int64))
        wanted -= len(piece)
        if not ranges[0]:
            del ranges[0]
    return np.concatenate(pieces)
