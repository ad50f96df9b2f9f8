"""Plain numerals, a column at a time: decimal digits, or hexadecimal ones after 0x.

Whatever else a cell holds, it is only marked here, and `numbers.parse_integer` reads or refuses it.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from limbench.harness.inputs.rounding import KEPT_DIGITS, ROUND_NUMBER_DIGITS, Column

Bytes = NDArray[np.uint8]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]

MAX_WORDS = 256
MARGIN = bytes(10 * MAX_WORDS)
"""Stands on either side of a text, so that a window on any cell lies within it."""


@dataclass(frozen=True)
class Numerals:
    words: NDArray[np.uint32]
    """A row for each cell, of as many little-endian words as the longest may need."""
    plain: Mask
    """The cells that were read. None of them looks rounded."""
    exact: Mask
    """Those of them that `rounding.Column.add_exact` counts."""


def read(text: Bytes, starts: Indices, ends: Indices, words: int, *, bare_hex: bool) -> Numerals:
    """A cell with more digits than so many words can need is left unread."""
    words = min(words, MAX_WORDS)
    prefixed = (text[starts] == ord("0")) & (text[starts + 1] == ord("x")) & (ends - starts > 2)
    lengths = ends - starts - 2 * prefixed
    if bare_hex or prefixed.all():
        return _hexadecimal(text, ends, lengths, words)
    decimal = _decimal(text, ends, lengths * ~prefixed, words)
    if not prefixed.any():
        return decimal
    hexadecimal = _hexadecimal(text, ends, lengths * prefixed, words)
    narrow, wide = sorted([decimal.words, hexadecimal.words], key=lambda each: each.shape[1])
    wide[:, : narrow.shape[1]] |= narrow  # each has zeros for the other's cells
    return Numerals(wide, decimal.plain | hexadecimal.plain, decimal.exact)


def of_strings(cells: Sequence[str], words: int) -> Numerals:
    lines = "\n".join(cells).encode("ascii", "replace")  # a byte for each character
    lengths = np.fromiter(map(len, cells), np.intp, len(cells))
    ends = np.cumsum(lengths + 1) + (len(MARGIN) - 1)
    return read(with_margins(lines), ends - lengths, ends, words, bare_hex=False)


def the_others(plain: Mask, judged: Sequence[tuple[Column, Numerals]]) -> Iterator[int]:
    """The rows that are not plain. Each judge hears of the plain ones between, in their turn."""
    others = np.flatnonzero(~plain)
    counts = [
        (judge, np.diff(np.searchsorted(exact, others), prepend=0, append=len(exact)).tolist())
        for judge, column in judged
        if len(exact := np.flatnonzero(column.exact & plain))
    ]
    for turn, row in enumerate([*others.tolist(), None]):
        for judge, between in counts:
            judge.add_exact(between[turn])
        if row is not None:
            yield row


def with_margins(text: bytes | memoryview) -> Bytes:
    return np.concatenate([np.frombuffer(part, np.uint8) for part in (MARGIN, text, MARGIN)])


def windows(text: Bytes, starts: Indices, width: int) -> Bytes:
    """A copy of so many bytes from each start."""
    every = np.ndarray((len(text) - width + 1,), f"V{width}", text, strides=(1,))
    return every[starts].view(np.uint8).reshape(-1, width)


def last_bytes(counts: Indices, width: int) -> Bytes:
    """Rows of that width, whose last so many bytes are 0xff, and the others 0."""
    return windows(np.repeat(np.array([0, 0xFF], np.uint8), width), counts, width)


def _digits(text: Bytes, ends: Indices, lengths: Indices, most: int) -> tuple[Bytes, Mask]:
    """Each cell's characters less '0', after zeros that fill a multiple of 8; and which fit."""
    # One long cell among short ones would cost as much as if all were long.
    fits = (lengths > 0) & (lengths <= min(most, 160 + 8 * lengths.mean()))
    lengths = lengths * fits
    width = max(8, (int(lengths.max(initial=0)) + 7) // 8 * 8)
    digits = windows(text, ends - width, width)
    digits -= ord("0")
    if lengths.min(initial=width) < width:
        digits &= last_bytes(lengths, width)
    return digits, fits


def _all_of_each_row(good: Mask) -> Any:
    return good.all() or good.all(axis=1)  # the first is many times as fast


def _hexadecimal(text: Bytes, ends: Indices, lengths: Indices, words: int) -> Numerals:
    digits, fits = _digits(text, ends, lengths, 8 * words)
    letters = digits | 0x20
    letters -= ord("a") - ord("0")
    is_letter = np.less(letters, 6, out=letters.view(np.bool_))
    good = digits < 10
    good |= is_letter
    digits &= 0xF
    letters *= 9
    digits += letters
    pairs = digits.view("<u2")  # the first digit is the low byte
    pairs *= 0x1001
    pairs >>= 8
    value = pairs.astype(np.uint8).view(">u4")[:, ::-1].astype(np.uint32)
    return Numerals(value, fits & _all_of_each_row(good), np.zeros_like(fits))


def _decimal(text: Bytes, ends: Indices, lengths: Indices, words: int) -> Numerals:
    digits, plain = _digits(text, ends, lengths, math.ceil(32 * words * math.log10(2)))
    plain &= _all_of_each_row(digits < 10)
    significant = lengths.copy()
    round_ones = np.flatnonzero(digits[:, -1] == 0)
    significant[round_ones] -= (digits[round_ones, ::-1] != 0).argmax(axis=1)
    exact = significant > KEPT_DIGITS
    judged = (text[ends - lengths] != ord("0")) & (exact | (significant <= ROUND_NUMBER_DIGITS))
    plain &= (lengths <= KEPT_DIGITS) | judged
    return Numerals(_from_decimal(digits), plain, exact & plain)


def _from_decimal(digits: Bytes) -> NDArray[np.uint32]:
    """Neighbours are joined into groups of 8 digits, and a matrix product adds up their values."""
    groups: NDArray[Any] = digits
    for size in (1, 2, 4):
        groups = groups.view(f"<u{2 * size}")
        groups *= 1 + (10**size << 8 * size)
        groups >>= 8 * size
    # Each sum has a few hundred terms below 2^27 * 2^16, so a double holds it exactly.
    sums = (_powers(groups.shape[1]) @ groups.astype(np.float64).T).astype(np.int64)
    for at in range(1, len(sums)):
        sums[at] += sums[at - 1] >> 16
    return sums.T.astype("<u2", order="C").view(np.uint32)


@cache
def _powers(count: int) -> NDArray[np.float64]:
    """Column i has the 16-bit limbs of the weight of group i."""
    size = ((10 ** (8 * count)).bit_length() + 31) // 32 * 4
    data = b"".join((10 ** (8 * i)).to_bytes(size, "little") for i in reversed(range(count)))
    return np.frombuffer(data, "<u2").reshape(count, -1).T.astype(np.float64)
