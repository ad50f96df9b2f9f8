"""The parameters that every operation has: a modulus. A family derives its own from these."""

import re
from dataclasses import dataclass

from limbench.harness.abi import words_for

MAX_BITS = 16384


@dataclass(frozen=True)
class Params:
    name: str
    p: int

    @property
    def bits(self) -> int:
        return self.p.bit_length()

    @property
    def words(self) -> int:
        """Of a column."""
        return words_for(self.bits)

    @property
    def modulus(self) -> "Params":
        """Without what a family has added."""
        return self

    @property
    def numbers(self) -> dict[str, int]:
        """Those of a request, by their names in the ABI."""
        return {"p": self.p}

    @property
    def constants(self) -> dict[str, int]:
        """Those that a kernel is compiled with, by their names in its Config."""
        return {"modulus": self.p}

    @property
    def sizes(self) -> dict[str, int]:
        """What a kernel is compiled with under any binding, beside the modulus's width."""
        return {}

    @property
    def suffix(self) -> str:
        """The end of the name, where it says how much work an item is."""
        return ""

    def fit(self, value: int) -> int:
        """Reduced, unless its column holds it as it is."""
        return value % self.p if value < 0 or value >> 32 * self.words else value


def of_width(words: int) -> Params:
    """Stands for any modulus of that width, where a kernel learns the modulus as it runs."""
    return Params(f"{32 * words} bits", (1 << 32 * words) - 1)


def width_named(name: str) -> Params | None:
    """What `of_width` gave that name, if anything."""
    match = re.fullmatch(r"(\d{2,6}) bits", name)
    return of_width(int(match[1]) // 32) if match else None
