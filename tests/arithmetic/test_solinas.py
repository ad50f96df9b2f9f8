"""solinas, and the formulas that it asks of jacobian. every-solinas.yaml has more."""

import itertools
import random

import pytest
from arithmetic.evaluating import evaluate

from helpers import assert_right, copy_variant, limbench, slow
from limbench.harness.build.recipes import HOST
from limbench.harness.check import checker
from limbench.harness.operations import named
from limbench.harness.selection import selecting
from limbench.harness.support.errors import Status

PRIMES = ["p192", "p224", "p384", "p521", "p25519"]


def taking(modulus, directory):
    return copy_variant("solinas", directory / "mine", ("variant.yaml", "p25519", modulus))


@pytest.mark.parametrize("prime", PRIMES)
@pytest.mark.slow_cases("host-p25519", "host-p384", "host-p521")
def test_the_checkers_edges(prime, target):
    assert_right(selecting.matrix(["solinas"], ["add", "sub", "mul", "sqr"], [prime]), target)


@pytest.mark.parametrize("prime", PRIMES)
def test_products_just_beside_a_multiple_of_the_prime(prime, backend):
    """There the estimate of the quotient is one too large, or only just right."""
    p = named.resolve(prime).p
    rng, unit = random.Random(p), p >> 32
    factors = [p - 1, p - 2, *(rng.randrange(1, p) for _ in range(6))]
    rests = [k * unit + nudge for k in range(-64, 65) for nudge in (-1, 0, 1)]
    rows = [(a, rest * pow(a, -1, p) % p) for a, rest in itertools.product(factors, rests)]
    assert evaluate("solinas", "mul", p, rows, backend) == [a * b % p for a, b in rows]


@pytest.mark.parametrize(
    "modulus",
    [
        "2^130-5",  # c is too large to fold by whole words, and the words are odd
        "2^128-159",  # no bit is spare
        "2^160-2^64+2^32-1",  # the highest degree that five words allow
        slow("2^89-1"),
        slow("2^128-1"),
        slow("2^96-2^31+1"),
        slow("2^226-2^31+1"),
        slow("2^414-17"),
        slow("2^511-187"),
        slow("2^544-1"),
        slow("2^96-2^32+1"),
        slow("2^288-2^128-2^96-2^64-2^32-1"),
    ],
)
@pytest.mark.slow_cases("host-2^130-5", "host-2^160-2^64+2^32-1")
def test_the_shape_is_derived_from_the_modulus(modulus, tmp_path, target):
    mine = str(taking(modulus, tmp_path))
    assert_right(selecting.matrix([mine], ["add", "sub", "mul", "sqr"], [modulus]), target)


def test_a_modulus_of_neither_shape_does_not_compile(tmp_path):
    (cell,) = selecting.matrix([str(taking("p256", tmp_path))], ["mul"], ["p256"])
    (verdict,) = checker.check_all([cell], HOST)
    assert "the modulus has neither shape" in verdict.detail


@pytest.mark.parametrize(
    ("prime", "file", "right", "wrong"),
    [
        # The quotient's carry stops short of its top limb.
        (
            "p384",
            "sparse_reduction.cuh",
            "    const auto quotient = part<N>(estimate, 1);\n",
            "    auto quotient = part<N>(estimate, 1);\n quotient[N - 1] = product[2 * N - 1];\n",
        ),
        # The carry of the first fold is lost.
        ("p25519", "crandall_reduction.cuh", "even[N] = ptx::addc_cc(0, 0)", "ptx::add_cc(0, 0)"),
    ],
    ids=["quotient", "fold"],
)
def test_the_checker_finds_a_dropped_carry(prime, file, right, wrong, tmp_path):
    faulty = copy_variant("solinas", tmp_path / "faulty", (file, right, wrong))
    (verdict,) = checker.check_all(selecting.matrix([str(faulty)], ["mul"], [prime]), HOST)
    assert verdict.status is Status.WRONG


@pytest.mark.parametrize("curve", ["p192", slow("p224"), "p384", slow("p521")])
@pytest.mark.slow_cases("host-p384")
def test_points(curve, target):
    assert_right(selecting.matrix(["jacobian:field=solinas"], ["point-mul"], [curve]), target)


@pytest.mark.slow
def test_a_point_multiplication_takes_constant_time():
    options = ["--op", "point-mul", "--params", "p384", "--backend", "host"]
    limbench("constant-time", "jacobian:field=solinas", *options)
