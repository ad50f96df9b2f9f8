"""Stage 2 by GMP, in the plainest way: whole points by the addition law, and an inversion for each.

With the giant step D, a prime q is k D + j or k D - j for the nearest k. If q P is the identity,
then k D P and j P have the same y. So one difference of y serves both of those numbers.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from math import isqrt
from typing import Any

import gmpy2
import numpy as np

from limbench.harness.operations.ecm import edwards
from limbench.harness.operations.ecm.edwards import Point
from limbench.harness.operations.ecm.params import ranged
from limbench.harness.operations.params import Params


@lru_cache(maxsize=4)
def pairs(done: int, b2: int, giant: int) -> dict[int, list[int]]:
    """For each k, every j that stands for a prime above `done`, up to `b2`."""
    prime = np.ones(b2 - done, bool)
    p = 2
    while p <= isqrt(b2):
        prime[max(p, done // p + 1) * p - done - 1 :: p] = False
        p = int(gmpy2.next_prime(p))
    primes = np.flatnonzero(prime) + done + 1
    nearest = (primes + giant // 2 - 1) // giant
    found: dict[int, list[int]] = {}
    for code in np.unique(nearest * giant + abs(primes - nearest * giant)).tolist():
        found.setdefault(code // giant, []).append(code % giant)
    return found


@dataclass(frozen=True)
class _Multiples:
    n: Any
    a: Any
    d: Any
    point: Point

    @classmethod
    def of(cls, m: int, curve: tuple[int, ...]) -> "_Multiples":
        n, d, x, y, a = map(gmpy2.mpz, (m, *curve))
        return cls(n, a, d, (x, y, 1))

    def times(self, k: int) -> Point:
        total: Point = (0, 1, 1)
        for bit in f"{k:b}":
            total = edwards.double(self.n, self.a, total)
            if bit == "1":
                total = edwards.add(self.n, self.a, self.d, total, self.point)
        return total

    def over(self, multiples: range) -> Iterator[tuple[int, Point]]:
        total, step = self.times(multiples.start), self.times(multiples.step)
        for k in multiples:
            yield k, total
            total = edwards.add(self.n, self.a, self.d, total, step)

    def steps(self, done: int, b2: int, giant: int) -> dict[int, Point]:
        """The baby steps and the giant steps, by their multiples."""
        first, last = ((q + giant // 2 - 1) // giant * giant for q in (done + 1, b2))
        runs = range(2, 3), range(1, giant // 2 + 1, 2), range(first, last + 1, giant)
        return {k: point for run in runs for k, point in self.over(run)}


def stage_2(
    m: int, curve: tuple[int, ...], done: int, b2: int, giant: int | None = None
) -> tuple[int, int]:
    """For the curve (d, x, y, a): gcd(product, m), and the product of the differences.

    If a step has no affine y, they are the divisor that shows this, and 0.
    """
    giant = giant or ranged(Params("m", m), done, b2).giant
    multiples, y = _Multiples.of(m, curve), {}
    n = multiples.n
    for k, (_, over, under) in multiples.steps(done, b2, giant).items():
        if (divisor := gmpy2.gcd(under, n)) > 1:
            return int(divisor), 0
        y[k] = over * gmpy2.invert(under, n) % n
    product = gmpy2.mpz(1)
    for k, babies in pairs(done, b2, giant).items():
        for j in babies:
            product = product * (y[k * giant] - y[j]) % n
    return int(gmpy2.gcd(product, n)), int(product)


def has_one_answer(m: int, curve: tuple[int, ...], done: int, b2: int, giant: int) -> bool:
    """Whether the curve is sound, and no step has an order that divides 4, modulo any prime.

    Otherwise one chain may meet an exception that another does not. The ABI allows either result.
    """
    multiples = _Multiples.of(m, curve)
    n, a, d = multiples.n, multiples.a, multiples.d
    steps = multiples.steps(done, b2, giant) | {giant: multiples.times(giant)}
    product = a * d * (a - d)
    for k, (x, y, z) in steps.items():
        product = product * x * y * z % n if k else product
    return bool(gmpy2.gcd(product, n) == 1)
