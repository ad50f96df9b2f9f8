"""The CPU baseline on curves, against the checker and the public vectors."""

import pytest
from curve_vectors import cases, failures

from limbench.harness.build.recipes import HOST
from limbench.harness.check import checker
from limbench.harness.selection import selecting
from limbench.harness.support.errors import Status

MULTIPLES = ["point-mul", "base-mul", "ecdh"]
OTHERS = ["point-add", "ecdsa-sign", "ecdsa-verify", "sm2-sign", "sm2-verify"]
OTHERS += ["ecdsa-recover", "schnorr-verify", "decompress"]


@pytest.mark.parametrize(
    ("spec", "ops"), [("gmp", [*MULTIPLES, *OTHERS]), ("gmp:curves=ladder", MULTIPLES)]
)
@pytest.mark.slow_cases("gmp-ops0")
def test_edges_with_both_special_coefficients(spec, ops):
    verdicts = checker.check_all(selecting.matrix([spec], ops, ["p256", "secp256k1"]), HOST)
    assert [f"{v.cell}: {v.detail}" for v in verdicts if v.status is not Status.OK] == []


def test_a_tiny_curve_with_another_coefficient(tmp_path):
    """Its order is above p, and its tables are full of infinity."""
    path = tmp_path / "tiny.yaml"
    path.write_text("{p: 17, a: 2, b: 2, gx: 5, gy: 1, n: 19}")
    verdicts = checker.check_all(selecting.matrix(["gmp"], MULTIPLES, [str(path)]), HOST)
    assert [f"{v.cell}: {v.detail}" for v in verdicts if v.status is not Status.OK] == []


@pytest.mark.parametrize(
    ("spec", "op", "curve"),
    [
        ("gmp", "ecdh", "p256"),
        ("gmp:curves=ladder", "ecdh", "p256"),
        ("gmp", "ecdsa-sign", "p256"),
        ("gmp", "ecdsa-verify", "p256"),
        ("gmp", "ecdsa-verify", "secp256k1"),
        ("gmp", "ecdsa-recover", "secp256k1"),
        ("gmp", "schnorr-verify", "secp256k1"),
        ("gmp", "decompress", "p224"),
        ("gmp", "base-mul", "sm2"),
        ("gmp", "sm2-sign", "sm2"),
        ("gmp", "sm2-verify", "sm2"),
    ],
)
@pytest.mark.slow_cases("gmp-decompress-p224")
def test_public_vectors(spec, op, curve, vectors):
    assert failures(spec, op, curve, "host", cases(vectors, op, curve)) == []


def test_a_sweep_on_a_bare_modulus_leaves_curves_out_unless_they_are_asked_for():
    assert not any(cell.refusal() for cell in selecting.matrix(["gmp"], [], ["101"], every=True))
    for name, ops in (("gmp", ["ecdh"]), ("jacobian", [])):
        cell, *_ = selecting.matrix([name], ops, ["101"], every=True)
        assert "needs a curve" in cell.refusal()
