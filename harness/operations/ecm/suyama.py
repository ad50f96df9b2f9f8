"""Curves with large torsion, from a seed.

Suyama's curve for sigma has an order divisible by 12 modulo every prime. With u = sigma^2 - 5 and
v = 4 sigma, its twisted Edwards form has a = (v - u)(3u + v). The fast formulas need a = -1, so -a
must be a square:

    r^2 = (sigma - 5)(sigma + 1)(sigma + 3)(3 sigma - 5).

The substitution sigma = 5 + 120 / t, r = 240 w / t^2 makes that an elliptic curve of rank one,

    w^2 = (t + 15)(t + 20)(t + 36),

and each multiple of its point (20, 280), which is sigma = 11, gives a curve. Their orders tend to
hold more factors of 2 than those of Suyama's other curves. They are still Suyama's, so GMP-ECM
knows each by its sigma.
"""

import hashlib
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import gmpy2
import numpy as np
from numpy.typing import NDArray

from limbench.harness.abi import Words

LEAST_MULTIPLE = 1 << 63
"""The operation ecm-curves takes a multiple of the point by its excess over this."""

_GENERATOR = (20, 280)
_A2, _A4 = 15 + 20 + 36, 15 * 20 + 15 * 36 + 20 * 36


class Curve(NamedTuple):
    sigma: int
    row: tuple[int, ...]
    """(d, x, y, a), as the operation takes them."""


class NoInverseError(ArithmeticError):
    """The set-up met a divisor of the modulus, which may be all of it."""

    def __init__(self, divisor: int) -> None:
        super().__init__(divisor)
        self.divisor = divisor


def _inverse(x: Any, n: Any) -> Any:
    try:
        return gmpy2.invert(x, n)
    except ZeroDivisionError:
        raise NoInverseError(int(gmpy2.gcd(x, n))) from None


def from_sigma(n: Any, sigma: Any, root: Any = None) -> Curve:
    """With the `root` r, x is scaled by it, which makes a = -1."""
    u, v = (sigma * sigma - 5) % n, 4 * sigma
    a = (v - u) * (3 * u + v) % n
    scaled_a = a if root is None else n - 1
    u3, v3 = u**3 % n, v**3 % n
    under_d, under_x = (v - u) ** 2 * a % n, (sigma - 1) * (sigma + 5) * (u + 10) % n
    # One inversion serves all three. It includes u v, without which the curve is singular.
    under_y, uv = u3 + v3, u * v % n
    both = under_d * under_x % n
    inverse = _inverse(both * under_y * uv, n) * uv % n
    y = (u3 - v3) * both * inverse
    inverse = inverse * under_y % n
    d = scaled_a * (v + u) ** 3 * (v - 3 * u) * under_x * inverse
    x = 2 * sigma * (1 if root is None else root) * under_d * inverse
    return Curve(int(sigma), (int(d % n), int(x % n), int(y % n), int(scaled_a)))


def seeded(modulus: int, seed: int, indices: Iterable[int]) -> Iterator[Curve | int]:
    """For each index its curve, or the divisor of the modulus that its set-up met."""
    n, start = gmpy2.mpz(modulus), _first_multiple(seed)
    point, following = _GENERATOR, None
    for index in indices:
        try:
            point = _add(n, point, _GENERATOR) if index == following else _times(n, start + index)
            following = index + 1
            yield _from_point(n, *point)
        except NoInverseError as failure:
            yield failure.divisor


def multiples(seed: int, indices: NDArray[np.int64]) -> Words:
    """The column k from which ecm-curves makes the same curves as `seeded`."""
    excess = indices.astype("<u8") + np.uint64(_first_multiple(seed) - LEAST_MULTIPLE)
    return np.reshape(excess.view("<u4"), (-1, 2))


def of_multiple(modulus: int, k: int) -> Curve:
    """As ecm-curves has it: the multiple is (t / z^2, w / z^3), and one inversion fails at every
    prime where any of its steps would."""
    n, (t0, w0) = gmpy2.mpz(modulus), _GENERATOR
    t, w, z = t0, w0, 1
    for bit in f"{k:b}"[1:]:
        rise, run = 3 * t * t + (2 * _A2 * t + _A4 * z * z) * z * z, 2 * w
        t, w, z = _along_line(n, (t, w, z), t, rise, run)
        if bit == "1":
            other = t0 * z * z
            t, w, z = _along_line(n, (t, w, z), other, w - w0 * z**3, t - other)
    over_z = _inverse(t * z, n) * t
    return _from_point(n, t * over_z**2 % n, w * over_z**3 % n)


def _along_line(n: Any, point: tuple[Any, ...], other: Any, rise: Any, run: Any) -> tuple[Any, ...]:
    """The sum of the point and the one at t = other / z^2, where the slope is rise / (run z)."""
    t, w, z = point
    third = (rise * rise - (_A2 * z * z + t + other) * run * run) % n
    return third, (rise * (t * run * run - third) - w * run**3) % n, z * run % n


def _first_multiple(seed: int) -> int:
    digest = hashlib.shake_256(f"limbench ecm {seed}".encode()).digest(8)
    return int.from_bytes(digest, "big") | LEAST_MULTIPLE


def _from_point(n: Any, t: Any, w: Any) -> Curve:
    over_t = _inverse(t, n)
    return from_sigma(n, (5 + 120 * over_t) % n, 240 * w * over_t * over_t % n)


def _add(n: Any, first: tuple[Any, Any], second: tuple[Any, Any]) -> tuple[Any, Any]:
    (t1, w1), (t2, w2) = first, second
    if first == second:
        slope = ((3 * t1 + 2 * _A2) * t1 + _A4) * _inverse(2 * w1, n) % n
    else:
        slope = (w1 - w2) * _inverse(t1 - t2, n) % n
    t = (slope * slope - _A2 - t1 - t2) % n
    return t, (slope * (t2 - t) - w2) % n


def _times(n: Any, k: int) -> tuple[Any, Any]:
    point = _GENERATOR
    for bit in f"{k:b}"[1:]:
        point = _add(n, point, point)
        if bit == "1":
            point = _add(n, point, _GENERATOR)
    return point
