"""One row of a user's cells, as an operation's integers."""

from collections.abc import Callable, Mapping
from typing import TypeVar

from limbench.harness.operations.cases import INFINITY, Row, is_infinite
from limbench.harness.operations.problems import OperandError, Operation
from limbench.harness.tools import signatures

_Cell = TypeVar("_Cell")


def operands(op: Operation, cells: Mapping[str, _Cell], integer: Callable[[_Cell], int]) -> Row:
    """A user's cells in the operation's order, with the modulus last if they have one."""
    values = {name: value for name, value in op.defaults if name not in cells}
    for point in op.points:
        infinite = [is_infinite(cells[column]) for column in point]
        if all(infinite):
            values.update(zip(point, INFINITY, strict=True))
        elif any(infinite):
            raise OperandError(
                point[infinite.index(False)], "a point at infinity is inf in both cells"
            )
    for column, cell in cells.items():
        try:
            if column not in values:
                values[column] = integer(cell)
        except ValueError as error:
            hidden = column in signatures.secret_columns(op) and isinstance(cell, str) and cell
            reason = signatures.UNREADABLE_SECRET if hidden else str(error)
            raise OperandError(column, reason) from None
    return tuple([values[name] for name in (*op.inputs, "m") if name in values])
