"""Results as lines of CSV."""

import binascii
from collections.abc import Callable, Iterable
from typing import TypeVar

import numpy as np

from limbench.harness.abi import Items, ItemStatus, Words
from limbench.harness.inputs.numerals import Bytes, last_bytes
from limbench.harness.operations.cases import INFINITY, unpack
from limbench.harness.operations.problems import Family, Operation

_Result = TypeVar("_Result")

_ENDINGS = np.zeros(256, "S9")
for _status in (ItemStatus.OK, ItemStatus.INFINITY, ItemStatus.INVALID):
    _ENDINGS[_status] = f"{_status.name.lower()}\n"


def of(op: Operation, results: Items) -> str:
    """The lines are laid out at full length, with a zero byte for each that is to be left out."""
    if type(op.family).cells is not Family.cells:
        return one_by_one(unpack(results), len(op.outputs), op.family.cells)
    cells = [_cell(column) for column in results.columns]
    for cell in cells:
        cell[results.status != ItemStatus.OK, :-1] = 0
    endings = _ENDINGS[results.status].view(np.uint8).reshape(-1, _ENDINGS.itemsize)
    text = np.concatenate([*cells, endings], axis=1).ravel()
    return str(text[text != 0].data, "ascii")


def one_by_one(
    results: Iterable[_Result | None], outputs: int, cells: Callable[[_Result], list[str]]
) -> str:
    def line(result: _Result | None) -> str:
        if result is None or result == INFINITY:
            return "," * outputs + ("invalid\n" if result is None else "infinity\n")
        return ",".join([*cells(result), "ok\n"])

    return "".join(map(line, results))


def _cell(column: Words) -> Bytes:
    """0x, the digits without their leading zeros, and a comma."""
    width = 8 * column.shape[1]
    written = binascii.hexlify(column[:, ::-1].astype(">u4", order="C").data)
    digits = np.frombuffer(written, np.uint8).reshape(-1, width)
    shown = digits != ord("0")
    shown[:, -1] = True
    cell = np.empty((len(column), width + 3), np.uint8)
    cell[:, 0], cell[:, 1], cell[:, -1] = b"0x,"
    np.bitwise_and(digits, last_bytes(width - shown.argmax(axis=1), width), out=cell[:, 2:-1])
    return cell
