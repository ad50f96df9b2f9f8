"""Items whose columns are as wide as their numbers need, before a job gives them its widths."""

from collections.abc import Mapping, Sequence

import numpy as np

from limbench.harness.abi import Items, ItemStatus, Words, words_for
from limbench.harness.inputs.numerals import Indices, Mask
from limbench.harness.operations.cases import Row, pack


def packed(rows: Sequence[Row | None], columns: int) -> Items:
    valid = list(filter(None, rows))
    largest = (max((row[at] for row in valid), default=0) for at in range(columns))
    return pack(rows, [words_for(value.bit_length()) for value in largest])


def resized(column: Words, words: int) -> Words:
    """Padded with zeros, or cut."""
    if column.shape[1] >= words:
        return np.ascontiguousarray(column[:, :words])
    wider = np.zeros((len(column), words), np.uint32)
    wider[:, : column.shape[1]] = column
    return wider


def words_needed(column: Words) -> int:
    """By its largest number."""
    words: int = column.shape[1]
    while words > 1 and not column[:, words - 1].any():
        words -= 1
    return words


def within(column: Words, bits: int) -> Mask:
    """The numbers that have at most so many bits."""
    whole, rest = divmod(bits, 32)
    if column.shape[1] <= whole:
        return np.ones(len(column), np.bool_)
    fits: Mask = (column[:, whole] >> rest == 0) & ~column[:, whole + 1 :].any(axis=1)
    return fits


def joined(parts: Sequence[Items]) -> Items:
    if len(parts) == 1:
        return parts[0]
    columns = []
    for pieces in zip(*(part.columns for part in parts), strict=True):
        words = max(piece.shape[1] for piece in pieces)
        columns.append(np.concatenate([resized(piece, words) for piece in pieces]))
    return Items(columns, np.concatenate([part.status for part in parts]))


def interleaved(parts: Sequence[tuple[Indices, Items]]) -> Items:
    """Each part has its rows' places, by which all are put in order."""
    order = np.argsort(np.concatenate([places for places, _ in parts]), kind="stable")
    return joined([items for _, items in parts]).at(order)


def mended(columns: Sequence[Words], plain: Mask, others: Mapping[int, Row | None]) -> Items:
    """The plain rows of the columns, with the others in their places. The rest are dropped."""
    items = Items(columns, np.zeros(len(plain), np.uint8))
    if plain.all():
        return items
    places = np.flatnonzero(plain), np.fromiter(others, np.intp, len(others))
    parts = items.at(plain), packed(list(others.values()), len(columns))
    return interleaved(list(zip(places, parts, strict=True)))


def all_invalid(count: int, columns: int) -> Items:
    zeros = np.zeros((count, 1), np.uint32)
    return Items([zeros] * columns, np.full(count, ItemStatus.INVALID, np.uint8))
