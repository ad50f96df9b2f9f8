"""Reading the numbers to factor."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from limbench.harness.inputs import rounding
from limbench.harness.inputs.numbers import may_be_several, parse_integer
from limbench.harness.inputs.text_input import Lines, open_lines, unmarked
from limbench.harness.support.errors import UsageError

MAX_DIGITS = 4300
"""As many as Python prints."""

_TOO_LARGE = 10**MAX_DIGITS
_SEVERAL = re.compile(r"\d+([,;]\s*\d+)+")
# In 13#+1 and 13 # + 1, the # is a primorial.
_COMMENT = re.compile(r"//|(?<=\s)#(?!\s?[-+*/^][\s\d()^*/+#!-]{0,999}\d\)?$)|#(?=[^\W\d])")
_FAILED_CELL = re.compile(r"#[^\s\d]+(0[!?])?")


@dataclass(frozen=True)
class Entry:
    place: str
    text: str
    may_name_a_file: bool = False
    rounded: bool = False

    def number(self) -> int:
        if self.rounded:
            raise UsageError(rounding.ROUNDED)
        if self.text.startswith("METHOD="):
            raise UsageError("this is a line of a resume file, which --resume FILE takes")
        if _SEVERAL.fullmatch(self.text) or may_be_several(self.text):
            raise UsageError(
                "it may be several numbers, or one with its digits grouped. "
                "Give one to a line, and group digits only by _"
            )
        try:
            n = parse_integer(unmarked(self.text))
        except ValueError as error:
            absent = self.may_name_a_file and re.search(r"[A-Za-z]{2}", self.text)
            raise UsageError(f"{error}" + "; nor is there such a file" * bool(absent)) from None
        if n < 2:
            raise UsageError("a number to factor must be at least 2")
        if n >= _TOO_LARGE:
            raise UsageError(f"it is longer than the limit of {MAX_DIGITS} decimal digits")
        return n


def entries(arguments: Sequence[str], files: Sequence[Path] = ()) -> Iterator[Entry]:
    """An argument is a number, or else the name of a file with one on each line."""
    for position, text in _continued(enumerate(arguments, 1)):
        # Path.exists raises on a number that is too long to be a name.
        if text == "-" or (not text.isdigit() and os.path.exists(text)):  # noqa: PTH110
            yield from _entries_in(Path(text))
        else:
            yield from _judged([Entry(f"argument {position}", text.strip(), may_name_a_file=True)])
    for path in files:
        yield from _entries_in(path)


def _entries_in(path: Path) -> list[Entry]:
    with open_lines(path) as (lines, name):
        numbered = _continued(_uncommented(list(lines)))
        return _judged([Entry(f"{name}, line {at}", text) for at, text in numbered if text])


def _judged(column: list[Entry]) -> list[Entry]:
    judge = rounding.Column()
    suspect = [judge.add(entry.text, at) for at, entry in enumerate(column)]
    if not judge.is_rounded:
        return column
    return [replace(entry, rounded=mark) for entry, mark in zip(column, suspect, strict=True)]


def _uncommented(lines: list[tuple[int, str]]) -> Lines:
    cells = [_cell(line) for _, line in lines]
    for at, (number, line) in enumerate(lines):
        if not cells[at].startswith("#"):
            yield number, _cell(_COMMENT.split(line, 1)[0])
        elif _is_failed_cell(cells[at], cells[max(0, at - 1) : at + 2]):
            yield number, cells[at]


def _cell(line: str) -> str:
    """Without what a spreadsheet puts around the only cell of a row."""
    text = line.strip().strip("\t ,;")
    if len(text) > 1 and text[0] == text[-1] and text[0] in "\"'":
        return text[1:-1].replace('""', '"').strip()
    return text


def _is_failed_cell(text: str, neighbours: list[str]) -> bool:
    """A word in capitals, as #REF! or #NV; or ####, unless it rules off a comment."""
    if text.strip("#"):
        return text.isupper() and bool(_FAILED_CELL.fullmatch(text))
    return len(text) > 1 and not any(each.startswith("#") and " " in each for each in neighbours)


def _continued(lines: Iterable[tuple[int, str]]) -> Lines:
    """bc ends a line with a backslash where a number goes on."""
    start, parts = 0, []
    for number, text in lines:
        start = start or number
        parts.append(text)
        if not text.endswith("\\"):
            # A number that breaks off keeps its backslash, and so is refused.
            yield start, "".join(part.removesuffix("\\") if text else part for part in parts)
            start, parts = 0, []
    if parts:
        yield start, "".join(parts)
