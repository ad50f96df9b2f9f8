"""Reading CSV as people save it: any common delimiter and header style."""

import csv
import math
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from limbench.harness.inputs import rounding
from limbench.harness.inputs.text_input import (
    MAX_LINE_CHARACTERS,
    UNDECODED,
    Lines,
    Text,
    open_lines,
    too_long,
    unmarked,
)
from limbench.harness.support.errors import UsageError

MAX_LINES_TO_HEADER = 100

_NOT_UTF_8 = "it is not UTF-8; save the file as CSV UTF-8"
_DELIMITERS = ",;\t|"
_PROSE = re.compile(r"\s*#+ +[^\s,;|]")
"""No spreadsheet starts the mark of a failed cell so, in any language."""
_NUMBER = re.compile(r"[+-]?\d\w*")

Missing = Callable[[list[str]], list[str]]
"""From a row's names to the columns that it lacks to be the header."""


@dataclass(frozen=True)
class Header:
    line: int
    delimiter: str
    names: list[str]


@dataclass(frozen=True)
class Record:
    table: "Table"
    line: int
    cells: dict[str, str]

    def error(self, column: str, message: object) -> UsageError:
        return self.table.error(self.line, column, message)


class Table:
    """The named columns of a file, row by row. Other columns are passed over."""

    def __init__(self, text: Text, header: Header, bare_hex: bool) -> None:
        self.text, self.source, self.header, self.bare_hex = text, text.name, header, bare_hex
        self._names, self._line = header.names, header.line
        self._row_characters = 0
        self._last_named = max(at for at, name in enumerate(header.names) if name)

    def choose(self, wanted: Sequence[str], as_written: Collection[str] = ()) -> None:
        """The columns to read, of those that it has. Those `as_written` hold no numbers."""
        wanted = [name for name in wanted if name in self._names]
        if repeated := [name for name in wanted if self._names.count(name) > 1]:
            raise UsageError(f"{self._place}: there are two columns {repeated[0]}")
        self.positions = {name: self._names.index(name) for name in wanted}
        self._reads_first = 0 in self.positions.values()
        self.judges = {name: rounding.Column() for name in wanted if name not in as_written}

    def __iter__(self) -> Iterator[Record]:
        return self.records(self.text)

    def records_to(self, line: int) -> Iterator[Record]:
        """From the next line to the end of the row that has this one."""
        return self.records(self.text, line)

    def records(self, lines: Lines, last: float = math.inf) -> Iterator[Record]:
        try:
            for row in _reader(self._feed(lines), self.header.delimiter, strict=True):
                self._row_characters = 0
                if "".join(row).strip() and not self._is_aside(row):
                    yield self._record(row)
                if self.text.number >= last:
                    return
        except csv.Error as error:
            raise UsageError(f"{self._place}: broken quoting: {error}") from None

    def error(self, line: int, column: str, message: object) -> UsageError:
        place = f"line {line}, column {self.positions[column] + 1} ({column})"
        return UsageError(f"{self.source}, {place}: {message}")

    def require_unrounded(self) -> None:
        """Judges the rows so far. Call it before any result of theirs is shown."""
        for name, column in self.judges.items():
            if column.is_rounded and not self.bare_hex:
                raise self.error(column.first_rounded, name, rounding.ROUNDED)

    @property
    def _place(self) -> str:
        return f"{self.source}, line {self._line}"

    def _feed(self, lines: Lines) -> Iterator[str]:
        """The csv module says where a row ends, and only there can a comment begin."""
        for number, line in lines:
            if self._row_characters:
                if self._row_characters + len(line) > MAX_LINE_CHARACTERS:
                    raise too_long(f"{self._place}, whose quote goes on below")
            elif self._reads_first and "#" in line and _PROSE.match(line):
                continue  # its quotes need not match
            else:
                self._line = number
            self._row_characters += len(line) + 1
            yield line + "\n"

    def _is_aside(self, row: list[str]) -> bool:
        """A comment, or the header of a joined file. In bare hexadecimal `a,b` is a row."""
        start = row[0].strip()[:1].lower()
        if start == self._names[0][:1] and _names(row) == self._names:
            return not (self.bare_hex and re.fullmatch("[a-f0-9]+", "".join(self._names)))
        return start == "#" and self._is_comment(row)

    def _is_comment(self, row: list[str]) -> bool:
        """A line with a row's shape is a row: its # begins a label, or a spreadsheet's error."""
        others = [unmarked(cell) for cell in row[1:]]
        if any("\n" in cell for cell in others):
            return False  # a stray quote may have swallowed rows
        if _PROSE.match(row[0]) and (self._reads_first or not any(others)):
            return True
        return len(row) != len(self._names) and not any(map(_NUMBER.fullmatch, others))

    def _record(self, row: list[str]) -> Record:
        # A comma within a number pushes the later cells along, even where the last are empty.
        if len(row) > len(self._names) and "".join(row[self._last_named + 1 :]).strip():
            raise UsageError(
                f"{self._place}, column {len(self._names) + 1}: "
                f"the row has {len(row)} cells, and the header has {len(self._names)}"
            )
        cells = {}
        for name, at in self.positions.items():
            text = row[at] if at < len(row) else ""
            if judge := self.judges.get(name):
                judge.add(text, self._line)
                if UNDECODED in text:
                    raise self.error(self._line, name, _NOT_UTF_8)
                text = unmarked(text)
            cells[name] = text
        return Record(self, self._line, cells)


@contextmanager
def open_table(
    path: Path,
    required: Sequence[str],
    optional: Sequence[str] = (),
    *,
    bare_hex: bool = False,
    missing: Missing | None = None,
) -> Iterator[Table]:
    """With `missing`, other columns may stand for the required ones."""

    def absent(names: list[str]) -> list[str]:
        return [name for name in required if name not in names]

    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_CHARACTERS + 1))
    with open_lines(path) as (text, name):
        table = Table(text, _find_header(text, name, required, missing or absent), bare_hex)
        table.choose([*required, *optional])
        yield table


def _find_header(lines: Lines, source: str, required: Sequence[str], lacks: Missing) -> Header:
    """The first row that lacks no column."""
    misses: list[tuple[int, int, str]] = []
    counted = 0
    for number, line in lines:
        commented = line.lstrip(' \t"').startswith("#")
        text = line if line.lstrip().startswith("#") else _whole_row(line, lines, source, number)
        for delimiter in _DELIMITERS if text.strip() else ():
            names = _names(_cells(text, delimiter))
            missing = lacks(names)
            # A column of row numbers is often called #.
            if not commented or (names[:1] == ["#"] and any(names[1:])):
                if not missing:
                    return Header(number, delimiter, names)
                misses.append((len(missing), number, f"no column {', '.join(missing)}"))
            elif not lacks(_names(_cells(text.lstrip(" #"), delimiter))):
                misses.append((0, number, "it starts with #, so it is a comment"))
        misses = sorted(misses)[:1]
        counted += not commented
        if counted == MAX_LINES_TO_HEADER:
            break
    needed = f"a header with the column{'s' * (len(required) > 1)} {', '.join(required)}"
    if counted == MAX_LINES_TO_HEADER:
        needed += f" within the limit of {MAX_LINES_TO_HEADER} lines from the top"
        if not misses or misses[0][0] == len(required):
            raise UsageError(f"{source} needs {needed}")
    if not misses:
        raise UsageError(f"{source} is empty; it needs {needed}")
    _, number, fault = misses[0]
    raise UsageError(f"{source}, line {number}: {fault}; it needs {needed}")


def _whole_row(line: str, lines: Lines, source: str, number: int) -> str:
    """With the next lines, if a quoted title or name goes on in them."""
    taken = [line + "\n"]

    def feed() -> Iterator[str]:
        yield taken[0]
        characters = len(line)
        for _, more in lines:
            if (characters := characters + len(more) + 1) > MAX_LINE_CHARACTERS:
                raise too_long(f"{source}, line {number}, whose quote goes on below")
            taken.append(more + "\n")
            yield taken[-1]
        raise UsageError(f"{source}, line {number}: broken quoting: a quote is never closed")

    for delimiter in _DELIMITERS if line.count('"') % 2 else ():
        if len(taken) == 1:
            next(_reader(feed(), delimiter))
    return "".join(taken)


def _reader(lines: Iterator[str], delimiter: str, *, strict: bool = False) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)


def _cells(text: str, delimiter: str) -> list[str]:
    try:
        return next(_reader(iter([text]), delimiter), [])
    except csv.Error:
        return []


def _names(row: list[str]) -> list[str]:
    return ["_".join(cell.lower().split()).replace("-", "_") for cell in row]
