"""Short Weierstrass curves of prime order, in affine arithmetic on GMP: the checker's reference."""

from dataclasses import asdict, dataclass
from functools import cached_property, lru_cache
from math import isqrt
from typing import Any

import gmpy2

from limbench.harness.operations.cases import INFINITY

KEYS = ("p", "a", "b", "gx", "gy", "n")
MAX_BITS = 521

Point = tuple[int, int]


@dataclass(frozen=True)
class Curve:
    """y^2 = x^3 + a x + b modulo p. Unless it has a `fault`, (gx, gy) generates its n points."""

    p: int
    a: int
    b: int
    gx: int
    gy: int
    n: int

    @classmethod
    def of(cls, p: int, a: int, b: int, gx: int, gy: int, n: int) -> "Curve":
        """Coefficients may be written as -3."""
        return cls(p, a % p, b % p, gx, gy, n) if p > 0 else cls(p, a, b, gx, gy, n)

    @property
    def numbers(self) -> dict[str, int]:
        return asdict(self)

    @property
    def generator(self) -> Point:
        return self.gx, self.gy

    @cached_property
    def fault(self) -> str | None:
        p, n = self.p, self.n
        if p.bit_length() > MAX_BITS:
            return f"its p has {p.bit_length()} bits, and a curve has at most {MAX_BITS}"
        if p <= 3 or not gmpy2.is_prime(p):
            return "its p is not a prime above 3"
        if (4 * self.a**3 + 27 * self.b**2) % p == 0:
            return "it is singular: 4a^3 + 27b^2 is 0 modulo p"
        if not self.contains(self.generator):
            return "its generator (gx, gy) is not a point on it, with coordinates below p"
        if not 2 < n < 4 * p or not gmpy2.is_prime(n):
            return "its order n is not an odd prime near p"
        if _multiple(self, n, self.generator) != INFINITY:
            return "n is not the order of its generator"
        # By Hasse's bound a larger n has only one multiple that could be the number of points.
        few = p < 100 and 1 + sum(1 + gmpy2.legendre(self._rhs(x), p) for x in range(p))
        if (few or n) != n or abs(n - p - 1) > isqrt(4 * p):
            return "it has more than n points, and only curves of prime order are taken"
        return None

    def contains(self, point: Point) -> bool:
        """Whether it is a finite point of the curve, with reduced coordinates."""
        x, y = point
        return 0 <= x < self.p and 0 <= y < self.p and y * y % self.p == self._rhs(x)

    def negate(self, point: Point) -> Point:
        return point if point == INFINITY else (point[0], -point[1] % self.p)

    def add(self, first: Point, second: Point) -> Point:
        x, y = self._add(first, second)
        return INFINITY if x < 0 else (int(x), int(y))

    def multiply(self, k: int, point: Point | None = None) -> Point:
        """Of the generator, by default."""
        return _multiple(self, k % self.n, point or self.generator)

    def lift(self, x: int) -> Point | None:
        """A point with that x, if there is one. The square root is Cipolla's."""
        p, square = gmpy2.mpz(self.p), self._rhs(x)
        if gmpy2.legendre(square, p) != 1:
            return None
        t = next(t for t in range(self.p) if gmpy2.legendre(t * t - square, p) == -1)
        u, v = gmpy2.mpz(1), gmpy2.mpz(0)
        for bit in f"{(self.p + 1) // 2:b}":
            u, v = (u * u + v * v * (t * t - square)) % p, 2 * u * v % p
            if bit == "1":
                u, v = (u * t + v * (t * t - square)) % p, (u + v * t) % p
        return x, int(u)

    def decompress(self, x: int, parity: int) -> Point | None:
        """The point with that x whose y modulo 2 is the parity, if there is one."""
        point = self.lift(x) if 0 <= x < self.p and parity in (0, 1) else None
        return point and (point if point[1] % 2 == parity else self.negate(point))

    def recovery_id(self, point: Point) -> int:
        """What a signature's r leaves unsaid of this point: x // n, and below it y's parity."""
        return point[0] // self.n * 2 + point[1] % 2

    def _rhs(self, x: int) -> int:
        return ((x * x + self.a) * x + self.b) % self.p

    @cached_property
    def _p(self) -> Any:
        return gmpy2.mpz(self.p)

    def _add(self, first: Any, second: Any) -> Any:
        (x1, y1), (x2, y2), p = first, second, self._p
        if x1 < 0 or x2 < 0:
            return second if x1 < 0 else first
        if x1 != x2:
            slope = (y2 - y1) * gmpy2.invert(x2 - x1, p) % p
        elif y1 == y2 != 0:
            slope = (3 * x1 * x1 + self.a) * gmpy2.invert(2 * y1, p) % p
        else:
            return INFINITY
        x = (slope * slope - x1 - x2) % p
        return x, (slope * (x1 - x) - y1) % p


@lru_cache(maxsize=8192)
def _multiple(curve: Curve, k: int, point: Point) -> Point:
    total = INFINITY
    for bit in f"{k:b}":
        total = curve._add(total, total)
        if bit == "1":
            total = curve._add(total, point)
    return curve.add(total, INFINITY)
