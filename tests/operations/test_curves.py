"""The operations on curves: the checker, the public vectors, curve files, and eval."""

import curve_vectors
import pytest

from helpers import assert_right, copy_variant, limbench, slow
from limbench.harness.abi import Launch
from limbench.harness.build.recipes import recipe_for
from limbench.harness.catalog import lookup
from limbench.harness.catalog.manifest import Limits
from limbench.harness.operations import named
from limbench.harness.operations.cases import unpack
from limbench.harness.operations.problems import Binding, Problem
from limbench.harness.operations.registry import OPERATIONS, operation
from limbench.harness.selection import selecting
from limbench.harness.worker.process import Worker
from limbench.harness.worker.session import Session

VARIANTS = ["jacobian", "batch-affine"]
CURVE_OPS = [name for name, op in OPERATIONS.items() if op.family.header == "curve.cuh"]
FROM_X = ["ecdsa-recover", "schnorr-verify", "decompress"]
TINY = "23:1:4:0:2:29"
# secp160r1, whose order is a bit longer than its modulus and needs a word more.
LONG_ORDER = (
    "0xffffffffffffffffffffffffffffffff7fffffff:-3:0x1c97befc54bd7a8b65acf89f81d4d4adc565fa45:"
    "0x4a96b5688ef573284664698968c38bb913cbfc82:0x23a628553168947d59dcc912042351377ac5fb32:"
    "0x0100000000000000000001f4c8f927aed3ca752257"
)
P256 = named.resolve("p256").curve
VECTORS = [
    *((op, "p256") for op in ("ecdh", "base-mul", "ecdsa-sign", "ecdsa-verify")),
    *((op, "sm2") for op in ("base-mul", "sm2-sign", "sm2-verify")),
    ("ecdsa-verify", "secp256k1"),
]
# Each further width is three more libraries for each variant, which takes minutes on the host.
OTHER_WIDTHS = [
    *((op, name) for name in ("p192", "p224", "p384", "p521") for op in ("ecdh", "base-mul")),
    *((op, "p224") for op in ("ecdsa-sign", "ecdsa-verify")),
]


@pytest.mark.parametrize(
    ("name", "curve", "ops"),
    [
        ("jacobian:field=sos", "p256", [op for op in CURVE_OPS if op != "schnorr-verify"]),
        ("jacobian", "p256", ["point-add", "base-mul"]),
        slow("jacobian", "p256", CURVE_OPS),  # the host takes long over its FP64 field
        ("batch-affine", "p192", ["point-add", "point-mul", "sm2-sign", "ecdsa-verify"]),
        slow("batch-affine", "p192", CURVE_OPS),
        slow("batch-affine", "p256", CURVE_OPS),
    ],
)
def test_every_operation(name, curve, ops, target):
    offered = [op for op in ops if op in lookup.select(name).variant.ops]
    assert_right(selecting.matrix([name], offered, [curve], "run"), target)


@pytest.mark.parametrize(
    ("spec", "op", "curve"),
    [
        ("jacobian", "point-mul", "sm2"),
        ("jacobian", "point-mul", "secp256k1"),
        ("jacobian:method=naf,scalars=public,inversion=fermat", "point-mul", LONG_ORDER),
        ("jacobian:table=5,scalars=public", "base-mul", "secp256k1"),
        ("jacobian", "ecdsa-verify", TINY),
        ("jacobian:field=cgbn-style,field.lanes=2,method=binary", "point-mul", TINY),
    ],
    ids=["a=-3", "glv", "long-order", "wide-top-window", "tiny", "lanes"],
)
@pytest.mark.slow_cases(
    "host-a=-3", "host-glv", "host-long-order", "host-tiny", "host-wide-top-window"
)
def test_other_settings_and_curves(spec, op, curve, target):
    assert_right(selecting.matrix([spec], [op], [curve]), target)


@pytest.mark.parametrize("curve", ["p256", "secp256k1"])
@pytest.mark.slow_cases("host-p256")
def test_the_special_fields(curve, target):
    assert_right(selecting.matrix(["special"], ["mul", "sqr", "sub"], [curve]), target)


@pytest.mark.parametrize("name", ["jacobian", slow("batch-affine")])
@pytest.mark.parametrize(("op", "curve"), VECTORS)
@pytest.mark.slow_cases(
    "host-base-mul-p256-jacobian",
    "host-ecdh-p256-jacobian",
    "host-ecdsa-verify-p256-jacobian",
    "host-ecdsa-verify-secp256k1-jacobian",
)
def test_public_vectors(name, op, curve, backend, vectors):
    cases = curve_vectors.cases(vectors, op, curve)
    binding = Binding.RUN if backend == "host" else None
    assert curve_vectors.failures(name, op, curve, backend, cases, binding) == []


@pytest.mark.slow
@pytest.mark.parametrize("name", VARIANTS)
@pytest.mark.parametrize(("op", "curve"), OTHER_WIDTHS)
def test_public_vectors_at_other_widths(name, op, curve, backend, vectors):
    cases = curve_vectors.cases(vectors, op, curve)
    assert curve_vectors.failures(name, op, curve, backend, cases, Binding.RUN) == []


def test_the_checker_finds_a_missing_exceptional_case(workdir):
    """Equal points meet in the last window for a few scalars only."""
    fault = ("formulas.cuh", "select(equal, twice(lifted), sum)", "sum")
    copy_variant("jacobian", workdir / "forgetful", fault)
    spec = "./forgetful:field=sos,method=window,scalars=secret,inversion=shared"
    options = ["--op", "point-mul", "--params", "p192", "--binding", "run", "--backend", "host"]
    assert "got      infinity" in limbench("check", spec, *options, expect=1).stderr


@pytest.mark.parametrize("op", ["point-add", "point-mul", "ecdsa-verify", "sm2-verify", *FROM_X])
def test_every_timed_item_is_valid_and_its_own(op):
    problem = Problem(operation(op), named.resolve("p192"), Binding.RUN)
    rows = unpack(problem.op.family.timed_operands(problem, 1000).filler.items(1000))
    for name, column in zip(problem.op.inputs, zip(*rows, strict=True), strict=True):
        assert len(set(column)) == (2 if name in ("v", "parity") else len(rows))
    assert None not in map(problem.answer, rows[::20])


def evaluate(op, text, curve="p256", expect=0):
    options = ["--params", curve, "--binding", "run", "--backend", "host", "--input", "-"]
    return limbench("eval", "jacobian", op, *options, stdin=text, expect=expect)


def test_eval_reads_and_writes_infinity():
    g, opposite = f"{P256.gx},{P256.gy}", f"{P256.gx},{P256.p - P256.gy}"
    rows = [
        f"{g},{g}",
        f"{g},{opposite}",
        f"inf,INF,{g}",
        "inf,inf,inf,inf",
        f"-1,-1,{g}",
        f"1,2,{g}",
    ]
    doubled = ",".join(map(hex, P256.multiply(2)))
    assert evaluate("point-add", "\n".join(["x1,y1,x2,y2", *rows])).stdout.splitlines() == [
        "rx,ry,status",
        f"{doubled},ok",
        ",,infinity",
        f"{P256.gx:#x},{P256.gy:#x},ok",
        ",,infinity",
        ",,invalid",
        ",,invalid",
    ]
    said = evaluate("point-add", f"x1,y1,x2,y2\ninf,5,{g}", expect=2).stderr
    assert "y1" in said
    assert "inf in both cells" in said


def test_eval_reduces_scalars_but_never_keys():
    g = f"{P256.gx},{P256.gy}"
    scalars = [-1, P256.n << 70, (P256.n << 70) + 1]
    products = evaluate("point-mul", "\n".join(["k,x,y", *(f"{k},{g}" for k in scalars)]))
    assert products.stdout.splitlines()[1:] == [
        f"{P256.gx:#x},{P256.p - P256.gy:#x},ok",
        ",,infinity",
        f"{P256.gx:#x},{P256.gy:#x},ok",
    ]
    secrets = evaluate("ecdh", "\n".join(["d,x,y", *(f"{d},{g}" for d in [*scalars, 1])]))
    assert secrets.stdout.splitlines()[1:] == [*[",invalid"] * 3, f"{P256.gx:#x},ok"]


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"a": 0, "b": 0}, "singular"),
        ({"gy": P256.gy + 1}, "generator"),
        ({"n": named.resolve("sm2").curve.n}, "n is not the order"),
        ({"n": P256.n + 1}, "not an odd prime"),
        ({"p": P256.p + 2}, "not a prime"),
        ({"gx": None, "n": None}, "needs a curve, and the file lacks gx, n"),
        ({"p": 23, "a": 1, "b": 1, "gx": 17, "gy": 3, "n": 7}, "more than n points"),
    ],
)
def test_a_faulty_curve_file_is_refused_with_the_reason(workdir, change, reason):
    numbers = {key: value for key, value in (P256.numbers | change).items() if value is not None}
    (workdir / "curve.yaml").write_text("".join(f"{k}: {v:#x}\n" for k, v in numbers.items()))
    assert reason in evaluate("base-mul", "k\n1\n", "curve.yaml", expect=2).stderr


def test_a_curve_file_goes_by_the_name_of_its_curve(workdir):
    numbers = P256.numbers | {"a": -3}
    (workdir / "curve.yaml").write_text("".join(f"{k}: {v}\n" for k, v in numbers.items()))
    assert named.resolve("curve.yaml").name == "p256"
    tiny = named.resolve(TINY)
    assert named.resolve(tiny.name) == tiny
    assert Problem(operation("mul"), tiny, Binding.RUN).params.name == "0x17"


def test_an_order_that_needs_a_word_more_must_fit_the_variant():
    """A reduction for one prime is written for that prime's words."""
    long = named.resolve(LONG_ORDER)
    problem = Problem(operation("point-mul"), long, Binding.COMPILE)
    for limits in (Limits(max_bits=160), Limits(moduli=(long.modulus,))):
        assert "orders of at most 160 bits, and this curve's has 161" in limits.refusal(problem)
        assert limits.refusal(Problem(operation("mul"), long, Binding.COMPILE)) is None
    assert Limits(max_bits=161).refusal(problem) is None


def test_glv_is_refused_for_the_curve_and_not_for_a_binding_that_nobody_chose():
    arguments = ["jacobian:method=glv", "point-mul", "--params", "p256", "--input", "-"]
    assert "only curves with a = 0" in limbench("eval", *arguments, stdin="", expect=2).stderr


def test_list_shows_what_confines_a_variant():
    listed = limbench("list", "special", "jacobian", "ladder-type1").stdout
    assert "the moduli sm2 p256 secp256k1\n" in listed
    assert "moduli of up to 256 bits; curves with a = -3\n" in listed
    assert "field=hybrid|special|sos (or any field)\n" in listed
    assert "table=auto|8|1 (or 1 to 26)\n" in listed


def test_a_refused_signature_leaves_nothing_that_reveals_the_key(target):
    (cell,) = selecting.matrix(["jacobian"], ["ecdsa-sign"], ["p256"], "run")
    items = cell.problem.cases([(12345, 0, 1), (12345, P256.n, 1)]).inputs
    with Worker(recipe_for(cell, target)) as worker:
        (got,) = worker.call(Session.compute, cell.problem.request(2), [(items, Launch())])
    assert unpack(got) == [None, None]
    assert not any(column.any() for column in got.columns)
