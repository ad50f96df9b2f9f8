"""Batches with their right answers, and the comparison of a variant's results with them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from limbench.harness.abi import Items, Launch, Request
from limbench.harness.errors import Status, VariantError
from limbench.harness.numbers import from_words, to_words
from limbench.harness.problems import ItemStatus, Problem, Row
from limbench.harness.weierstrass import INFINITY

# Sizes around a warp, and a prime beyond a block, each with a block size and an occupancy.
_BATCHES = ((0, 0, 0), (1, 0, 0), (31, 32, 0), (33, 64, 1), (263, 256, 2))


def request_for(problem: Problem, capacity: int) -> Request:
    inputs = tuple(problem.columns.values())
    return Request(problem.op.name, problem.shared, inputs, problem.output_words, capacity)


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
    problem: Problem
    steps: int
    inputs: Items
    expected: Items

    @classmethod
    def of(cls, problem: Problem, rows: Sequence[Row | None], steps: int = 1) -> "Cases":
        answers = [None if row is None else problem.answer(row, steps) for row in rows]
        inputs = pack(rows, list(problem.columns.values()))
        return cls(problem, steps, inputs, pack(answers, problem.output_words))

    def __len__(self) -> int:
        return len(self.inputs)

    def require(self, got: Items, setting: str) -> None:
        """Raises unless every status is right, and every valid result is right and canonical."""
        wrong = got.status != self.expected.status
        for mine, theirs in zip(self.expected.columns, got.columns, strict=True):
            wrong |= (mine != theirs).any(axis=1) & (self.expected.status == ItemStatus.OK)
        lines = [got.broken_contract] if got.broken_contract else []
        if wrong.any():
            rows = np.flatnonzero(wrong)
            # Of the failing items, the one with the fewest limbs set is the easiest to follow.
            weight = sum(np.count_nonzero(column[rows], axis=1) for column in self.inputs.columns)
            row = int(rows[np.argmin(weight)])
            headline = f"{len(rows)} of {len(self)} items are wrong in {setting}; item {row}:"
            lines = [headline, *self._explain(got, row), *lines]
        if lines:
            raise VariantError(Status.WRONG, "\n".join(lines))

    def _explain(self, got: Items, row: int) -> list[str]:
        def numbers(items: Items) -> list[int]:
            return [from_words(column)[0] for column in items.at([row]).columns]

        def outcome(items: Items) -> str:
            code = int(items.status[row])
            if code == ItemStatus.OK:
                return ", ".join(map(hex, numbers(items))) or "ok"
            known = code in list(ItemStatus)
            return ItemStatus(code).name.lower() if known else f"the unknown status {code}"

        operands = zip(self.problem.columns, numbers(self.inputs), strict=True)
        lines = [f"  {name:<8} {value:#x}" for name, value in operands]
        if self.inputs.status[row] == ItemStatus.INVALID:
            lines = ["  it was uploaded as invalid"]
        elif self.inputs.status[row]:
            lines.append(f"  points at infinity: bits {self.inputs.status[row]:#b}")
        lines += [f"  expected {outcome(self.expected)}", f"  got      {outcome(got)}"]
        if got.status[row] == self.expected.status[row]:
            pairs = zip(numbers(got), numbers(self.expected), strict=True)
            difference = next(a ^ b for a, b in pairs if a != b)
            limb = ((difference & -difference).bit_length() - 1) // 32
            lines.append(f"  the first 32-bit limb that differs is limb {limb}")
        return lines


Trials = list[tuple[Cases, Launch]]
"""Batches that share a job."""


def awkward_batches(problem: Problem, rows: Sequence[Row], largest: int = 263) -> Trials:
    """Batches of awkward sizes, with items uploaded as invalid among them."""
    trials = []
    for size, threads, blocks in _BATCHES:
        if size <= largest:
            chosen = [
                None if i % 7 == 3 else rows[-(size + 5 * i) % len(rows)] for i in range(size)
            ]
            trials.append((Cases.of(problem, chosen), Launch(1, threads, blocks)))
    return trials
