"""paired, in one lane and in two. configs/experiments/every-paired.yaml has more."""

import itertools
import random

import pytest
from arithmetic.evaluating import assert_powers_with_a_modulus_for_each_item, evaluate

from helpers import assert_right, slow
from limbench.harness.selection import selecting


@pytest.mark.parametrize(("bits", "limbs", "limb_bits"), [(256, 5, 52), (384, 8, 49)])
@pytest.mark.slow_cases("host-256-5-52")
def test_the_widest_differences_of_limbs(bits, limbs, limb_bits, backend):
    """Limbs of 0 and B - 1 in every order fill each binade, and each shared double, to its ends.

    Modulo 2^bits - 1 the internal form keeps such a pattern whichever multiple of p it carries.
    """
    m, ones = 2**bits - 1, 2**limb_bits - 1
    patterns = [
        sum(limb << limb_bits * i for i, limb in enumerate(choice)) & m
        for choice in itertools.product([0, ones], repeat=limbs)
    ]
    plain = [x * pow(2, -limbs * limb_bits, m) % m for x in patterns]
    rows = [(a, b) for a in plain for b in (a, m - a, plain[2 ** (limbs // 2) - 1])]
    assert evaluate("paired", "mul", m, rows, backend) == [a * b % m for a, b in rows]
    assert evaluate("paired", "sqr", m, [(a,) for a in plain], backend) == [
        a * a % m for a in plain
    ]


@pytest.mark.parametrize("modulus", [2**256 - 1, 2**255 + 1, 2**224 + 1])
def test_sums_for_moduli_at_the_ends_of_a_width(modulus, backend):
    edges = [0, 1, modulus // 2, modulus // 2 + 1, modulus - 2**208, modulus - 1]
    rows = list(itertools.product(edges, repeat=2))
    assert evaluate("paired", "add", modulus, rows, backend) == [(a + b) % modulus for a, b in rows]
    assert evaluate("paired", "sub", modulus, rows, backend) == [(a - b) % modulus for a, b in rows]


def test_the_paired_product_passes_the_checker(target):
    assert_right(selecting.matrix(["paired"], ["mul", "sqr"], ["rand256"], "run"), target)


@pytest.mark.slow
@pytest.mark.parametrize("modulus", ["rand256", "bls12-381"])
def test_constants_from_the_constant_bank(modulus, target):
    ops = ["add", "sub", "mul", "sqr", "inv"]
    assert_right(selecting.matrix(["paired"], ops, [modulus], "compile"), target)


@pytest.mark.slow
def test_points_on_the_paired_field_which_halves(target):
    assert_right(selecting.matrix(["jacobian:field=paired"], ["point-mul"], ["p384"]), target)


@pytest.mark.parametrize(
    ("method", "bits", "window"), [("window", 1024, 4), ("public", 1024, 5), slow("window", 576, 4)]
)
def test_powers_in_two_lanes(method, bits, window, backend):
    assert_powers_with_a_modulus_for_each_item(f"paired:method={method}", bits, window, backend)


def test_the_widest_differences_of_limbs_in_two_lanes(backend):
    """Limbs of 0 and B - 1 fill a binade to its ends, in the operands and in u = 1 / B mod p.

    Modulo uB - 1 the inverse of B is u. An exponent of 16 squares the operand as it was given.
    """
    rng, base = random.Random(52), 1 << 52

    def pattern(limbs):
        return sum(rng.choice([0, base - 1]) * base**i for i in range(limbs))

    moduli = [(pattern(18) + (2**36 - 1) * base**18) * base - 1 for _ in range(6)]
    moduli += [2**1024 - 1, 3]
    rows = [(pattern(19) * pow(base, -20, m) % m, e, m) for m in moduli for e in (3, 16)]
    assert evaluate("paired", "exp", None, rows, backend) == [pow(*row) for row in rows]


@pytest.mark.slow
@pytest.mark.parametrize("binding", ["item", "run"])
def test_the_checkers_edges_of_exp(binding, target):
    assert_right(selecting.matrix(["paired"], ["exp"], ["rand1024"], binding), target)
