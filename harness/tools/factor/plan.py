"""Which curves to run on a number, and how far."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, order=True)
class Bounds:
    b1: int
    b2: int = 0
    """0 if there is no stage 2."""

    def __post_init__(self) -> None:
        if self.b2 <= self.b1:
            object.__setattr__(self, "b2", 0)

    def covers(self, other: "Bounds") -> bool:
        """Whether a curve finds all with these that it would with the other."""
        return self.b1 >= other.b1 and max(self.b1, self.b2) >= other.b2

    def __str__(self) -> str:
        return f"B1 = {self.b1}" + f", B2 = {self.b2}" * bool(self.b2)


@dataclass(frozen=True)
class Source:
    """What gives a curve's index its meaning.

    A seed has a curve for every index, and a sigma only the index 0. In a resume file, whose value
    is a digest, the index is the number of the line.
    """

    kind: Literal["seed", "sigma", "file"]
    value: int

    def __str__(self) -> str:
        return f"{self.kind} {self.value}"


@dataclass(frozen=True)
class Plan:
    """Of a search at fixed bounds."""

    source: Source
    curves: range
    bounds: Bounds
    stops_at_a_factor: bool = True


def curves_text(count: int) -> str:
    return f"{count} curve{'s' * (count != 1)}"
