"""Reading CSV as people save it: any common encoding, delimiter and header style."""

import codecs
import csv
import io
import itertools
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

from limbench.harness.errors import UsageError
from limbench.harness.numbers import may_be_rounded
from limbench.harness.progress import say

MAX_LINE_CHARACTERS = 1 << 20
_MAX_LINES_ABOVE_HEADER = 100
_COMMENT = re.compile(r'[ \t"]*#(?!N/A|[A-Z/0]+[!?]|#+"?[,;])')
"""What a spreadsheet writes for a failed cell, such as #REF! or ####, is no comment."""
_DELIMITERS = ",;\t|"


@dataclass(frozen=True)
class Record:
    source: str
    line: int
    cells: dict[str, str]
    positions: dict[str, int]

    def error(self, column: str, message: object) -> UsageError:
        place = f"line {self.line}, column {self.positions[column] + 1} ({column})"
        return UsageError(f"{self.source}, {place}: {message}")


class Table:
    """The named columns of a file, row by row. Other columns are passed over."""

    def __init__(
        self, file: TextIO, source: str, required: Sequence[str], optional: Sequence[str]
    ) -> None:
        self._file, self.source, self._line = file, source, 0
        self._warned = False
        self.hex_rows = False
        """If set, a row `a,b` is two numbers. Otherwise it is the header of a joined file."""
        self._lines = self._read_lines()
        self._delimiter, self._header = self._find_header(required)
        wanted = [name for name in (*required, *optional) if name in self._header]
        if repeated := [name for name in wanted if self._header.count(name) > 1]:
            raise UsageError(f"{source}, line {self._line}: there are two columns {repeated[0]}")
        self.positions = {name: self._header.index(name) for name in wanted}

    def __iter__(self) -> Iterator[Record]:
        reader = csv.reader(
            self._lines, delimiter=self._delimiter, skipinitialspace=True, strict=True
        )
        try:
            for row in reader:
                repeats_header = not self.hex_rows and _names(row) == self._header
                if any(cell.strip() for cell in row) and not repeats_header:
                    yield self._record(row)
        except csv.Error as error:
            raise UsageError(f"{self.source}, line {self._line}: broken quoting: {error}") from None

    def _record(self, row: list[str]) -> Record:
        if any(cell.strip() for cell in row[len(self._header) :]):
            raise UsageError(
                f"{self.source}, line {self._line}, column {len(self._header) + 1}: "
                f"the row has {len(row)} cells, and the header has {len(self._header)}"
            )
        cells = {
            name: _text(row[at]) if at < len(row) else "" for name, at in self.positions.items()
        }
        record = Record(self.source, self._line, cells, self.positions)
        for name, text in cells.items():
            if may_be_rounded(text) and not self._warned:
                self._warned = True
                doubt = "zeros follow 15 digits or so, as if a spreadsheet had rounded it"
                say(f"warning: {record.error(name, doubt)}")
        return record

    def _read_lines(self) -> Iterator[str]:
        while line := self._file.readline(MAX_LINE_CHARACTERS + 1):
            self._line += 1
            if len(line) > MAX_LINE_CHARACTERS:
                limit = f"{MAX_LINE_CHARACTERS} characters"
                raise UsageError(f"{self.source}, line {self._line}: longer than {limit}")
            if "\0" in line:
                raise UsageError(f"{self.source}, line {self._line}: this is not a text file")
            if not _COMMENT.match(line):
                yield line.lstrip("\ufeff").rstrip("\r\n\x1a \t") + "\n"

    def _find_header(self, required: Sequence[str]) -> tuple[str, list[str]]:
        """The first line that names every required column, under whichever delimiter."""
        best: tuple[int, list[str]] = (0, [])
        for line in itertools.islice(self._lines, _MAX_LINES_ABOVE_HEADER):
            for delimiter in _DELIMITERS:
                try:
                    names = _names(
                        next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
                    )
                except csv.Error:
                    continue
                if set(required) <= set(names):
                    return delimiter, names
                if line.strip() and (
                    not best[0] or _found(required, names) > _found(required, best[1])
                ):
                    best = (self._line, names)
        needed = f"a header with the column{'s' * (len(required) > 1)} {', '.join(required)}"
        if not best[0]:
            raise UsageError(f"{self.source} is empty; it needs {needed}")
        missing = ", ".join(name for name in required if name not in best[1])
        raise UsageError(f"{self.source}, line {best[0]}: no column {missing}; it needs {needed}")


def _text(cell: str) -> str:
    """Without the marks by which a spreadsheet keeps a long number as text: '123 or ="123"."""
    cell = cell.strip()
    return cell[2:-1] if cell.startswith('="') and cell.endswith('"') else cell.removeprefix("'")


def _found(required: Sequence[str], names: list[str]) -> int:
    return len(set(required) & set(names))


def _names(row: list[str]) -> list[str]:
    return [cell.strip().lower() for cell in row]


@contextmanager
def open_table(
    path: Path, required: Sequence[str], optional: Sequence[str] = ()
) -> Iterator[Table]:
    with open_text(path) as (text, name):
        yield Table(text, name, required, optional)


@contextmanager
def open_text(path: Path) -> Iterator[tuple[TextIO, str]]:
    """The file, and what to call it. `-` is standard input."""
    piped = str(path) == "-"
    try:
        raw = open(sys.stdin.fileno() if piped else path, "rb", closefd=not piped)  # noqa: SIM115
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None
    with raw:
        # Numbers are ASCII, so bytes of another encoding can only be in cells that are not read.
        text = io.TextIOWrapper(raw, _encoding(raw.peek(4)[:4]), errors="replace", newline=None)
        yield text, "standard input" if piped else str(path)


def _encoding(start: bytes) -> str:
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if len(start) >= 2 and (start[0] == 0) != (start[1] == 0):
        return "utf-16-be" if start[0] == 0 else "utf-16-le"
    return "utf-8-sig"
