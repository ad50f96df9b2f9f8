"""The numbers to factor: reading them, and what can be said of one at a glance."""

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import gmpy2

from limbench.harness.errors import UsageError
from limbench.harness.numbers import parse_integer
from limbench.harness.table_input import MAX_LINE_CHARACTERS, open_text

_TRIAL_BOUND = 1 << 16
_EXPRESSION = re.compile(r"[\d(]{1,99}[\^*!][\d\s()^*!/+-]{0,999}")
_IN_THREES = re.compile(r"\d{1,3}( \d{3})+")


@dataclass(frozen=True)
class Entry:
    place: str
    text: str
    may_name_a_file: bool = False

    def number(self) -> int:
        """Two numbers on a line must not be read as one whose digits are grouped."""
        if re.search(r"\d[ \t]+\d", self.text) and not _IN_THREES.fullmatch(self.text):
            raise UsageError("it looks like several numbers; give one to a line")
        try:
            n = parse_integer(self.text)
        except ValueError as error:
            if _EXPRESSION.fullmatch(self.text):
                raise UsageError(f"{self.text!r} is an expression; give its digits") from None
            absent = self.may_name_a_file and re.search(r"[^\d\s.,]", self.text)
            raise UsageError(f"{error}" + "; nor is there such a file" * bool(absent)) from None
        if n < 2:
            raise UsageError("a number to factor must be at least 2")
        return n


def entries(arguments: Sequence[str], files: Sequence[Path] = ()) -> Iterator[Entry]:
    """An argument is a number, or else the name of a file with one on each line."""
    for position, text in enumerate(arguments, 1):
        if text == "-" or (not text.isdigit() and _is_file(text)):
            yield from _lines(Path(text))
        else:
            yield Entry(f"argument {position}", text.strip(), may_name_a_file=True)
    for path in files:
        yield from _lines(path)


def _is_file(text: str) -> bool:
    try:
        return bool(text) and Path(text).exists()
    except OSError:  # too long for a name
        return False


def _lines(path: Path) -> Iterator[Entry]:
    with open_text(path) as (file, name):
        for number in itertools.count(1):
            line = file.readline(MAX_LINE_CHARACTERS)
            if "\0" in line or len(line) == MAX_LINE_CHARACTERS:
                raise UsageError(f"{name}, line {number}: this is not a list of numbers")
            if not line:
                return
            if text := line.partition("#")[0].strip("\ufeff\x1a\r\n\t ,;\"'"):
                yield Entry(f"{name}, line {number}", text)


def described(factor: int) -> str:
    """GMP's test has no exception below 2^64."""
    prime = "probable prime" if factor >> 64 else "prime"
    return f"factor {factor} ({prime if gmpy2.is_prime(factor) else 'composite'})"


def at_a_glance(n: int) -> list[str]:
    """Nothing, if it takes curves."""
    if gmpy2.is_prime(n):
        return ["probable prime"]
    common = gmpy2.gcd(n, gmpy2.primorial(_TRIAL_BOUND))
    small = [p for p in range(2, min(common + 1, _TRIAL_BOUND)) if common % p == 0]
    found = {p: "by trial division" for p in small if gmpy2.is_prime(p)}
    if gmpy2.is_power(n):
        roots = ((k, *gmpy2.iroot(n, k)) for k in range(n.bit_length(), 1, -1))
        k, root = next((k, int(root)) for k, root, exact in roots if exact)
        found[root] = f"as it is the perfect power {root}^{k}"
    return [f"{described(factor)}, {how}" for factor, how in found.items()]
