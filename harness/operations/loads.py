"""Batches to time, and their right results. They are too large to send, so the worker makes both
from a description."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from limbench.harness.abi import Items, Words

EDGES = 23
"""The most items of a batch that have edge operands. Their limbs are mostly zeros or ones, so more
would lower the power that a launch draws."""
PERIOD = 4099
"""A prime, so that an item of a cycle comes back in another lane and another place of its block."""

_LARGEST_BLOCK = 1024
_RUN = 2 * _LARGEST_BLOCK


@dataclass(frozen=True)
class Random:
    """Random numbers. For each column, the masks that shape one."""

    keep_bits: Sequence[Words]
    set_bits: Sequence[Words]

    def items(self, count: int) -> Items:
        generator, columns = np.random.PCG64(count), []
        for keep, force in zip(self.keep_bits, self.set_bits, strict=True):
            size = count * keep.shape[1]
            column = generator.random_raw(size // 2 + 1).view(np.uint32)[:size].reshape(count, -1)
            for word in np.flatnonzero(~keep[0] | force[0]):
                column[:, word] = column[:, word] & keep[0, word] | force[0, word]
            columns.append(column)
        return Items(columns, np.zeros(count, np.uint8))


@dataclass(frozen=True)
class Cycle:
    """The same items again and again. It suits only work that shares no table between items, since
    the cache would then hold the few entries that they read."""

    period: Items

    def items(self, count: int) -> Items:
        columns = [np.resize(column, (count, column.shape[1])) for column in self.period.columns]
        return Items(columns, np.resize(self.period.status, count))


@dataclass(frozen=True)
class Stored:
    """Valid items, from .npy files whose axes are the column, the item and the word."""

    files: Sequence[Path]
    columns: Sequence[int]

    def items(self, count: int) -> Items:
        pieces = [np.load(file, mmap_mode="r") for file in self.files]
        columns = [np.concatenate([piece[i] for piece in pieces])[:count] for i in self.columns]
        return Items(columns, np.zeros(count, np.uint8))


@dataclass(frozen=True)
class Load:
    """The operands of a batch, or its results: those listed, and a rule for all the others."""

    count: int
    filler: Random | Cycle | Stored | None
    """None where only the listed results are known."""
    rows: NDArray[np.intp] | None = None
    listed: Items | None = None
    """The items at those rows."""

    def overlaid(self, rows: Sequence[int], items: Items) -> "Load":
        """With these items at these rows, in place of what stood there."""
        new = np.array(rows, np.intp)
        if self.rows is None or self.listed is None:
            return Load(self.count, self.filler, new, items)
        stay = ~np.isin(self.rows, new)
        old = self.listed.at(stay)
        columns = [np.concatenate(pair) for pair in zip(old.columns, items.columns, strict=True)]
        listed = Items(columns, np.concatenate([old.status, items.status]))
        return Load(self.count, self.filler, np.append(self.rows[stay], new), listed)

    def items(self) -> Items:
        """All of them; or without a filler, those listed."""
        if self.filler is None:
            assert self.listed is not None
            return self.listed
        items = self.filler.items(self.count)
        if self.listed is not None:
            for column, own in zip(items.columns, self.listed.columns, strict=True):
                column[self.rows] = own
            items.status[self.rows] = self.listed.status
        return items


def sampled_rows(batch: int) -> list[int]:
    """Those to compare where not all can be. The run at each end meets every place in a block of
    any size, and the rows between them are spread over the grid."""
    between = batch - 2 * _RUN
    if between <= _LARGEST_BLOCK:
        return list(range(batch))
    spread = (_RUN + i * between // (_LARGEST_BLOCK - 3) for i in range(_LARGEST_BLOCK - 3))
    return [*range(_RUN), *spread, *range(batch - _RUN, batch)]


def edge_rows(batch: int, edges: int) -> list[int]:
    """For up to so many edges, spread over the batch. The first and the last item are ordinary, as
    is at least every other one."""
    count = min(edges, (batch - 1) // 2)
    return [(2 * i + 1) * (batch - 1) // (2 * count) for i in range(count)]
