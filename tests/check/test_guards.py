"""Right results do not excuse a stray write, in the check or in the timed launch."""

import shlex

import pytest

from helpers import ROOT, SMALL_PRIME, limbench
from limbench.harness.abi import ItemStatus, Launch
from limbench.harness.build.recipes import HOST, recipe_for
from limbench.harness.catalog.cells import Verdict
from limbench.harness.catalog.measures import Metric
from limbench.harness.check import checker
from limbench.harness.measure.bench import Outcome, TimingOptions, take_rounds
from limbench.harness.measure.timing import Timer
from limbench.harness.operations.problems import Representation
from limbench.harness.selection import selecting
from limbench.harness.support.errors import Status, VariantError
from limbench.harness.worker.process import Worker

IN_C, KERNEL = (ROOT / "tests" / "variants" / name for name in ("stray-c", "stray-kernel"))
CALLERS = {
    "parameter": "changed the caller's parameter p",
    "past-parameter": "past the end of the caller's parameter p",
    "past-statuses": "past the end of the caller's result statuses",
    "before-statuses": "before the start of the caller's result statuses",
    "past-results": "past the end of the caller's result column 0",
    "before-results": "before the start of the caller's result column 0",
    "past-inputs": "past the end of the caller's input column 1",
    "input": "changed the caller's input column 1",
    "input-status": "changed the caller's input statuses",
    "last-of-263": "item 262",
}
JOBS = {
    "past-statuses": "byte 0 of the unused rows of the job's result statuses",
    "before-statuses": "byte 4095 of the 4096 before the job's result statuses",
    "past-results": "byte 0 of the unused rows of the job's result column 0",
    "before-results": "before the job's result column 0",
    "unused-row": "unused rows of the job's result column 0, from row 31",
    "input": "byte 0 of the job's input column 0",
    "input-status": "byte 0 of the job's input statuses",
    "past-inputs": "unused rows of the job's input column 0",
    "past-scratch": "byte 0 of what lies past the end of a table or scratch",
    "before-scratch": "before a table or scratch",
    "past-table": "past the end of a table or scratch memory (100 bytes)",
    "past-late-table": "past the end of a table or scratch memory (100 bytes)",
}


@pytest.fixture
def plant(monkeypatch):
    def plant(fault, from_chain=1):
        monkeypatch.setenv("STRAY", fault)
        monkeypatch.setenv("STRAY_CHAIN", str(from_chain))

    return plant


def cell_of(variant, op="mul"):
    return selecting.matrix([str(variant)], [op], [SMALL_PRIME])[0]


def assert_wrong(cell, target, cause):
    (verdict,) = checker.check_all([cell], target)
    assert verdict.status is Status.WRONG
    assert cause in verdict.detail


def test_without_a_fault_they_are_right(plant, target):
    plant("none")
    cells = [cell_of(IN_C), cell_of(KERNEL), cell_of(KERNEL, "sqr")]
    assert [(v.status, v.detail) for v in checker.check_all(cells, target)] == [(Status.OK, "")] * 3


@pytest.mark.parametrize("fault", CALLERS)
def test_a_fault_in_the_callers_memory(plant, fault):
    plant(fault)
    assert_wrong(cell_of(IN_C), HOST, CALLERS[fault])


@pytest.mark.parametrize("fault", JOBS)
def test_a_fault_in_the_jobs_memory(plant, target, fault):
    plant(fault)
    assert_wrong(cell_of(KERNEL), target, JOBS[fault])


@pytest.mark.parametrize("fault", ["past-statuses", "past-results"])
def test_several_lanes_may_fill_their_last_warp_and_no_more(plant, target, fault):
    plant(fault)
    assert_wrong(cell_of(KERNEL, "sqr"), target, JOBS[fault])


@pytest.mark.parametrize(
    ("variant", "fault", "cause"),
    [
        (IN_C, "past-statuses", CALLERS),
        (IN_C, "input", CALLERS),
        (KERNEL, "past-results", JOBS),
        (KERNEL, "past-scratch", JOBS),
    ],
    ids=["callers-statuses", "callers-input", "jobs-results", "jobs-scratch"],
)
def test_the_timed_launch_has_guards_too(plant, target, variant, fault, cause):
    plant(fault, from_chain=9)
    cell = cell_of(variant)
    with Worker(recipe_for(cell, target)) as worker:
        Timer(worker, cell.problem, Metric.THROUGHPUT, 64, Launch(8), seconds=1).take_sample(
            verified=True
        )
        timer = Timer(worker, cell.problem, Metric.THROUGHPUT, 64, Launch(9), seconds=1)
        with pytest.raises(VariantError, match=cause[fault]):
            timer.take_sample(verified=True)


def test_a_batch_that_was_chosen_by_its_time_is_named(plant):
    plant("past-results", from_chain=9)
    cell = cell_of(IN_C)
    with Worker(recipe_for(cell, HOST)) as worker:
        outcome = Outcome(Verdict(cell, Status.OK), TimingOptions(sustain=2))
        outcome.check(worker)
        outcome.timers = [Timer(worker, cell.problem, Metric.THROUGHPUT, 64, Launch(9))]
        take_rounds([outcome])
    assert outcome.verdict.to_repeat("host").endswith("--binding run --batch 64 --sustain 2")


def test_the_printed_command_repeats_a_fault_of_the_timed_launch(plant, workdir):
    plant("past-results", from_chain=9)
    said = limbench("bench", IN_C, "--params", SMALL_PRIME, "--timeout", 100, expect=1).stderr
    command = shlex.split(said.partition("To repeat: limbench ")[2].splitlines()[0])
    assert (command[0], command[-2:]) == ("bench", ["--timeout", "100"])
    assert CALLERS["past-results"] in limbench(*command, expect=1).stderr


@pytest.mark.parametrize(
    ("op", "params"),
    [
        ("inv", "255"),
        ("exp", "rand128"),
        ("ecdh", "p192"),
        ("sm2-verify", "p192"),
        ("ecm", "ecm64"),
    ],
)
def test_every_position_is_tried_with_each_outcome(op, params):
    problem = selecting.matrix(["gmp"], [op], [params])[0].problem
    trials = problem.op.family.trials(problem, Representation(), emulated=False)
    for size in (1, 31, 33, 263):
        batches = [
            cases
            for job in trials
            for cases, launch in job
            if len(cases) == size and launch.chain == 1
        ]
        accepted = sum(cases.expected.status == ItemStatus.OK for cases in batches)
        rejected = sum(
            (cases.expected.status == ItemStatus.INVALID)
            & (cases.inputs.status != ItemStatus.INVALID)
            for cases in batches
        )
        assert accepted.all()
        assert problem.op.outputs or rejected.all()
