"""Curves to check ECM on, and curves to time it on."""

import random
from functools import cache

import gmpy2
import numpy as np

from limbench.harness.operations import operands
from limbench.harness.operations.cases import Row
from limbench.harness.operations.ecm.edwards import coefficient_d, lcm_up_to, on_curve
from limbench.harness.operations.ecm.params import bounds_of
from limbench.harness.operations.problems import Binding, Problem, Representation
from limbench.harness.support.errors import Status, VariantError

_SMALL_PRIME = 65539
"""Small enough that a short scalar finds it on some curves."""
_TINY_PRIMES = gmpy2.primorial(_SMALL_PRIME - 1)


def modulus_of(problem: Problem, row: Row) -> int:
    return row[-1] if problem.binding is Binding.ITEM else problem.params.p


def is_modulus(m: int) -> bool:
    return m >= 3 and m % 2 == 1


def is_valid(m: int, curve: Row) -> bool:
    d, x, y, a = curve[:4]
    return is_modulus(m) and on_curve(m, a, d, x, y)


def has_tiny_factor(m: int) -> bool:
    """Modulo such a prime a short scalar may meet an exception of the addition law."""
    return bool(gmpy2.gcd(m, _TINY_PRIMES) > 1)


def _prime_below(limit: int) -> int:
    return int(gmpy2.prev_prime(limit))


@cache
def composite(bits: int) -> int:
    """Nearly all ones, with a small factor if there is room for one."""
    if bits < 40:
        return _prime_below(1 << 32)
    # A prime of thousands of bits would take seconds to find.
    rest: int = _SMALL_PRIME * _prime_below(1 << 512) ** max(0, (bits - 513) // 512)
    return rest * _prime_below((1 << bits) // rest)


def ordinary(m: int, rng: random.Random, a: int = -1) -> Row:
    """A random curve (d, x, y, a)."""
    while True:
        x, y = rng.randrange(m), rng.randrange(m)
        if (d := coefficient_d(m, a, x, y)) is not None:
            return d, x, y, a % m


def edgy(m: int, words: int, form: Representation, rng: random.Random, a: int = -1) -> Row:
    """Its coordinates are edges, as they stand or in the variant's form, and may exceed m."""
    marks = operands.landmarks(m, words, form)
    marks += [mark * pow(2, -form.radix_bits, m) % m for mark in marks]
    while True:
        x, y = rng.choice(marks), rng.choice(marks)
        if (d := coefficient_d(m, a, x, y)) is not None:
            return d, x, y, a % m


def _special(m: int, rng: random.Random) -> list[Row]:
    """Points of small order, a point off its curve, and both kinds of end modulo one factor."""
    d, x, y, a = ordinary(m, rng)
    rows: list[Row] = [(d, x, y ^ 1, a), (d, 0, m - 1, a), (d, 1, 0, 1), (0, 0, 1, 0)]
    if m % _SMALL_PRIME == 0:
        small, rest = _SMALL_PRIME, m // _SMALL_PRIME
        identity, doubles_to_infinity = (2, 0, 1), (-pow(3, -4, small), 3, 3)
        for part in (doubles_to_infinity, identity):
            lifts = zip(part, (d, x, y), strict=True)
            joined = (v + rest * ((u - v) * pow(rest, -1, small) % small) for u, v in lifts)
            rows.insert(0, (*(value % m for value in joined), a))
    return rows


def has_one_answer(problem: Problem, row: Row) -> bool:
    """Whether the scalar's power of two leaves a point of odd order modulo the small prime.

    If not, a long scalar is likely to meet an exception of the addition law there, in one chain and
    not in another. The ABI allows either result.
    """
    q, m = _SMALL_PRIME, modulus_of(problem, row)
    d, _, y, a = (value % q for value in row[:4])
    if m % q or a * d * (a - d) * (1 - y * y) % q == 0:
        return True
    # The same point on a Montgomery curve v^2 = u^3 + c u^2 + u or its twist, whose ladder has no
    # exception.
    c, u = 2 * (a + d) * pow(a - d, -1, q) % q, (1 + y) * pow(1 - y, -1, q) % q
    every = np.arange(q, dtype=np.int64)
    symbols = np.full(q, -1)
    symbols[every * every % q] = every != 0
    values = symbols[((every + c) * every + 1) % q * every % q]
    points = q + 1 + int(values[u] * values.sum())
    bounds = bounds_of(problem.params)
    scalar = lcm_up_to(bounds.b1) // lcm_up_to(bounds.done)
    low, high = (1, 0), (u, 1)
    for bit in (gmpy2.remove(points, 2)[0] << gmpy2.bit_scan1(scalar)).digits(2):
        (x0, z0), (x1, z1) = low, high
        total = (x0 * x1 - z0 * z1) ** 2 % q, u * (x0 * z1 - x1 * z0) ** 2 % q
        x, z = high if bit == "1" else low
        twice = (x * x - z * z) ** 2 % q, 4 * x * z * (x * x + c * x * z + z * z) % q
        low, high = (total, twice) if bit == "1" else (twice, total)
    return low[1] == 0


def edge_rows(problem: Problem, form: Representation, count: int) -> list[Row]:
    """Every kind of a, point and modulus in turn. The rarest kinds come first."""
    p, bits, words = problem.params.p, problem.params.bits, problem.params.words
    rng, own = random.Random(p + count), problem.binding is Binding.ITEM
    moduli = [composite(bits), p, _prime_below(1 << 31), composite(32 * words)] if own else [p]
    special = _special(moduli[0], rng)
    rows = []
    for i in range(count):
        m, a = moduli[i // 2 % len(moduli)], (-1, rng.getrandbits(bits), 1, -1, -1)[i // 2 % 5]
        if i % 2 == 1 and special:
            row, m = special.pop(0), moduli[0]
        else:
            row = edgy(m, words, form, rng, a) if i % 2 == 1 else ordinary(m, rng, a)
        rows.append((*row, m) if own else row)
    return rows + [(0, 0, 1, 1, m) for m in (p - 1, 1, 0)[: own * (1 + count // 8)]]


def timed_row(problem: Problem, index: int, form: Representation | None) -> Row:
    """A timed curve, with edges if there is a form.

    A modulus of its own has no tiny factor, modulo which the curve could be singular.
    """
    rng, m, bits = random.Random(f"known {index}"), problem.params.p, problem.params.bits
    if own := problem.binding is Binding.ITEM:
        m = composite(bits) if form else full_length(bits, rng)
        while has_tiny_factor(m):
            m = full_length(max(32, bits), rng)
    row = edgy(m, problem.params.words, form, rng) if form else ordinary(m, rng)
    return (*row, m) if own else row


def require_no_tiny_factor(problem: Problem) -> None:
    if problem.binding is Binding.RUN and has_tiny_factor(problem.params.p):
        raise VariantError(
            Status.UNSUPPORTED,
            "this modulus has a tiny factor, which leaves some curves no point to verify; "
            f"time {problem.op.name} on ecm{max(40, problem.params.bits)}",
        )


def full_length(bits: int, rng: random.Random) -> int:
    return rng.getrandbits(bits) | 1 << bits - 1 | 1
