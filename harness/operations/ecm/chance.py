"""The chance that one curve finds a prime factor.

A curve finds p if its order modulo p is a product of primes up to B1 and of at most one more, up to
B2. The order is taken for a random integer, somewhat smaller than p since it has small factors more
often than its neighbours do. Dickman's function rho(u) is the share of the integers up to x that
have no prime factor above x^(1/u). Among those near x, it is less by gamma rho(u - 1) / ln x.
"""

from functools import cache, lru_cache
from math import log

import numpy as np
from numpy.typing import ArrayLike, NDArray

SUYAMA = 3.134
"""How much smaller Suyama's orders act than they are, as a natural logarithm. It is GMP-ECM's."""

OURS = SUYAMA + log(2) / 3
"""The orders of suyama.seeded have 11/3 factors of 2 on average, where Suyama's have 10/3."""

_STEPS, _LARGEST_U = 128, 40
_NODES = 64


def rho(u: ArrayLike) -> NDArray[np.float64]:
    """Dickman's function, to three digits. It is 0 below 0, and beyond 40, where it is 1e-72."""
    places, logarithms = _table()
    return np.asarray(np.exp(np.interp(np.asarray(u), places, logarithms, -np.inf, -np.inf)))


@cache
def _table() -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """u rho(u) is the integral of rho over [u - 1, u]. Nothing cancels, so tiny values are good."""
    values = np.ones(_LARGEST_U * _STEPS + 1)
    for i in range(_STEPS + 1, len(values)):
        values[i] = (values[i - _STEPS] / 2 + values[i - _STEPS + 1 : i].sum()) / (i - 0.5)
    return np.arange(len(values)) / _STEPS, np.log(values)


def _smooth(size: ArrayLike, bound: float) -> NDArray[np.float64]:
    """The chance that a number near e^size has no prime factor above e^bound."""
    size = np.maximum(size, bound)
    u = size / bound
    return np.where(u > 1, np.maximum(rho(u) - np.euler_gamma * rho(u - 1) / size, 0), 1)


def of_prime(bits: float, b1: int, b2: int = 0, *, gain: float = OURS) -> float:
    """For a prime near 2^bits. A B2 that is not above B1 means no stage 2."""
    size, first = bits * log(2) - gain, log(b1)
    chance = float(_smooth(size, first))
    if (last := min(log(max(b1, b2)), size)) > first:
        # A prime near e^t divides the order with chance dt / t, and the rest must be smooth.
        step = (last - first) / _NODES
        t = first + step * (np.arange(_NODES) + 0.5)
        chance += float(np.sum(_smooth(size - t, first) * step / t))
    return min(chance, 1.0)


@lru_cache(maxsize=1 << 16)
def of_digits(digits: int, b1: int, b2: int = 0, *, gain: float = OURS) -> float:
    """For a prime of so many decimal digits, which is taken to be near 10^(digits - 1/2)."""
    return of_prime((digits - 0.5) * log(10, 2), b1, b2, gain=gain)
