"""Batches with their right answers, and the comparison of a variant's results with them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from limbench.harness.abi import Items, Request
from limbench.harness.errors import Status, VariantError
from limbench.harness.numbers import from_words, to_words
from limbench.harness.operations import ItemStatus, Problem, Row


def request_for(problem: Problem, capacity: int) -> Request:
    inputs = tuple(problem.columns.values())
    return Request(problem.op.name, problem.shared, inputs, problem.output_words, capacity)


def pack(rows: Sequence[Row | None], widths: Sequence[int]) -> Items:
    """None is an invalid item."""
    columns = [
        to_words([row[i] if row else 0 for row in rows], words) for i, words in enumerate(widths)
    ]
    status = [ItemStatus.OK if row else ItemStatus.INVALID for row in rows]
    return Items(columns, np.array(status, np.uint8))


@dataclass(frozen=True)
class Cases:
    problem: Problem
    steps: int
    inputs: Items
    expected: Items

    @classmethod
    def of(cls, problem: Problem, rows: Sequence[Row | None], steps: int = 1) -> "Cases":
        answers = [row and problem.answer(row, steps) for row in rows]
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
                return ", ".join(map(hex, numbers(items)))
            known = code in list(ItemStatus)
            return ItemStatus(code).name.lower() if known else f"the unknown status {code}"

        operands = zip(self.problem.columns, numbers(self.inputs), strict=True)
        lines = [f"  {name:<8} {value:#x}" for name, value in operands]
        if self.inputs.status[row] == ItemStatus.INVALID:
            lines = ["  it was uploaded as invalid"]
        lines += [f"  expected {outcome(self.expected)}", f"  got      {outcome(got)}"]
        if got.status[row] == self.expected.status[row]:
            pairs = zip(numbers(got), numbers(self.expected), strict=True)
            difference = next(a ^ b for a, b in pairs if a != b)
            limb = ((difference & -difference).bit_length() - 1) // 32
            lines.append(f"  the first 32-bit limb that differs is limb {limb}")
        return lines
