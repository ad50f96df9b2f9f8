"""Short Weierstrass curves, in affine arithmetic on GMP: the checker's reference."""

import random
from dataclasses import asdict, dataclass, replace
from functools import cached_property, lru_cache
from itertools import accumulate, repeat
from math import isqrt
from typing import Any

import gmpy2

from limbench.harness.operations.cases import INFINITY

KEYS = ("p", "a", "b", "gx", "gy", "n")
MAX_BITS = 521
_FEW_POINTS = 1000
_SAMPLED_POINTS = 64

Point = tuple[int, int]


@dataclass(frozen=True)
class Curve:
    """y^2 = x^3 + a x + b modulo p. Unless it has a `fault` it has h n points, and the n
    multiples of (gx, gy) are its only points of the order n. Operations take no others."""

    p: int
    a: int
    b: int
    gx: int
    gy: int
    n: int
    h: int = 1

    @classmethod
    def of(cls, p: int, a: int, b: int, gx: int, gy: int, n: int, h: int = 1) -> "Curve":
        """Coefficients may be written as -3."""
        return cls(p, a % p, b % p, gx, gy, n, h) if p > 0 else cls(p, a, b, gx, gy, n, h)

    @property
    def numbers(self) -> dict[str, int]:
        return {key: value for key, value in asdict(self).items() if (key, value) != ("h", 1)}

    @property
    def generator(self) -> Point:
        return self.gx, self.gy

    @cached_property
    def fault(self) -> str | None:
        p, n, h = self.p, self.n, self.h
        if p.bit_length() > MAX_BITS:
            return f"its p has {p.bit_length()} bits, and a curve has at most {MAX_BITS}"
        if p <= 3 or not gmpy2.is_prime(p):
            return "its p is not a prime above 3"
        if (4 * self.a**3 + 27 * self.b**2) % p == 0:
            return "it is singular: 4a^3 + 27b^2 is 0 modulo p"
        if not self._is_solved_by(self.generator):
            return "its generator (gx, gy) is not a point on it, with coordinates below p"
        if not 2 < n < 4 * p or not gmpy2.is_prime(n):
            return "its order n is not an odd prime that a curve modulo p can have"
        if self.times(n, self.generator) != INFINITY:
            return "n is not the order of its generator"
        if not self._has_so_many_points(h * n):
            if h == 1:
                return "it has more than n points: give their number over n as its cofactor h"
            return "it does not have h n points"
        if h % n == 0:
            return (
                "n divides its cofactor h, so an order of n does not tell the generator's multiples"
            )
        return None

    def contains(self, point: Point) -> bool:
        """Whether it is a finite multiple of the generator, with reduced coordinates."""
        return self._is_solved_by(point) and (self.h == 1 or self.times(self.n, point) == INFINITY)

    def negate(self, point: Point) -> Point:
        return point if point == INFINITY else (point[0], -point[1] % self.p)

    def add(self, first: Point, second: Point) -> Point:
        x, y = self._add(first, second)
        return INFINITY if x < 0 else (int(x), int(y))

    def multiply(self, k: int, point: Point | None = None) -> Point:
        """Of the generator, by default."""
        if point is not None:
            return self.times(k % self.n, point)
        total, table = INFINITY, _generator_table(self)
        for byte, multiples in zip((k % self.n).to_bytes(len(table), "little"), table, strict=True):
            total = self._add(total, multiples[byte])
        return self.add(total, INFINITY)

    def times(self, k: int, point: Point) -> Point:
        """Of any point of the curve, for k >= 0."""
        return _multiple(self, k, point)

    def lift(self, x: int) -> Point | None:
        """Any point of the curve with that x and y != 0. The square root is Cipolla's."""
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
        """The multiple of the generator with that x whose y modulo 2 is the parity, if any."""
        point = self.lift(x) if 0 <= x < self.p and parity in (0, 1) else None
        if not point or not self.contains(point):
            return None
        return point if point[1] % 2 == parity else self.negate(point)

    def recovery_id(self, point: Point) -> int:
        """What a signature's r leaves unsaid of this point: x // n, and below it y's parity."""
        return point[0] // self.n * 2 + point[1] % 2

    def _has_so_many_points(self, count: int) -> bool:
        """For a count that n divides."""
        p, reach = self.p, isqrt(4 * self.p)
        if p < _FEW_POINTS:
            return count == 1 + sum(1 + gmpy2.legendre(self._rhs(x), p) for x in range(p))
        if abs(count - p - 1) > reach:
            return False
        if self.n > 2 * reach:  # Hasse's interval then has no other multiple of n
            return True
        # By Mestre's theorem the orders of points on the curve and on its twist leave only one
        # count. Scaled by a root of c, the point with this x lies on a curve like one of the two.
        rng = random.Random(p)
        for x in (rng.randrange(p) for _ in range(_SAMPLED_POINTS)):
            c = self._rhs(x)
            scaled = replace(self, a=self.a * c**2 % p, b=self.b * c**3 % p)
            order = count if gmpy2.legendre(c, p) == 1 else 2 * p + 2 - count
            if c and scaled.times(order, (c * x % p, c * c % p)) != INFINITY:
                return False
        return True

    def _is_solved_by(self, point: Point) -> bool:
        x, y = point
        return 0 <= x < self.p and 0 <= y < self.p and y * y % self.p == self._rhs(x)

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


@lru_cache(maxsize=16)
def _generator_table(curve: Curve) -> list[list[Any]]:
    """For each byte of a scalar, the multiple that each of its values stands for."""
    table, unit = [], curve.generator
    for _ in range(0, curve.n.bit_length(), 8):
        *multiples, unit = accumulate(repeat(unit, 256), curve._add, initial=INFINITY)
        table.append(multiples)
    return table


@lru_cache(maxsize=8192)
def _multiple(curve: Curve, k: int, point: Point) -> Point:
    total = INFINITY
    for bit in f"{k:b}":
        total = curve._add(total, total)
        if bit == "1":
            total = curve._add(total, point)
    return curve.add(total, INFINITY)
