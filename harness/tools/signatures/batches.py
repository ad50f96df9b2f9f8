"""Columns of integers, and operations on them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from limbench.harness.operations.cases import Row
from limbench.harness.operations.params import Params
from limbench.harness.operations.problems import OperandError, Operation
from limbench.harness.operations.registry import operation
from limbench.harness.tools.signatures.cells import CellError, Column

Compute = Callable[[Operation, Sequence[Row | None]], Sequence[Row | None]]
"""An operation's results, for rows as the ABI takes them."""


@dataclass(frozen=True)
class Batches:
    params: Params
    compute: Compute

    def run(self, op: Operation, values: Mapping[str, Column]) -> list[Row | None]:
        bits = op.family.plain_bits(op, self.params) or {}
        unusual = {
            index
            for name in op.inputs
            for bound in [1 << bits.get(name, 0)]
            for index, value in enumerate(values[name])
            if value is None or not 0 <= value < bound
        }
        rows: list[Any] = list(zip(*(values[name] for name in op.inputs), strict=True))
        for index in sorted(unusual):
            row = dict(zip(op.inputs, rows[index], strict=True))
            try:
                rows[index] = None if None in rows[index] else op.family.admit(op, self.params, row)
            except OperandError as error:
                raise CellError(index, error.column, error) from None
        return list(self.compute(op, rows))

    def each_once(self, op: str, rows: Sequence[Row | None]) -> list[Row | None]:
        """For rows that fit the ABI, and may share a key. With none, no library is built."""
        distinct = list(dict.fromkeys(filter(None, rows)))
        results = self.compute(operation(op), distinct) if distinct else []
        known = dict(zip(distinct, results, strict=True))
        return [row and known[row] for row in rows]


def columns_of(
    names: Sequence[str], rows: Sequence[Sequence[int | None] | None]
) -> dict[str, Column]:
    return {name: [row[at] if row else None for row in rows] for at, name in enumerate(names)}
