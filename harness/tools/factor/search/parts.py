"""What is known of a number's factors, and what can be learnt of them without a curve."""

from functools import cache
from itertools import count
from math import prod

import gmpy2

from limbench.harness.support.errors import Status, VariantError
from limbench.harness.tools.factor.finds import Find

_TRIAL_BOUND = 1 << 16
_RHO_BITS = 64
"""Up to here rho takes hundredths of a second, and a curve often finds every factor at once."""
_STEPS_FOR_A_GCD = 64


class Parts:
    """A number as a product of powers of parts that have no factor in common."""

    def __init__(self, n: int, *, by_rho: bool) -> None:
        """It starts with trial division and perfect powers."""
        self.n, self._by_rho = n, by_rho
        self.primes: dict[int, int] = {}
        self.composites: dict[int, int] = {}
        """Each with its exponent. None is a perfect power."""
        self.finds: list[Find] = []
        root, exponent = _as_power(n)
        small, rest = _small_factors(root), root
        self.finds += [Find(p, "trial division") for p in small if p < root]
        self.finds += [Find(root, "perfect power", exponent)] * (exponent > 1)
        for p in small:
            rest, times = gmpy2.remove(rest, p)
            self.primes[p] = exponent * times
        if rest > 1:
            self._add(int(rest), exponent)

    @property
    def modulus(self) -> int:
        """What is left for curves: the product of the composite parts."""
        return prod(self.composites)

    def split(self, find: Find) -> bool:
        """Whether the find told anything new. Only then is it kept."""
        place = len(self.finds)
        splits = [(part, int(gmpy2.gcd(part, find.factor))) for part in self.composites]
        splits = [(part, divisor) for part, divisor in splits if 1 < divisor < part]
        for part, divisor in splits:
            self._divide(part, divisor, self.composites.pop(part))
        if splits:
            self.finds.insert(place, find)
        return bool(splits)

    def require_product(self) -> None:
        if prod(part**k for part, k in (self.primes | self.composites).items()) != self.n:
            raise VariantError(Status.WRONG, f"the parts of {self.n} do not multiply back to it")

    def _divide(self, part: int, divisor: int, exponent: int) -> None:
        for base in _coprime_base([divisor, part // divisor]):
            self._add(base, exponent * gmpy2.remove(part, base)[1])

    def _add(self, part: int, exponent: int) -> None:
        part, k = _as_power(part)
        if k > 1:
            self.finds.append(Find(part, "perfect power"))
            exponent *= k
        if gmpy2.is_prime(part):
            self.primes[part] = exponent
        elif self._by_rho and part.bit_length() <= _RHO_BITS:
            self.finds.append(Find(divisor := rho(part), "rho"))
            self._divide(part, divisor, exponent)
        else:
            self.composites[part] = exponent


def _as_power(n: int) -> tuple[int, int]:
    """The least root, and its exponent."""
    if not gmpy2.is_power(n):
        return n, 1
    roots = ((k, *gmpy2.iroot(n, k)) for k in range(n.bit_length(), 1, -1))
    return next((int(root), k) for k, root, exact in roots if exact)


@cache
def _primorial() -> int:
    return int(gmpy2.primorial(_TRIAL_BOUND))


def _small_factors(n: int) -> list[int]:
    common, p, found = int(gmpy2.gcd(n, _primorial())), 2, []
    while p * p <= common:
        if common % p == 0:
            found.append(p)
            common //= p
        p += 1 + (p > 2)
    return found + [common] * (common > 1)


def _coprime_base(numbers: list[int]) -> list[int]:
    """Numbers without a common factor, of whose powers each of these is a product."""
    base: list[int] = []
    while numbers:
        x = numbers.pop()
        if other := next((each for each in base if gmpy2.gcd(each, x) > 1), None):
            base.remove(other)
            common = int(gmpy2.gcd(other, x))
            numbers += [common, other // common, x // common]
        elif x > 1:
            base.append(x)
    return base


def rho(composite: int) -> int:
    """A proper divisor, by Pollard's rho with Brent's search for the cycle."""
    n = gmpy2.mpz(composite)
    divisors = (_rho_with(n, c) for c in count(1))
    return int(next(each for each in divisors if each < n))


def _rho_with(n: "gmpy2.mpz", c: int) -> "gmpy2.mpz":
    y, length = gmpy2.mpz(2), _STEPS_FOR_A_GCD
    while True:
        x = y
        for _ in range(length // _STEPS_FOR_A_GCD):
            start, product = y, gmpy2.mpz(1)
            for _ in range(_STEPS_FOR_A_GCD):
                y = (y * y + c) % n
                product = product * (x - y) % n
            if gmpy2.gcd(product, n) > 1:
                # Two factors may have come in the same round, so it is walked again by steps.
                while (divisor := gmpy2.gcd(x - (start := (start * start + c) % n), n)) == 1:
                    pass
                return divisor
        length *= 2
