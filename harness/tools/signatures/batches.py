"""Columns of integers, and operations on them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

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
        rows: list[Row | None] = []
        try:
            for row in zip(*(values[name] for name in op.inputs), strict=True):
                named = dict(zip(op.inputs, row, strict=True))
                rows.append(None if None in row else op.family.admit(op, self.params, named))
        except OperandError as error:
            raise CellError(len(rows), error.column, error) from None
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
