"""hybrid's table, and the knobs that it sets in other variants. every-hybrid*.yaml have more."""

import subprocess

import pytest
from arithmetic.evaluating import assert_powers_with_a_modulus_for_each_item

from helpers import assert_right, slow
from limbench.harness.build import toolchain
from limbench.harness.build.recipes import HOST, recipe_for
from limbench.harness.catalog import lookup, scaffold
from limbench.harness.selection import selecting


@pytest.mark.parametrize(
    ("op", "modulus", "binding", "design"),
    [
        ("mul", "sm2", "compile", "shaped"),
        ("mul", "secp256k1", "compile", "shaped"),
        ("mul", "p25519", "compile", "shaped"),
        ("sqr", "p521", "compile", "shaped"),
        ("mul", "sm2", "run", "paired"),
        ("mul", "rand160", "compile", "integer"),
        ("mul", "rand192", "compile", "paired"),
        ("sqr", "rand544", "run", "fold"),
        ("exp", "rand256", "item", "integer"),
    ],
)
def test_the_default_design_follows_the_modulus(op, modulus, binding, design):
    (cell,) = selecting.matrix(["hybrid"], [op], [modulus], binding, arch="sm_90")
    assert dict(cell.configuration.settings)["design"] == design
    assert not cell.refusal()


@pytest.mark.parametrize(
    ("bits", "design"),
    [
        (545, "paired-lanes"),
        (1024, "paired-lanes"),
        (1025, "fp64"),
        (1856, "fp64"),
        (1857, "tensor"),
    ],
)
def test_the_default_design_follows_the_width(bits, design):
    (cell,) = selecting.matrix(["hybrid"], ["exp"], [hex(2**bits - 1)], arch="sm_90")
    assert cell.configuration.label == f"hybrid:design={design},method=window"
    assert cell.configuration.constant_time("exp")


@pytest.mark.parametrize(
    ("design", "field", "modulus"),
    [
        ("shaped", "special:ending=sign", "sm2"),
        ("shaped", "solinas", "p224"),
        ("paired", "paired:lanes=1", "rand256"),
        ("integer", "sos:reduction=generic", "rand256"),
        ("paired-lanes", "paired:lanes=2", "rand1024"),
        ("fp64", "dpf:lanes=2,method=fma-window", "rand1024"),
        ("fp64", "dpf:lanes=4,method=fma-window", "rand1536"),
        ("tensor", "tensor", "rand1024"),
        ("fold", "fold", "rand1024"),
    ],
)
def test_a_design_is_the_field_of_the_variant_that_the_manual_names(design, field, modulus):
    """Both are given one Config: the other variant's, with hybrid's knob added."""
    op = "exp" if design == "fp64" else "mul"
    (cell,) = selecting.matrix([field], [op], [modulus])
    recipe = recipe_for(cell, HOST)
    config = recipe.text[: recipe.text.index("};\n}")]
    designs = ", ".join(lookup.find("hybrid").knobs["design"].values).replace("-", "_")
    text = f"""{config}
        enum class Design {{ {designs} }};
        static constexpr Design design = Design::{design.replace("-", "_")};
        }}; }}
        #include "hybrid/field.cuh"
        using namespace limbench;
        static_assert(std::is_same_v<hybrid::Field<Config>,
                                     {cell.configuration.variant.field_template}<Config>>);"""
    command = [toolchain.host_compiler(), "-fsyntax-only", *recipe.all_flags, "-xc++", "-"]
    subprocess.run(
        [*command, *(f"-I{p}" for p in recipe.include_dirs)], input=text.encode(), check=True
    )


@pytest.mark.parametrize("curve", ["sm2", "p256", "secp256k1"])
@pytest.mark.slow_cases("host-p256", "host-sm2")
def test_products_by_the_shape_of_the_prime(curve, target):
    assert_right(selecting.matrix(["hybrid"], ["mul", "sqr"], [curve], "compile"), target)


@pytest.mark.parametrize(
    ("spec", "window"),
    [
        ("hybrid:design=fp64", 4),
        slow("dpf:lanes=4,split=offset,method=fma-window", 4),
        slow("dpf:lanes=32,method=public", 6),
    ],
)
def test_the_other_windows_of_dpf(spec, window, backend):
    assert_powers_with_a_modulus_for_each_item(spec, 1024, window, backend)


@pytest.mark.slow
@pytest.mark.parametrize("binding", ["item", "run"])
def test_the_checkers_edges_of_exp(binding, target):
    assert_right(selecting.matrix(["hybrid:design=fp64"], ["exp"], ["rand1024"], binding), target)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("origin", "knobs", "modulus"),
    [
        ("hybrid", "", "rand256"),
        ("paired", "", "rand256"),
        ("paired", "", "rand576"),
        ("tensor", "", "rand1024"),
        ("special", ":ending=sign", "p256"),
    ],
)
def test_a_copy_multiplies(workdir, origin, knobs, modulus):
    scaffold.create("copy", origin)
    assert_right(selecting.matrix([f"copy{knobs}"], ["mul"], [modulus]), HOST)
