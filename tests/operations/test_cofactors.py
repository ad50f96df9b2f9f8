"""Curves with a cofactor: their files, and the points outside the generator's group."""

from dataclasses import replace

import curve_vectors
import pytest

from helpers import limbench, slow
from limbench import evaluate
from limbench.harness.abi import Launch
from limbench.harness.build.recipes import HOST, recipe_for
from limbench.harness.operations import named
from limbench.harness.operations.cases import INFINITY
from limbench.harness.operations.registry import OPERATIONS
from limbench.harness.selection import selecting
from limbench.harness.support.errors import UsageError, VariantError
from limbench.harness.worker.process import Worker
from limbench.harness.worker.session import Session

CURVE_OPS = [name for name, op in OPERATIONS.items() if op.family.header == "curve.cuh"]
# It has 28 points, of which (4, 0) has the order 2.
TINY = "23:1:1:17:3:7:4"
# y^2 = x^3 + 1 with p = 2 modulo 3, which has no map for GLV, and an n of 38 bits.
SUPERSINGULAR = "2305843009213693973:0:1:495823553282149867:95872184344891903:208771934471:11044794"
# The same with an n too small for signed windows, in two words.
SHORT = "2305843009213694087:0:1:1491827690362432467:2184833609324737177:773356951:2981602488"


@pytest.mark.parametrize("name", ["bls12-381", "bls12-377", TINY, SUPERSINGULAR, SHORT])
def test_sound_curves_keep_their_cofactor_in_their_names(name):
    params = named.resolve(name)
    assert (params.curve.fault, params.curve.h > 1) == (None, True)
    assert named.resolve(params.name) == params
    assert named.resolve(":".join(map(str, params.numbers.values()))).name == params.name


@pytest.mark.parametrize(
    ("name", "change", "reason"),
    [
        ("bls12-381", 0, "give their number over n as its cofactor h"),
        ("bls12-381", 1, "does not have h n points"),
        (TINY, -1, "does not have h n points"),
        (SHORT, 1, "does not have h n points"),  # though that many lie within Hasse's bound
        ("p256", 1, "does not have h n points"),
    ],
)
def test_a_wrong_cofactor_is_refused(name, change, reason):
    curve = named.resolve(name).curve
    assert reason in replace(curve, h=curve.h + change if change else 1).fault


def test_an_order_that_divides_the_cofactor_is_refused():
    """All nine points of this curve have the order 3."""
    assert "n divides its cofactor" in named.resolve("7:0:2:0:3:3:3").curve.fault


def test_of_all_the_points_of_a_curve_only_the_generators_are_taken(workdir):
    (workdir / "curve.yaml").write_text("{p: 23, a: 1, b: 1, gx: 17, gy: 3, n: 7, h: 4}")
    points = [(x, y) for x in range(23) for y in range(23) if (y * y - x**3 - x - 1) % 23 == 0]
    members = {named.resolve(TINY).curve.multiply(k) for k in range(7)} - {INFINITY}
    assert (len(points), len(members)) == (27, 6)
    rows = [(x, y % 2) for x, y in points]
    roots = evaluate("gmp", "decompress", rows, params="curve.yaml")
    assert roots == [y if (x, y) in members else None for x, y in points]


@pytest.mark.parametrize("op", CURVE_OPS)
@pytest.mark.parametrize("curve", [TINY, slow("bls12-377")])
def test_every_edge_in_gmp(op, curve):
    curve_vectors.require_every_edge("gmp", op, curve, HOST)


@pytest.mark.parametrize(
    ("op", "curve", "binding"),
    [
        ("point-add", "bls12-377", "compile"),
        slow("ecdh", "bls12-377", "run"),
        *(slow(op, "bls12-381", "compile") for op in ("ecdh", "ecdsa-sign", "ecdsa-recover")),
        *(slow(op, "bls12-377", "compile") for op in ("schnorr-verify", "decompress")),
        slow("point-mul", SUPERSINGULAR, "compile"),
        slow("ecdsa-verify", SHORT, "compile"),
        slow("ecdsa-recover", TINY, "run"),
    ],
)
def test_every_edge_in_jacobian(op, curve, binding, target):
    curve_vectors.require_every_edge("jacobian", op, curve, target, binding)


@pytest.mark.slow
def test_the_subgroup_test_keeps_a_key_secret(backend):
    options = ["--op", "ecdh", "--params", SUPERSINGULAR, "--backend", backend]
    limbench("constant-time", "jacobian", *options)


def test_a_variant_without_the_test_refuses_the_curve_but_not_its_modulus():
    with pytest.raises(UsageError, match="batch-affine takes no curve with a cofactor, and bls12"):
        evaluate("batch-affine", "base-mul", [(1,)], params="bls12-381")
    (cell,) = selecting.matrix(["sos"], ["mul"], ["bls12-381"])
    assert cell.refusal() is None
    assert "kOrderBits" not in recipe_for(cell, HOST).text


@pytest.mark.parametrize(
    ("built_for", "change", "complaint"),
    [
        (TINY, {"h": 1}, "built for curves with a cofactor"),
        (TINY, {"n": 11}, "built for an n of 3 bits"),
        ("17:2:2:5:1:19", {}, "built for curves without a cofactor"),
        ("17:2:2:5:1:19", {"h": 1}, "n is too short"),
    ],
)
def test_a_library_refuses_another_kind_of_curve(built_for, change, complaint):
    (built,), (cell,) = (selecting.matrix(["gmp"], ["base-mul"], [c]) for c in (built_for, TINY))
    cases = cell.problem.cases([(1,)])
    request = replace(cases.request, parameters=cell.problem.shared | change)
    with Worker(recipe_for(built, HOST)) as worker, pytest.raises(VariantError, match=complaint):
        worker.call(Session.compute, request, [(cases.inputs, Launch())])
