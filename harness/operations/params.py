"""The parameters that every operation has: a modulus. A family derives its own from these."""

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
