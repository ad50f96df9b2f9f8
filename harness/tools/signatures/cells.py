"""A column's cells as bytes or as integers. No error shows a secret."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from limbench.harness.inputs import rounding
from limbench.harness.inputs.text_input import unmarked
from limbench.harness.operations.cases import INFINITY, Infinite, is_infinite
from limbench.harness.operations.curves.family import OnCurves
from limbench.harness.operations.problems import OperandError, Operation
from limbench.harness.tools.signatures.columns import signs

UNREADABLE_SECRET = (
    "it is not an integer with all its digits, and is not shown since it is secret. "
    "If it is hexadecimal, put 0x before it, or pass --hex"
)

Column = list[int | None]
"""None makes its row invalid."""

_SCIENTIFIC = re.compile(r"\d([.,]\d+)?e[+-]\d+", re.IGNORECASE)
_KEEP_AS_TEXT = "import or format the column as text, or put 0x before its cells"


class CellError(OperandError):
    """An operand's fault, with its row's place among those that were given."""

    def __init__(self, index: int, column: str, message: object) -> None:
        super().__init__(column, str(message))
        self.index = index


def secret_columns(op: Operation) -> tuple[str, ...]:
    """Private keys, and nonces, which give the key away."""
    return ("d", "k") if isinstance(op.family, OnCurves) else ()


def operands(
    op: Operation, cells: Mapping[str, Sequence[Any]], integer: Callable[[Any], int]
) -> dict[str, Column]:
    """Those of the columns that are the operation's own. A nonce may be left empty."""

    def coordinate(cell: Any) -> int:
        return INFINITY[0] if is_infinite(cell) else integer(cell)

    def nonce(cell: Any) -> int | None:
        return None if cell is None or cell == "" or _is_nan(cell) else integer(cell)

    readers: dict[str, Callable[[Any], int | None]] = {"k": nonce} if signs(op) else {}
    readers |= {name: coordinate for point in op.points for name in point}
    values = {
        name: _integers(op, name, column, readers.get(name, integer))
        for name, column in cells.items()
        if name in op.inputs
    }
    for x, y in op.points:
        for index, pair in enumerate(zip(values.get(x, ()), values.get(y, ()), strict=True)):
            if isinstance(pair[0], Infinite) != isinstance(pair[1], Infinite):
                finite = y if isinstance(pair[0], Infinite) else x
                raise CellError(index, finite, "a point at infinity is inf in both cells")
    return values


def encodings(column: str, cells: Sequence[Any]) -> list[bytes]:
    """Keys or signatures. Text that is not hexadecimal is as malformed as an empty cell."""
    with suppress(TypeError, ValueError):  # most columns are plain digits throughout
        return list(map(bytes.fromhex, cells))
    return [_bytes(index, column, cell) or b"" for index, cell in enumerate(cells)]


def messages(column: str, cells: Sequence[object]) -> list[bytes]:
    """Any bytes are a message, so nothing after this could show that one was misread."""
    values, digits = [], rounding.Column()
    for index, cell in enumerate(cells):
        if cell is None:
            raise CellError(index, column, "it is missing")
        if (value := _bytes(index, column, cell)) is None:
            raise CellError(index, column, _fault(unmarked(str(cell))))
        # A spreadsheet that took the cell for a number would have dropped a leading zero.
        if isinstance(cell, str) and cell.isdigit() and cell[0] != "0":
            digits.add(cell, index)
        values.append(value)
    if digits.is_rounded:
        raise CellError(digits.first_rounded, column, rounding.ROUNDED)
    return values


def _integers(
    op: Operation, column: str, cells: Sequence[Any], integer: Callable[[Any], int | None]
) -> Column:
    values: Column = []
    try:
        for cell in cells:
            values.append(integer(cell))
    except ValueError as error:
        cell = cells[len(values)]
        hidden = column in secret_columns(op) and isinstance(cell, str) and cell
        reason = "it is missing" if cell is None else UNREADABLE_SECRET if hidden else error
        raise CellError(len(values), column, reason) from None
    return values


def _is_nan(cell: object) -> bool:
    return isinstance(cell, float) and math.isnan(cell)


def _bytes(index: int, column: str, cell: object) -> bytes | None:
    """None for text that is not hexadecimal. OpenSSL prints colons between bytes."""
    if isinstance(cell, str):
        text = unmarked(cell)
        try:
            return bytes.fromhex((text[2:] if text[:2] in ("0x", "0X") else text).replace(":", " "))
        except ValueError:
            return None
    if isinstance(cell, bytes | bytearray | memoryview):
        return bytes(cell)
    if cell is None or _is_nan(cell):
        return b""
    raise CellError(
        index,
        column,
        f"it is of type {type(cell).__name__}, not bytes or hexadecimal text. "
        "A number has lost its leading zeros, so give pandas dtype=str",
    )


def _fault(text: str) -> str:
    if _SCIENTIFIC.fullmatch(text):
        return f"a spreadsheet has taken it for a number, and rounded it; {_KEEP_AS_TEXT}"
    if re.fullmatch(r"(0x)?[0-9a-f]+", text, re.IGNORECASE):
        return f"it has an odd number of digits. If a spreadsheet dropped a zero, {_KEEP_AS_TEXT}"
    return "it is not hexadecimal, with two digits for each byte: the text abc is 616263"
