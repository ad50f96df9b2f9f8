"""Numbers with known prime factors, and the count of the curves that find them."""

import random
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from math import log2, prod

import gmpy2

from limbench.harness.operations.ecm import chance
from limbench.harness.support.errors import Status, VariantError
from limbench.harness.tools.factor.plan import Bounds


def primes(digits: int, count: int, rng: random.Random) -> list[int]:
    """One from each equal part of the integers of so many digits, so that no draw is lucky."""
    least, part = 10 ** (digits - 1), 9 * 10 ** (digits - 1) // count
    return [int(gmpy2.next_prime(least + i * part + rng.randrange(part))) for i in range(count)]


def number(factors: Sequence[int], bits: int, rng: random.Random) -> int:
    """Their product with one more prime, which fills it up to so many bits."""
    product, least = prod(factors), 1 << bits - 1
    return product * int(gmpy2.next_prime(rng.randrange(least, least * 3 // 2) // product + 1))


def require_divisors(n: int, found: Iterable[int], who: str) -> None:
    if any(divisor < 2 or n % divisor for divisor in found):
        raise VariantError(Status.WRONG, f"{who} reports a factor that does not divide {n}")


@dataclass(frozen=True)
class Hunt:
    """So many curves on each of some primes of one size."""

    by: str
    """The program."""
    primes: Sequence[int]
    bounds: Bounds
    curves: int
    divisors: Sequence[int]
    """One for each curve that found any. It may hold several of the primes, or none."""
    seconds: float
    gain: float = chance.OURS
    """Of the curves' family, in the model of their chance."""
    facts: Mapping[str, float | str] = field(default_factory=dict)

    @property
    def digits(self) -> int:
        return len(str(self.primes[0]))

    @property
    def trials(self) -> int:
        return self.curves * len(self.primes)

    @property
    def finds(self) -> int:
        each = Counter(self.divisors).items()
        return sum(times for divisor, times in each for p in self.primes if divisor % p == 0)

    @property
    def predicted_finds(self) -> float:
        b1, b2 = self.bounds.b1, self.bounds.b2
        chances = (chance.of_prime(log2(p), b1, b2, gain=self.gain) for p in self.primes)
        return self.curves * sum(chances)

    def columns(self) -> dict[str, float | str]:
        return {
            "by": self.by,
            "digits": self.digits,
            "b1": self.bounds.b1,
            "b2": self.bounds.b2,
            "curves": self.curves,
            "primes": len(self.primes),
            "finds": self.finds,
            "predicted_finds": self.predicted_finds,
            **self.facts,
        }
