"""The text of a file, as editors and spreadsheets save it."""

import io
import select
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import webencodings
from numpy.typing import NDArray

from limbench.harness.support.errors import UsageError

MAX_LINE_CHARACTERS = 1 << 20
UNDECODED = "\ufffd"
"""Stands for bytes of another encoding. They do no harm in a comment, or in an unread cell."""

_BLOCK_BYTES = 1 << 23
"""Large, since threads that work on blocks hand over Python's lock at every call of NumPy."""
_MAX_LINE_BYTES = 4 * MAX_LINE_CHARACTERS
_SECONDS_OF_A_PAUSE = 0.02

Lines = Iterator[tuple[int, str]]
"""Each with its number, and without its end."""


def decoded(chunks: Iterable[bytes]) -> Iterator[str]:
    """UTF-8, or what a byte-order mark says: Excel's "Unicode text" is UTF-16."""
    text: Iterator[str] = webencodings.iter_decode(chunks, "utf-8", errors="replace")[0]
    return text


def unmarked(cell: str) -> str:
    """Without the marks by which a spreadsheet keeps a long number as text: '123 or ="123"."""
    cell = cell.strip()
    return cell[2:-1] if cell.startswith('="') and cell.endswith('"') else cell.removeprefix("'")


@dataclass(frozen=True)
class Block:
    """Whole lines in UTF-8, each with a line feed at its end."""

    first: int
    """The number of the first."""
    data: memoryview
    ends: NDArray[np.intp]
    """Where the line feeds are."""
    has_quote: bool
    has_nul: bool

    @property
    def last(self) -> int:
        return self.first + len(self.ends) - 1

    def line(self, index: int) -> bytes:
        return bytes(self.data[self.ends[index - 1] + 1 if index else 0 : self.ends[index]])


class Text:
    """A file's Lines, to be taken one by one or in blocks."""

    def __init__(self, file: io.FileIO, name: str) -> None:
        self._file, self.name = file, name
        self.number = 0
        """Of the last line that was taken."""
        self._readable = select.poll()
        self._readable.register(file, select.POLLIN)
        self._chunks = decoded(self._bytes())
        self._line_ends = io.IncrementalNewlineDecoder(None, translate=True)
        self._held, self._at, self._ended = b"", 0, False
        self._feeds: NDArray[np.intp] | None = None

    def __iter__(self) -> Lines:
        return self

    def __next__(self) -> tuple[int, str]:
        if (end := self._end_of_line()) is None:
            raise StopIteration
        line, self._at = self._held[self._at : end], end + 1
        self.number += 1
        return self.number, self.tidied(self.number, line)

    def tidied(self, number: int, raw: bytes) -> str:
        line = raw.decode()
        if "\0" in line:
            raise UsageError(
                f"{self.name}, line {number}: "
                "this is not a text file in UTF-8; save it as CSV UTF-8"
            )
        if len(line) > MAX_LINE_CHARACTERS:
            raise too_long(f"{self.name}, line {number}")
        return line.lstrip("\ufeff").rstrip("\x1a ")  # joined files keep their marks

    def pauses(self) -> bool:
        """Whether the next line has to be waited for, as from a pipe whose writer is busy."""
        while not self._ended and len(self._held) - self._at <= _MAX_LINE_BYTES:
            if self._held.find(b"\n", self._at) >= 0:
                break
            if not self._has_more_by(time.monotonic() + _SECONDS_OF_A_PAUSE):
                return True
            self._read()
        return False

    def peek(self, most: int) -> Block | None:
        """Up to so many of the next lines. It waits for no more than one."""
        if self._end_of_line() is None:
            return None
        held, start = self._held, self._at
        if self._feeds is None:
            self._feeds = np.flatnonzero(np.frombuffer(held, np.uint8) == ord("\n"))
        ends = self._feeds[self._feeds.searchsorted(start) :][:most]
        stop = int(ends[-1]) + 1
        has_quote, has_nul = (held.find(mark, start, stop) >= 0 for mark in (b'"', b"\0"))
        data = memoryview(held)[start:stop]
        return Block(self.number + 1, data, ends - start, has_quote, has_nul)

    def skip(self, peeked: Block) -> None:
        self._at += len(peeked.data)
        self.number = peeked.last

    def _end_of_line(self) -> int | None:
        while (end := self._held.find(b"\n", self._at)) < 0:
            if self._ended:
                return None
            if len(self._held) - self._at > _MAX_LINE_BYTES:
                self.tidied(self.number + 1, self._held[self._at :])  # refuses it
            self._read()
        return end

    def _has_more_by(self, deadline: float) -> bool:
        left = deadline - time.monotonic()
        return left > 0 and bool(self._readable.poll(1000 * left))

    def _bytes(self) -> Iterator[bytes]:
        """It waits first, since the pipe may be one that does not block."""
        while self._readable.poll() and (chunk := self._file.read(_BLOCK_BYTES)):
            yield chunk

    def _read(self) -> None:
        """A pipe gives little at a time, so what it gives within a moment is gathered."""
        parts, wanted = [self._held[self._at :]], _BLOCK_BYTES // 2
        deadline = time.monotonic() + _SECONDS_OF_A_PAUSE
        while not self._ended and wanted > 0 and (len(parts) == 1 or self._has_more_by(deadline)):
            chunk = next(self._chunks, "")
            self._ended, wanted = not chunk, wanted - len(chunk)
            parts.append(self._line_ends.decode(chunk, final=self._ended).encode())
        self._held, self._at, self._feeds = b"".join(parts), 0, None
        if self._ended and self._held[-1:] not in (b"", b"\n"):
            self._held += b"\n"


@contextmanager
def open_lines(path: Path) -> Iterator[tuple[Text, str]]:
    """The file's lines, and what to call it. `-` is standard input."""
    piped = str(path) == "-"
    name = "standard input" if piped else str(path)
    try:
        file = io.FileIO(0 if piped else path, closefd=not piped)
    except OSError as error:
        raise UsageError(f"cannot read {name}: {error.strerror}") from None
    with file:
        yield Text(file, name), name


def too_long(place: str) -> UsageError:
    return UsageError(f"{place}: longer than the limit of {MAX_LINE_CHARACTERS} characters")
