"""right-to-left. The checker gives emulated lanes few rows, so these give it the rest."""

import random

import curve_vectors
import pytest

from helpers import ROOT, assert_right, copy_variant, slow
from limbench.harness.catalog import lookup
from limbench.harness.operations import named
from limbench.harness.operations.curves import curve_operands
from limbench.harness.operations.problems import Binding, Problem, Representation
from limbench.harness.operations.registry import operation
from limbench.harness.selection import selecting
from limbench.harness.tools.evaluate import Evaluator

NAME = "right-to-left"
OPS = ["ecdsa-recover", "ecdsa-verify", "schnorr-verify"]
PARAMS = named.resolve("secp256k1")
CURVE = PARAMS.curve
P, N = CURVE.p, CURVE.n
LAMBDA = next(root for base in (2, 3) if (root := pow(base, (N - 1) // 3, N)) != 1)


def results(spec, op, rows, backend):
    with Evaluator(lookup.select(str(spec)), operation(op), PARAMS, backend=backend) as evaluator:
        return evaluator.results([evaluator.admit(row) for row in rows])


def wrong_rows(op, rows, backend, spec=NAME):
    answer = Problem(operation(op), PARAMS, Binding.COMPILE).answer
    got = results(spec, op, rows, backend)
    return [row for row, result in zip(rows, got, strict=True) if result != answer(row)]


def recovering(point, u, v):
    """The signature whose key is u point + v G."""
    r = point[0] % N
    return -v * r % N, r, u * r % N, CURVE.recovery_id(point)


def awkward_divisors():
    """Powers of two make whole batches of division steps even, but do not end them."""
    sparse = [range(1 << zeros, N, 1 << zeros) for zeros in (0, 26, 52, 130, 250)]
    tried = [*sparse, range(N - 1, 0, -1), range(N // 2, N)]
    return [next(r for r in each if CURVE.decompress(r, 0)) for each in tried]


def test_the_checker(target):
    assert_right(selecting.matrix([NAME], OPS, ["secp256k1"]), target)


@pytest.mark.parametrize("op", [*OPS[:2], slow(OPS[2])])
def test_all_the_edges(op, backend):
    rows = curve_operands.edges(op, CURVE, PARAMS.words, Representation(26, 0))
    assert wrong_rows(op, rows, backend) == []


@pytest.mark.parametrize("op", [*map(slow, OPS[:2]), OPS[2]])
def test_public_vectors(op, backend, vectors):
    cases = curve_vectors.cases(vectors, op, "secp256k1")
    assert curve_vectors.failures(NAME, op, "secp256k1", backend, cases) == []


def test_the_warps_sums_may_be_equal_or_opposite(backend):
    """With R = G, the halves meet each other, and the generator's sum meets both."""
    dense = int("01" * 64, 2)
    halves = [(1, 1), (1, -1), (-1, 0), (0, 1), (dense, dense), (3 * dense, -dense), (1 << 127, 1)]
    scalars = [(low + high * LAMBDA) % N for low, high in halves]
    generator = CURVE.multiply(1)
    rows = [recovering(generator, u, times * u) for u in scalars for times in (1, -1, 0, LAMBDA)]
    assert wrong_rows("ecdsa-recover", rows, backend) == []


def test_divisors_with_long_runs_of_zeros(backend):
    rows = [(e, r, N - 1, 0) for r in awkward_divisors() for e in (1, 2**256 - 1)]
    assert wrong_rows("ecdsa-recover", rows, backend) == []


def test_a_product_of_the_largest_limbs(backend):
    """No point reaches these. The host back end also asserts the bounds of the result."""
    bounds = [eighths << 23 for eighths in (12, 20, 9, 11, 9, 11, 9, 11, 9)] + [10 << 19]

    def value(shares):
        limbs = (int(10 * bound * (s - 127) / 127) for bound, s in zip(bounds, shares, strict=True))
        return sum(limb << 26 * i for i, limb in enumerate(limbs))

    rng = random.Random(0)
    pairs = [([a] * 10, [b] * 10) for a in (0, 127, 254) for b in (0, 254)]
    pairs += [[rng.choices([0, 1, 253, 254], k=10) for _ in "ab"] for _ in range(500)]
    rows = [tuple(int.from_bytes(bytes(shares), "little") for shares in pair) for pair in pairs]
    got = results(ROOT / "tests" / "variants" / "extreme-limbs", "mul", rows, backend)
    assert got == [(value(a) * value(b) % P,) for a, b in pairs]


def test_a_division_that_ends_too_soon_is_found(workdir):
    fault = ("division.cuh", " || !is_zero(lower)", "")
    hasty = copy_variant(NAME, workdir / "hasty", fault)
    ordinary = recovering(CURVE.multiply(5), 6, 7)
    rows = [(1, r, N - 1, 0) for r in awkward_divisors()]
    wrong = wrong_rows("ecdsa-recover", [ordinary, *rows], "host", hasty)
    assert wrong
    assert ordinary not in wrong
