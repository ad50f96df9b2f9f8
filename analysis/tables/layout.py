"""Fitting a table's columns into a width, without cutting anything short.

Text and headings wrap. If that is not enough, the columns are dealt into several parts, each of
which repeats those that tell the rows apart.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

Column = Sequence[str]
"""Its heading, and then its cells."""

# Before a knob or after a space, but not between a number and its unit.
_BREAK = re.compile(r"(?<=[,:])(?=[\w.-]+=)|(?<=\D )|(?<=\d )(?=\(|to |\w{4})")
_WRAPPED, _LONGEST_WORD, _KEYS = (0.15, 0.24), 0.5, 0.55
"""Shares of the room: below which no text is wrapped, past which a word is, and for the keys."""


@dataclass(frozen=True)
class Page:
    room: float
    gap: float
    """Between two columns."""
    width_of: Callable[[str], float] = len

    def holds(self, widths: Sequence[float], share: float = 1) -> bool:
        return sum(widths) + self.gap * (len(widths) - 1) <= share * self.room

    def natural(self, cells: Column) -> float:
        return max(map(self.width_of, cells), default=0)

    def wrapped(self, text: str, width: float) -> list[str]:
        if self.width_of(text) <= width:
            return [text]
        lines = [""]
        for word in _BREAK.split(text):
            for piece in [word] if self.width_of(word.rstrip()) <= width else word:
                if lines[-1] and self.width_of(lines[-1] + piece.rstrip()) > width:
                    lines.append("")
                lines[-1] += piece
        return [line.rstrip() for line in lines]

    def parts(self, columns: Sequence[Column]) -> Iterator[dict[int, float]]:
        """For each part, the width of each column that it has."""
        least = self._least(columns)
        keys = [] if self.holds(least) else self._keys(columns, least)
        part = list(keys)
        for place in range(len(keys), len(columns)):
            if part != keys and not self.holds([least[each] for each in (*part, place)]):
                yield self._widened(part, columns, least)
                part = list(keys)
            part.append(place)
        yield self._widened(part, columns, least)

    def needs_numbers(self, columns: Sequence[Column]) -> bool:
        """Whether every part would repeat wrapped text, or could not tell its rows apart."""
        least = self._least(columns)
        if self.holds(least):
            return False
        keys = [columns[place] for place in self._keys(columns, least)]
        wraps = (self.natural(each[1:]) > width for each, width in zip(keys, least, strict=False))
        return any(wraps) or not _tell_apart(keys)

    def _least(self, columns: Sequence[Column]) -> list[float]:
        """Text may wrap more narrowly where that spares a second part."""

        def least(column: Column, share: float) -> float:
            word = self.natural([w.rstrip() for cell in column for w in _BREAK.split(cell)])
            cells = min(self.natural(column[1:]), share * self.room)
            return max(cells, min(word, _LONGEST_WORD * self.room))

        narrow, wide = ([least(each, share) for each in columns] for share in _WRAPPED)
        return narrow if self.holds(narrow) else wide

    def _keys(self, columns: Sequence[Column], least: Sequence[float]) -> list[int]:
        """The leading columns, as far as they are needed to tell the rows apart and leave room."""
        count = 0
        while self.holds(least[: count + 1], _KEYS) and self.holds(
            [*least[: count + 1], max(least)]
        ):
            count += 1
            if _tell_apart(columns[:count]):
                break
        return list(range(count))

    def _widened(
        self, part: list[int], columns: Sequence[Column], least: Sequence[float]
    ) -> dict[int, float]:
        """The room that is left goes to the narrowest of the columns that wrap."""
        natural = {place: self.natural(columns[place]) for place in part}
        caps = range(int(self.room), -1, -1)
        tried = ({at: max(least[at], min(natural[at], cap)) for at in part} for cap in caps)
        return next(widths for widths in tried if self.holds(list(widths.values())))


def _tell_apart(columns: Sequence[Column]) -> bool:
    return bool(columns) and len(set(zip(*columns, strict=True))) == len(columns[0])


def shared(columns: Sequence[Column]) -> tuple[str, list[int]]:
    """A line with the values that all rows share, and the places of the other columns."""

    def is_shared(place: int) -> bool:
        heading, *cells = columns[place]
        return bool(place and heading and len(cells) > 1 and len(set(cells)) == 1)

    places = range(len(columns))
    said = [
        f"{columns[at][0]}: {columns[at][1]}" for at in places if is_shared(at) and columns[at][1]
    ]
    return "; ".join(said), [at for at in places if not is_shared(at)]
