"""Batches with their right answers, and the comparison of a variant's results with them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from limbench.harness.abi import Items, ItemStatus, Launch, Request, from_words, to_words
from limbench.harness.support.errors import Status, VariantError

Row = tuple[int, ...]
"""The operands or the results of one item."""


class Infinite(int):
    """A coordinate of the point at infinity. A user's own -1 is not one."""


INFINITY = (Infinite(-1), Infinite(-1))


def is_infinite(cell: object) -> bool:
    """Whether a user's cell is such a coordinate."""
    if isinstance(cell, str):
        return cell.strip().lower() in ("inf", "infinity")
    return isinstance(cell, Infinite)


def pack(rows: Sequence[Row | None], widths: Sequence[int]) -> Items:
    """None is an invalid item. A point at infinity sets its bit of the status, and is all ones."""
    columns = [
        to_words([row[i] & ones if row else 0 for row in rows], words)
        for i, words in enumerate(widths)
        for ones in [(1 << 32 * words) - 1]
    ]
    return Items(columns, np.array([_status(row) for row in rows], np.uint8))


def _status(row: Row | None) -> int:
    """An item's first point starts in column 0 or 1, and its second in column 2."""
    if row is None:
        return ItemStatus.INVALID
    if min(row, default=0) >= 0:
        return ItemStatus.OK
    starts = [column for column, value in enumerate(row) if value < 0][::2]
    return sum(1 << column // 2 for column in starts)


def unpack(items: Items) -> list[Row | None]:
    """Results, as `Problem.answer` gives them."""
    rows = zip(*map(from_words, items.columns), strict=True) if items.columns else [()] * len(items)
    return [
        row if code == ItemStatus.OK else INFINITY if code == ItemStatus.INFINITY else None
        for row, code in zip(rows, items.status.tolist(), strict=True)
    ]


@dataclass(frozen=True)
class Cases:
    request: Request
    """For a job that just holds them."""
    names: tuple[str, ...]
    inputs: Items
    expected: Items
    """A row for each input, or just one where the request has a single result."""

    def __len__(self) -> int:
        return len(self.inputs)

    def require(self, got: Items, setting: str, numbers: Any = None) -> None:
        """Raises unless every status is right, and every valid result is right and canonical.

        `numbers` are the items' rows in a larger batch.
        """
        wrong = got.status != self.expected.status
        for mine, theirs in zip(self.expected.columns, got.columns, strict=True):
            differing = np.flatnonzero(mine != theirs) // mine.shape[1]
            wrong[differing[self.expected.status[differing] == ItemStatus.OK]] = True
        lines = [got.broken_contract] if got.broken_contract else []
        if wrong.any() and self.request.single_result:
            headline = f"the result of {len(self)} items is wrong in {setting}:"
            lines = [headline, *self._difference(got, 0), *lines]
        elif wrong.any():
            rows = np.flatnonzero(wrong)
            # Of the failing items, the one with the fewest limbs set is the easiest to follow.
            weight = sum(np.count_nonzero(column[rows], axis=1) for column in self.inputs.columns)
            row = int(rows[np.argmin(weight)])
            number = row if numbers is None else numbers[row]
            headline = f"{len(rows)} of {len(self)} items are wrong in {setting}; item {number}:"
            lines = [headline, *self._operands(row), *self._difference(got, row), *lines]
        elif lines:
            lines.insert(0, f"the {len(self)} items of {setting} are right, but")
        if lines:
            raise VariantError(Status.WRONG, "\n".join(lines))

    def _operands(self, row: int) -> list[str]:
        status = self.inputs.status[row]
        if status == ItemStatus.INVALID:
            return ["  it was uploaded as invalid"]
        operands = zip(self.names, _numbers(self.inputs, row), strict=True)
        lines = [f"  {name:<8} {value:#x}" for name, value in operands]
        return [*lines, f"  points at infinity: bits {status:#b}"] if status else lines

    def _difference(self, got: Items, row: int) -> list[str]:
        lines = [f"  expected {_outcome(self.expected, row)}", f"  got      {_outcome(got, row)}"]
        if got.status[row] == self.expected.status[row]:
            pairs = zip(_numbers(got, row), _numbers(self.expected, row), strict=True)
            difference = next(a ^ b for a, b in pairs if a != b)
            limb = ((difference & -difference).bit_length() - 1) // 32
            lines.append(f"  the first 32-bit limb that differs is limb {limb}")
        return lines


def _numbers(items: Items, row: int) -> list[int]:
    return [from_words(column)[0] for column in items.at([row]).columns]


def _outcome(items: Items, row: int) -> str:
    code = int(items.status[row])
    if code == ItemStatus.OK:
        return ", ".join(map(hex, _numbers(items, row))) or "ok"
    known = code in list(ItemStatus)
    return ItemStatus(code).name.lower() if known else f"the unknown status {code}"


Trials = list[tuple[Cases, Launch]]
"""Batches that share a job."""
