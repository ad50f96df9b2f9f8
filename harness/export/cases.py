"""The cases of an export's test program, with GMP's answers."""

import itertools
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import gmpy2

from limbench.harness.abi import words_for
from limbench.harness.operations import operands
from limbench.harness.operations.cases import INFINITY
from limbench.harness.operations.curves.weierstrass import Curve, Point
from limbench.harness.operations.params import Params
from limbench.harness.operations.problems import Binding, Problem, Representation
from limbench.harness.operations.registry import operation

OPERATIONS = (
    *("kAdd", "kSub", "kMul", "kSqr", "kMixed", "kEqual", "kInv", "kPow", "kSmall"),
    *("kPointAdd", "kPointTwice", "kPointEqual", "kPointMul", "kBaseMul"),
)
"""As the test program calls them, in the order of their codes."""


@dataclass(frozen=True)
class Case:
    operation: str
    operands: tuple[int, ...]
    results: tuple[int, ...]

    def __str__(self) -> str:
        given, wanted = (", ".join(map(hex, each)) for each in (self.operands, self.results))
        return f"{self.operation.removeprefix('k')}({given}) should be {wanted}"


@dataclass(frozen=True)
class Layout:
    """Of a case in words: its code, and then its numbers, all of one width."""

    width: int
    operands: int
    results: int
    exponent_words: int

    @classmethod
    def of(cls, modulus: Params, curve: Curve | None, *, emulated: bool) -> "Layout":
        exponent_words = min(modulus.words, 1 if emulated else 17)
        if curve is None:
            return cls(modulus.words, 2, 1, exponent_words)
        return cls(max(modulus.words, scalar_words(curve)), 4, 2, exponent_words)

    def words(self, case: Case) -> list[int]:
        numbers = [*(*case.operands, 0, 0, 0)[: self.operands], *(*case.results, 0)[: self.results]]
        words = (n >> 32 * i & 0xFFFFFFFF for n in numbers for i in range(self.width))
        return [OPERATIONS.index(case.operation), *words]


def scalar_words(curve: Curve) -> int:
    return words_for(curve.n.bit_length())


def of_numbers(modulus: Params, form: Representation, layout: Layout, count: int) -> list[Case]:
    """About `count` of the checker's edge operands for each cheap operation, and fewer powers."""
    p, rng = gmpy2.mpz(modulus.p), random.Random(modulus.p)

    def some(op: str, most: int) -> list[tuple[int, ...]]:
        rows = operands.field_rows(Problem(operation(op), modulus, Binding.COMPILE), form, most)
        return rng.sample(rows, min(len(rows), max(1, most)))

    def inverse(a: int) -> int:
        return int(gmpy2.invert(a, p)) if gmpy2.gcd(a, p) == 1 else 0

    def cases() -> Iterator[tuple[str, int, int, int]]:
        yield from (("kAdd", a, b, a + b) for a, b in some("add", count))
        yield from (("kSub", a, b, a - b) for a, b in some("sub", count))
        for a, b in some("mul", count):
            yield "kMul", a, b, gmpy2.mpz(a) * b
            yield "kMixed", a, b, -(gmpy2.square(a) + b) * (a - b)
        singles = [a for (a,) in some("sqr", count)]
        for i, a in enumerate(singles):
            yield "kSqr", a, 0, gmpy2.mpz(a) * a
            b = singles[i - 1] if i % 2 else a % modulus.p
            yield "kEqual", a, b, (a - b) % p == 0
        yield from (("kInv", a, 0, inverse(a)) for a in [0, *singles[: 1 + count // 10]])
        bits = 32 * layout.exponent_words
        exponents = [rng.getrandbits(bits), 0, 2**bits - 1, 1, 2 ** (bits - 1)]
        smalls = [-5, 0, 1, 2, -(2**31), 2**31 - 1]
        few = singles[: 1 + count // 100]
        for a, e, n in zip(few, itertools.cycle(exponents), itertools.cycle(smalls)):
            yield "kPow", a, e, gmpy2.powmod(a, e, p)
            yield "kSmall", a, n % 2**32, gmpy2.powmod(inverse(a) if n < 0 else a, abs(n), p) + n

    return [Case(op, (a, b), (int(result % p),)) for op, a, b, result in cases()]


def of_points(curve: Curve, *, thorough: bool) -> list[Case]:
    """Every exceptional sum, points that are not in the group, and scalars at the edges."""
    rng, limit = random.Random(curve.p), 1 << 32 * words_for(curve.p.bit_length())
    first = curve.multiply(rng.randrange(1, curve.n))
    valid = [first, curve.negate(first), INFINITY, curve.generator]
    strangers = [(first[0], first[1] ^ 1), (first[0] + curve.p, first[1]), (limit - 1, limit - 1)]
    if curve.h > 1:
        strangers += itertools.islice(filter(None, map(curve.lift, range(min(curve.p, 99)))), 2)
    invalid = [
        each for each in strangers if each[0] < limit and any(each) and not curve.contains(each)
    ]

    def written(point: Point | None) -> Point:
        return (limit - 1, limit - 1) if point is None else (0, 0) if point == INFINITY else point

    def case(op: str, given: Sequence[int], result: Point | None) -> Case:
        return Case(op, tuple(given), written(result))

    top = 1 << 32 * scalar_words(curve)
    scalars = [rng.randrange(top), 0, 1, curve.n - 1, curve.n, top - 1]
    pairs = [*itertools.product(valid, repeat=2)] if thorough else [(first, q) for q in valid[:3]]
    cases = [case("kPointAdd", written(p) + written(q), curve.add(p, q)) for p, q in pairs]
    cases += [Case("kPointEqual", written(p) + written(q), (p == q,)) for p, q in pairs[:6]]
    cases += [case("kPointAdd", first + each, None) for each in invalid[: 9 if thorough else 1]]
    cases += [case("kPointTwice", written(p), curve.add(p, p)) for p in valid[::2]]
    cases.append(case("kBaseMul", (0, 0, scalars[0]), curve.multiply(scalars[0])))
    if thorough:
        cases += [case("kPointMul", (*first, k), curve.multiply(k, first)) for k in scalars]
        cases.append(case("kPointMul", (0, 0, scalars[0]), INFINITY))
        cases.append(case("kPointMul", (*invalid[0], 0), None))
    return cases
