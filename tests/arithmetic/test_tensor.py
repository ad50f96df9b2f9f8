"""tensor. configs/experiments/every-tensor.yaml has more."""

import itertools
import random

import pytest
from arithmetic.evaluating import assert_powers_with_a_modulus_for_each_item, evaluate

from helpers import assert_right, slow
from limbench.harness.selection import selecting


@pytest.mark.parametrize("bits", [2048, slow(3072), 6144])
@pytest.mark.slow_cases("host-6144")
def test_powers_with_a_modulus_for_each_item(bits, backend):
    """Three or six tiles make R's exponent no power of two."""
    assert_powers_with_a_modulus_for_each_item("tensor", bits, 5, backend)


@pytest.mark.parametrize("bits", [1024, slow(4096), 8192])
@pytest.mark.slow_cases("host-8192")
def test_the_tallest_columns_and_carries_through_every_lane(bits, backend):
    """Modulo R - 1 a number is its own internal form, and q is the low half of the product.

    Where that half is R - 1 too, the estimate of the low half's carry omits the most that it can.
    """
    rng, limit = random.Random(bits), 1 << bits
    m = limit - 1
    odd = [3, m - 2, rng.getrandbits(bits) | 1]
    rows = [(a, -pow(a, -1, limit) % limit) for a in odd]
    rows += [(m - 1, m - 1), (m - 1, 1), (0, m - 1), (limit // 2, 2), (m // 3, 3)]
    rows += [(2**k - 1, 2**k + 1) for k in (16, bits // 4, bits // 2)]
    rows += [(m - 2**k, m - 2**j) for k in (0, 31, 1023) for j in (32, bits - 1)]
    assert evaluate("tensor", "mul", m, rows, backend) == [a * b % m for a, b in rows]


@pytest.mark.parametrize(
    "m", [2**993 + 1, 2**1023 + 1, 2**1024 - 1, 3**646], ids=["narrow", "half", "full", "irregular"]
)
def test_sums_and_differences_that_leave_the_tiles(m, backend):
    """The operands are fed times 1 / R, so that the internal forms are the extremes.

    Modulo the irregular m, the form of 1 is m + 1, and taking that from 0 needs a second fold.
    """
    values = [x * pow(2, -1024, m) % m for x in (0, 1, m // 2, m - 2, m - 1)]
    rows = list(itertools.product(values, repeat=2))
    assert evaluate("tensor", "add", m, rows, backend) == [(a + b) % m for a, b in rows]
    assert evaluate("tensor", "sub", m, rows, backend) == [(a - b) % m for a, b in rows]


def test_a_sliding_window_takes_every_digit_and_every_gap(backend):
    modulus, base = 2**1024 - 105, 3**600
    digits = sum((2 * odd + 1) << 7 * odd for odd in range(32))
    exponents = [0, 1, 2, 63, 64, 2**31, 2**32 - 1, 2**224 - 1, 2**223 + 1, digits]
    rows = [(base, exponent, modulus) for exponent in exponents]
    got = evaluate("tensor:method=public", "exp", None, rows, backend)
    assert got == [pow(*row) for row in rows]


@pytest.mark.slow
@pytest.mark.parametrize("binding", ["item", "run"])
def test_the_checkers_edges_of_exp(binding, target):
    assert_right(selecting.matrix(["tensor"], ["exp"], ["rand2048"], binding), target)
