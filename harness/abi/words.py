"""Integers as the ABI carries them."""

from collections.abc import Iterator, Sequence
from itertools import repeat
from typing import Literal

import numpy as np
from numpy.typing import NDArray

Words = NDArray[np.uint32]
"""A column: one row for each item, of little-endian 32-bit words."""

_LITTLE: Iterator[Literal["little"]] = repeat("little")


def words_for(bits: int) -> int:
    return max(1, -(-bits // 32))


def to_words(values: Sequence[int], words: int) -> Words:
    """Raises TypeError for what is no int, and OverflowError for what does not fit."""
    data = bytearray().join(map(int.to_bytes, values, repeat(4 * words), _LITTLE))
    return np.frombuffer(data, dtype="<u4").reshape(len(values), words)


def from_words(column: Words) -> list[int]:
    rows = np.ascontiguousarray(column).view(f"V{4 * column.shape[1]}").ravel().tolist()
    return list(map(int.from_bytes, rows, _LITTLE))
