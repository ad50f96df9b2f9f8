"""Where the cells of a block of CSV begin and end, for all its lines at once."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from limbench.harness.inputs.numerals import MARGIN, Bytes, Indices, with_margins
from limbench.harness.inputs.text_input import MAX_LINE_CHARACTERS, Block

_QUOTE = ord('"')


@dataclass(frozen=True)
class CellBounds:
    text: Bytes
    columns: list[tuple[Indices, Indices]]
    """The starts and the ends, within any quotes. A line with a wrong count has empty cells."""


def has_a_row_to_a_line(block: Block, delimiter: str) -> bool:
    """Whether each line can be read by itself: every quote encloses a whole cell, on one line."""
    if block.has_nul:
        return False
    if not block.has_quote:
        return True
    text = np.frombuffer(block.data, np.uint8)
    quotes = np.flatnonzero(text == _QUOTE)
    if (np.searchsorted(quotes, block.ends) % 2).any():
        return False
    # Before the first byte comes the last, which is a line feed. A doubled quote closes and opens.
    outside = text[np.concatenate([quotes[::2] - 1, quotes[1::2] + 1])]
    return bool(np.isin(outside, [ord(delimiter), ord("\n"), _QUOTE]).all())


def find(block: Block, delimiter: str, count: int, wanted: Iterable[int]) -> CellBounds:
    """Of the wanted among so many columns. The block has a row to a line."""
    text, line_ends = with_margins(block.data), block.ends + len(MARGIN)
    line_starts = np.concatenate([[len(MARGIN)], line_ends[:-1] + 1])
    marks = np.flatnonzero(text == ord(delimiter))
    if block.has_quote:
        marks = marks[np.searchsorted(np.flatnonzero(text == _QUOTE), marks) % 2 == 0]
    firsts = np.searchsorted(marks, line_starts)
    regular = np.diff(firsts, append=len(marks)) == count - 1
    regular &= line_ends - line_starts <= MAX_LINE_CHARACTERS

    def mark(index: int) -> Indices:
        return marks.take(firsts + index, mode="clip") if len(marks) else line_ends

    columns = []
    for at in wanted:
        starts = mark(at - 1) + 1 if at else line_starts
        ends = mark(at) if at < count - 1 else line_ends
        inside = text[starts] == _QUOTE if block.has_quote else 0
        starts, ends = starts + (text[starts] == ord(" ")) + inside, ends - inside
        columns.append((np.where(regular, starts, ends), ends))
    return CellBounds(text, columns)
