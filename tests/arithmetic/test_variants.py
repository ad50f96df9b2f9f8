"""Every variant agrees with GMP, on the host back end and on the GPU."""

import pytest

from helpers import FIELDS, assert_right, slow
from limbench.harness.catalog import lookup
from limbench.harness.operations.registry import OPERATIONS
from limbench.harness.selection import selecting

ONE_THREAD = ["schoolbook", "madc", "cios", "sos"]
LANES = ["cgbn-style", "dpf"]


def operations(name):
    return [op for op in lookup.find(name).ops if OPERATIONS[op].chained]


@pytest.mark.parametrize("name", FIELDS)
def test_every_operation_at_256_bits(name, target):
    assert_right(selecting.matrix([name], operations(name), ["rand256"], "run"), target)


@pytest.mark.parametrize("name", [*ONE_THREAD, *LANES])
@pytest.mark.parametrize("modulus", ["3", hex(2**96 - 1), hex(2**544 - 1)], ids=["3", "96", "544"])
@pytest.mark.slow_cases(
    "host-3-cgbn-style", "host-3-dpf", "host-3-madc", "host-544-dpf", "host-544-madc"
)
def test_one_limb_an_odd_count_and_the_widest(name, modulus, target):
    assert_right(selecting.matrix([name], ["mul", "sqr"], [modulus], "run"), target)


@pytest.mark.parametrize("name", [*ONE_THREAD, *LANES])
@pytest.mark.slow_cases("host-cgbn-style", "host-cios", "host-dpf")
def test_a_modulus_compiled_in(name, target):
    assert_right(selecting.matrix([name], ["mul", "sqr"], ["sm2"], "compile"), target)


@pytest.mark.parametrize(
    ("spec", "modulus"),
    [
        ("schoolbook:reduction=solinas", "p224"),
        ("madc:reduction=solinas", "p256"),
        ("sos:reduction=sm2", "sm2"),
        ("dpf:lanes=1,split=offset", "rand256"),
        ("gmp:threads=3", "p521"),
    ],
)
@pytest.mark.slow_cases(
    "host-dpf:lanes=1,split=offset-rand256",
    "host-gmp:threads=3-p521",
    "host-madc:reduction=solinas-p256",
    "host-schoolbook:reduction=solinas-p224",
)
def test_other_knob_values(spec, modulus, target):
    assert_right(selecting.matrix([spec], ["mul", "sqr"], [modulus]), target)


@pytest.mark.parametrize("name", LANES)
@pytest.mark.parametrize("lanes", [4, 8, slow(16)])
@pytest.mark.slow_cases("host-4-cgbn-style", "host-8-cgbn-style", "host-8-dpf")
def test_a_width_that_does_not_divide_among_the_lanes(name, lanes, target):
    """All ones, so that carries ripple across every lane."""
    spec, ops = f"{name}:lanes={lanes}", ["sub", "mul"] if lanes == 8 else ["mul"]
    assert_right(selecting.matrix([spec], ops, [hex(2**544 - 1)], "run"), target)


@pytest.mark.parametrize("name", ["gmp", "cios", *LANES])
@pytest.mark.slow_cases("host-cgbn-style", "host-dpf", "host-gmp")
def test_exponentiation_by_each_method(name, target):
    for i, method in enumerate(lookup.find(name).knobs["method"].values):
        cells = selecting.matrix(
            [f"{name}:method={method}"], ["exp"], ["rand256"], ["item", "run"][i % 2]
        )
        assert_right(cells, target)
