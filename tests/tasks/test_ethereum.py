"""The suite around examples/ethereum, and its exhibits. `make test-ethereum` tests the program."""

from datetime import UTC, datetime

import pytest

from helpers import ROOT, limbench, rows_of
from limbench.analysis.exhibits import figures
from limbench.analysis.query import claims, plan
from limbench.analysis.query.dataset import Dataset
from limbench.harness.catalog import lookup
from limbench.harness.catalog.cells import expand
from limbench.harness.measure import tasks
from limbench.harness.operations import named
from limbench.harness.operations.registry import operation
from limbench.tasks import ethereum

PROGRAM = ROOT / ethereum.PROGRAM


def timings_of(task, ours):
    """The node takes 4 microseconds for a transaction, and `ours` gives limbench's by size."""
    cell = expand(lookup.select("gmp"), operation("ecdsa-recover"), named.resolve("secp256k1"))[0]
    samples = [
        {"task": task, "items": size, "library": library}
        | dict.fromkeys(("seconds", "cpu_seconds"), time * noise * 1e-6)
        for noise in (0.9, 1, 1.1)
        for size in ours
        for library, time in [("", 4 * size), ("gmp.so", ours[size])]
    ]
    return ethereum.of_samples(samples, {"gmp.so": cell})


@pytest.mark.parametrize(
    ("ours", "first"),
    [
        ({1: 300, 50: 300, 100: 300, 200: 300}, 100),
        ({1: 3, 50: 300, 200: 300}, 200),
        ({1: 3, 200: 900}, None),
        ({1: 300, 200: 780}, None),
    ],
)
def test_the_gpu_wins_from_the_size_after_its_last_loss(ours, first):
    timings = timings_of("senders", ours)
    assert {each.facts.get("wins_from") for each in timings if not each.baseline} == {first}
    assert {len(each.seconds) for each in timings} == {3}


def test_the_report_judges_and_draws_stored_timings(tmp_path):
    timings = timings_of("senders", {1: 300, 200: 320, 100000: 20000})
    tasks.seal(tmp_path, "time-ethereum", timings, None, datetime.now(UTC))
    data = Dataset(tmp_path)
    section = plan.section(ROOT / "configs" / "report" / "48-ethereum.yaml")
    findings = [claims.judge(claim, data) for claim in section.claims]
    assert [(f.measured, f.verdict) for f in findings if f.verdict != "not measured"] == [
        ("20.0\u00d7 (16.4 to 24.4): 5.00 M/s against 250 k/s", "does not hold"),
        ("320 \u00b5s", "holds"),
        ("200", "holds"),
    ]
    figures.write(section.exhibits[0], data, tmp_path)
    assert len(rows_of(section.exhibits[0].files(tmp_path)["csv"])) == len(timings)


def test_a_missing_program_names_the_way_to_build_it(tmp_path):
    done = limbench("time", "ethereum", "--program", tmp_path / "none", expect=2)
    assert "make ethereum" in done.stderr


@pytest.mark.skipif(not PROGRAM.exists(), reason="`make ethereum` has not built the program")
def test_both_ways_reach_the_same_state_root(tmp_path):
    limbench("time", "ethereum", "--quick", "--program", PROGRAM, "--results", tmp_path)
    rows = rows_of(next(tmp_path.glob("*/*/tasks.csv")))
    assert len({row["task"] for row in rows}) == 5
    for task in ("import of the test chain", "import of the generated chain"):
        roots = {row["way"]: row["state_root"] for row in rows if row["task"] == task}
        assert roots["limbench"] == roots["go-ethereum"] != ""
