"""Secret scalars leave no trace in branches, addresses or counters, and public ones do."""

import csv
import io

import pytest

from helpers import limbench, slow
from limbench.harness.build import toolchain
from limbench.harness.constant_time import profiles
from limbench.harness.constant_time.findings import Finding
from limbench.harness.constant_time.scalars import CONTROL, REFERENCE, probes
from limbench.harness.selection import selecting
from limbench.harness.support.errors import UsageError

METRICS = [metric for group in profiles.METRICS.values() for metric in group]


@pytest.fixture
def examine(backend):
    if backend == "cuda" and toolchain.find_cuda_tool("ncu") is None:
        pytest.skip("Nsight Compute is not installed")

    def run(spec, op, expect, *more):
        arguments = [spec, "--op", op, "--backend", backend, "--format", "csv", *more]
        done = limbench("constant-time", *arguments, expect=expect)
        return {
            row["scalars"]: row for row in csv.DictReader(done.stdout.splitlines())
        }, done.stderr

    return run


@pytest.mark.parametrize(
    ("spec", "op"), [("jacobian", "sm2-sign"), ("jacobian", "ecdh"), slow("batch-affine", "ecdh")]
)
@pytest.mark.slow_cases("host-jacobian-sm2-sign")
def test_secret_scalars_pass(examine, spec, op):
    rows, _ = examine(spec, op, expect=0)
    assert [row["equal"] for row in rows.values()] == ["yes"] * 7
    assert int(rows[REFERENCE].get("basic blocks") or rows[REFERENCE]["warp instructions"]) > 10**5


@pytest.mark.parametrize(
    ("spec", "status"), [("fold", 0), ("fold:method=public", 1), slow("cios", 0), slow("tensor", 0)]
)
@pytest.mark.slow_cases("host-fold-0")
def test_a_power_hides_its_base_and_exponent_unless_they_are_public(examine, spec, status):
    """Modulo the second, a product's last row carries for some operands and not for others."""
    modulus = "rand1024" if spec == "tensor" else "2^128-2^97-1"
    rows, _ = examine(spec, "exp", status, "--params", modulus)
    assert ({row["equal"] for row in rows.values()} == {"yes"}) == (status == 0)


@pytest.mark.parametrize(
    ("spec", "op", "params", "binding"),
    [
        ("hybrid:design=integer", "exp", "rand288", "item"),
        ("hybrid:design=paired", "exp", "rand256", "run"),
        slow("hybrid:design=paired", "mul", "bn254", "compile"),
        slow("hybrid:design=paired-lanes", "exp", "rand1024", "item"),
        slow("hybrid:design=fp64", "exp", "rand1024", "item"),
        slow("hybrid:design=shaped", "mul", "sm2", "compile"),
        slow("hybrid:design=fold", "sqr", "rand256", "compile"),
        slow("hybrid:design=fold", "mul", "rand1024", "compile"),
        slow("hybrid:design=fold", "exp", "rand1024", "run"),
        slow("hybrid:design=fold", "exp", "rand2048", "run"),
        slow("hybrid:design=tensor", "exp", "rand2048", "item"),
        slow("hybrid:design=tensor", "exp", "rand4096", "item"),
        slow("hybrid:design=tensor", "exp", "rand4096", "run"),
        slow("jacobian:field=hybrid,method=glv", "point-mul", "secp256k1", "compile"),
        slow("jacobian:field=hybrid", "point-mul", "p224", "compile"),
        slow("jacobian:field=hybrid", "sm2-sign", "sm2", "compile"),
        slow("jacobian:field=hybrid", "ecdsa-sign", "p256", "compile"),
        slow("jacobian:field=hybrid", "ecdh", "p256", "compile"),
    ],
)
def test_the_fastest_kernels_hide_their_secrets(examine, spec, op, params, binding):
    rows, _ = examine(spec, op, 0, "--params", params, "--binding", binding)
    assert [row["equal"] for row in rows.values()] == ["yes"] * 7


def test_public_scalars_fail(examine, backend):
    rows, said = examine("jacobian:scalars=public", "point-mul", expect=1)
    assert "depends on the scalars, as its manifest allows" in said
    assert rows[CONTROL]["equal"] == "yes"
    assert rows["all dense"]["equal"] == "no"
    if backend == "host":
        # These two take the same branches, so only the addresses in the table tell them apart.
        assert rows["all dense"]["basic blocks"] == rows[REFERENCE]["basic blocks"]
        assert "first near jacobian/" in said


def test_batches_differ_only_in_their_secrets():
    (cell,) = selecting.matrix(["jacobian"], ["ecdh"], ["p256"])
    batches = probes(cell.problem, 4)
    assert len({tuple(row[1:] for row in probe.rows) for probe in batches}) == 1
    assert len({tuple(row[0] for row in probe.rows) for probe in batches}) == len(batches) - 1


def test_each_batch_of_powers_has_moduli_of_its_own():
    (cell,) = selecting.matrix(["hybrid"], ["exp"], ["rand512"], "item")
    moduli = [tuple(row[2] for row in probe.rows) for probe in probes(cell.problem, 4)]
    assert moduli[0] == moduli[1]
    assert len(set(moduli)) == len(moduli) - 1
    assert {(m.bit_length(), m % 2) for batch in moduli for m in batch} == {(512, 1)}


def log_of(*kernels):
    """As `ncu --csv --page raw` writes it. A kernel is its stream, and the value of each metric."""
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_ALL)
    writer.writerows([["Kernel Name", "Stream", *METRICS], ["", "", *["inst"] * len(METRICS)]])
    writer.writerows(["entry", stream, *[value] * len(METRICS)] for stream, value in kernels)
    return "==PROF== Connected to process 1\n" + text.getvalue()


def test_counters_are_summed_over_the_kernels_of_a_launch():
    first, second = profiles.by_launch(log_of((13, "1,000"), (13, "2"), (14, "5")))
    assert (first["warp instructions"], first["local sectors"]) == (1002, 2004)
    assert second["warp instructions"] == 5


@pytest.mark.parametrize(
    ("log", "complaint"),
    [(log_of((13, "n/a")), "no value of smsp"), ("", "empty"), ("ERR_NVGPUCTRPERM", "forbids")],
    ids=["absent", "empty", "forbidden"],
)
def test_missing_counters_are_never_equal_ones(log, complaint):
    with pytest.raises(UsageError, match=complaint):
        profiles.by_launch(log)


def test_an_unsteady_count_decides_nothing():
    (cell,) = selecting.matrix(["jacobian"], ["ecdh"], ["p256"])
    counts = {REFERENCE: {"sectors": 7}, CONTROL: {"sectors": 8}, "all 1": {"sectors": 9}}
    assert not Finding(cell, counts).passed
    assert "undecided" in str(Finding(cell, counts))


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [(["gmp"], "cannot be tested"), (["jacobian", "--op", "sm2-verify"], "no secret to vary")],
)
def test_what_cannot_be_tested_is_refused(arguments, complaint):
    assert complaint in limbench("constant-time", *arguments, expect=2).stderr
