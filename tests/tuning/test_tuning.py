"""tune and best: the search against a mocked timer, and the commands on the CPU and the GPU."""

import shutil
import signal
import time
from datetime import UTC, datetime
from pathlib import Path
from types import SimpleNamespace

import pytest

from helpers import PLAIN_C, SMALL_PRIME, limbench, rows_of, running
from limbench.harness import store
from limbench.harness.abi import Launch
from limbench.harness.build import libraries
from limbench.harness.build.libraries import build
from limbench.harness.build.recipes import recipe_for
from limbench.harness.catalog.cells import Verdict
from limbench.harness.catalog.measures import Metric
from limbench.harness.device import gpu
from limbench.harness.measure import recording
from limbench.harness.measure.bench import Outcome
from limbench.harness.operations import named
from limbench.harness.operations.registry import operation
from limbench.harness.selection import best, selecting
from limbench.harness.staleness.fingerprints import Fingerprint, source_hash
from limbench.harness.support.errors import Status, UsageError
from limbench.harness.tools.evaluate import Evaluator
from limbench.harness.tools.factor.engine.devices import Compiled
from limbench.harness.tuning import tune
from limbench.harness.tuning.builders import Builders
from limbench.harness.tuning.trials import OutOfTime, Trial, TrialRunner
from limbench.harness.worker.session import Sample

RESULTS = Path("results")
MIXER = """
summary: A product whose work is shared between two pipes
source: field.cuh
field: mixer::Field
ops: [mul]
constant_time: true
knobs:
  fp64:
    summary: sixty-fourths of the work on the FP64 pipe
    values: [24]
    range: [0, 64]
  exit:
    summary: whether a loop may end early
    values: {late: , early: {constant_time: false}}
"""


@pytest.fixture
def plug(workdir, monkeypatch):
    """Puts a GPU of some name into the machine. Nothing ever runs on it."""
    (workdir / "variants" / "mixer").mkdir(parents=True)
    (workdir / "variants" / "mixer" / "variant.yaml").write_text(MIXER)
    (workdir / "variants" / "mixer" / "field.cuh").write_text("int first;")
    monkeypatch.setattr(recording, "Sensors", lambda: SimpleNamespace(driver_version=str))

    def plug_in(name):
        device = gpu.Gpu(name, "sm_90", 1, 1, name, 2048, driver_cuda="13.0")
        monkeypatch.setattr(gpu, "_probe", lambda: device)
        return device

    return plug_in


def timed(cell, rate):
    """A trial that took the time which that rate implies. A rate of 0 is a wrong result."""
    if not rate:
        return Trial(Outcome(Verdict(cell, Status.WRONG)))
    timer = SimpleNamespace(figure=Metric.THROUGHPUT, batch=1, operations=1, compared=1)
    timer.launch, timer.samples = Launch(1, 64), [Sample(1 / rate)] * 3
    return Trial(Outcome(Verdict(cell, Status.OK), timers=[timer]), rate, uncompiled(cell))


def uncompiled(cell):
    """The fingerprint of a library that has read only its variant's main file."""
    variant, recipe = cell.configuration.variant, recipe_for(cell, "sm_90")
    files = [f"{variant.name}/{variant.source.name}"]
    return Fingerprint(recipe.key, "13", source_hash(recipe, files), {}, files)


def tuned(variants, speed, op="mul", modulus="rand256", seconds=600, **options):
    (task,), device = tune.plan(variants, [op], [modulus], None, RESULTS, **options)
    bench = SimpleNamespace(
        gpu=device,
        builders=SimpleNamespace(want=lambda _: None, settled=lambda _: True),
        attempt=lambda cell, *_: timed(cell, speed(cell.configuration)),
    )
    tuning = tune.tune(task, bench, seconds, lambda _: None)
    tune.keep(tuning, device, RESULTS)
    return [trial.outcome.cell.configuration.label for trial in tuning.trials]


def measured(rates, op="mul", modulus="rand256", binding=None):
    trials = [timed(*selecting.matrix([v], [op], [modulus], binding), r) for v, r in rates.items()]
    task = SimpleNamespace(op=operation(op), params=named.resolve(modulus))
    return tune.keep(tune.Tuning(task, trials, datetime.now(UTC)), gpu.find(), RESULTS)


def chosen(name="best", op="mul", modulus="rand256"):
    (cell,) = selecting.matrix([name], [op], [modulus])
    return cell.configuration.label


def pipes(fp64_rate):
    """The timer of a GPU whose FP64 pipe has so much of its integer multiplier's rate."""

    def speed(configuration):
        settings, name = dict(configuration.settings), configuration.variant.name
        share = int(settings["fp64"]) / 64 if name == "mixer" else float(name == "dpf")
        gain = (1.01 if name == "mixer" else 1) * (2 if settings.get("exit") == "early" else 1)
        return gain / (max(1 - share, share / fp64_rate) + 0.1 * share)

    return speed


def test_the_same_search_ends_on_fp64_where_it_is_strong_and_on_integers_where_it_is_weak(plug):
    for name, fp64_rate in (("Strong", 0.6), ("Weak", 1 / 128)):
        plug(name)
        tried = tuned(["dpf", "mixer:exit=late", "sos"], pipes(fp64_rate))
        assert len(set(tried)) == len(tried) < 60
    assert chosen() == "mixer:fp64=0,exit=late"
    assert chosen("best:gpu=strong") == "mixer:fp64=24,exit=late"
    plug("Stronger")
    with pytest.raises(UsageError, match="Run: limbench tune --op mul --params rand256"):
        chosen()
    tuned(["mixer"], pipes(1.37))
    assert chosen() == "mixer:fp64=37,exit=late"
    assert tuned(["sos", "mixer"], pipes(1.37))[0] == chosen()


def test_with_no_name_every_variant_for_the_problem_is_tried(plug):
    plug("Any")
    tried = tuned([], lambda each: 1 + 9 * (each.variant.name == "sos"), modulus="sm2")
    names = {label.partition(":")[0] for label in tried}
    assert {"sos", "dpf", "special", "mixer"} <= names
    assert not names & {"gmp", "jacobian"}
    assert sum(label.startswith("sos") for label in tried) == 3


def test_an_algorithm_is_tried_on_fields_that_it_does_not_list_but_keeps_what_is_pinned(plug):
    plug("Any")

    def speed(configuration):
        return 1 + ("fp64=25," in configuration.label) + ("field=mixer" in configuration.label)

    tried = tuned(["jacobian:window=5,method=window,inversion=shared"], speed, "point-mul", "p256")
    assert all("window=5" in label and "scalars=secret" in label for label in tried)
    assert "field=mixer,field.fp64=25,field.exit=late" in chosen("best", "point-mul", "p256")


def test_variable_time_wins_only_when_asked_for(plug):
    plug("Any")
    assert not any("early" in label for label in tuned(["mixer:fp64=24"], pipes(0.6)))
    tuned(["mixer:fp64=24"], pipes(0.6), variable_time=True)
    assert chosen() == "mixer:fp64=24,exit=late"
    assert chosen("best:timing=variable") == "mixer:fp64=24,exit=early"
    measured({"jacobian": 1}, "ecdsa-verify", "p256")  # which has no secret
    assert chosen("best", "ecdsa-verify", "p256").startswith("jacobian")


def test_without_a_gpu_no_tuning_is_advised_that_cannot_help(workdir, monkeypatch):
    monkeypatch.setattr(gpu, "_probe", lambda: "there is none")
    with pytest.raises(UsageError, match=r"Run: limbench tune gmp.*\n.*best:timing=variable"):
        chosen()
    measured({"gmp": 1})
    with pytest.raises(UsageError, match="best:timing=variable admits") as refusal:
        chosen()
    assert "Run:" not in str(refusal.value)
    assert chosen("best:timing=variable").startswith("gmp")


def test_best_is_never_stale_wrong_or_a_peer(plug):
    plug("Any")
    shutil.copytree("variants/mixer", "variants/rival")
    Path("variants/rival/variant.yaml").write_text(MIXER + "peer_version: v1\n")
    measured({"rival": 9, "gmp": 8, "mixer": 4, "madc": 3, "sos": 2})
    assert chosen().startswith("mixer")
    Path("variants/mixer/field.cuh").write_text("int second;")
    assert chosen().startswith("madc")
    measured({"madc": 0})
    assert chosen().startswith("sos")
    measured({"sos": 0})
    with pytest.raises(UsageError, match="is stale"):
        chosen()


def test_a_measurement_serves_another_modulus_only_through_the_same_library(plug):
    plug("Any")
    measured({"madc": 9})
    measured({"sos": 1}, binding="run")
    assert chosen().startswith("madc")
    assert chosen(modulus="p256").startswith("sos")
    with pytest.raises(UsageError, match="--params rand384"):
        chosen(modulus="rand384")


def test_a_cell_that_was_found_wrong_borrows_no_measurement(plug):
    plug("Any")
    measured({"madc": 0}, modulus="p256", binding="run")
    measured({"madc": 9, "sos": 1}, binding="run")
    assert chosen().startswith("madc")
    assert chosen(modulus="p256").startswith("sos")
    measured({"madc": 2}, modulus="p256", binding="run")
    assert chosen(modulus="p256").startswith("madc")


def test_best_reads_stored_runs_and_the_report_does_not_read_tunings(plug):
    plug("Any")
    tuning = measured({"sos": 1, "madc": 2})
    assert store.directories(RESULTS) == []
    shutil.move(tuning.parent, RESULTS)
    assert len(store.directories(RESULTS)) == 1
    assert chosen().startswith("madc")


def test_factor_takes_the_best_for_each_width(plug):
    plug("Any")
    measured({"edwards-ecm:field=sos": 1, "edwards-ecm:field=cios": 2}, "ecm", "ecm280")
    device = Compiled(best.select("best"), None, None, named=True)
    assert device.title(9).startswith("edwards-ecm:field=cios")
    with pytest.raises(UsageError, match="tune --op ecm --params ecm224"):
        device.require(7)


@pytest.mark.parametrize("modulus", [None, "rand256"])
def test_eval_pads_rows_to_a_measured_width(workdir, modulus):
    measured({"cgbn-style" if gpu.find() else "gmp": 1}, "exp", "rand256")
    known = best.select("best")
    with Evaluator(known, operation("exp"), modulus and named.resolve(modulus)) as evaluator:
        row = evaluator.admit((3, 5) if modulus else (3, 5, 101))
        assert evaluator.results([row]) == [(243 if modulus else 243 % 101,)]


def plain_c(workdir, values):
    manifest = shutil.copytree(PLAIN_C, workdir / "variants" / "plain-c") / "variant.yaml"
    text = manifest.read_text().replace("constant_time: false", "constant_time: true")
    start, rest = text.split("      [none")
    faults = f"none{rest}".strip("]\n").split(", ")
    lines = (f"      {value}: {{number: {faults.index(value)}}}\n" for value in values)
    manifest.write_text(start + "".join(lines))


def test_tuning_as_a_user_would(workdir):
    plain_c(workdir, ["wrong-when-long", "none"])
    problem = "--params", SMALL_PRIME
    done = limbench("tune", "plain-c", *problem, expect=1)
    assert done.stdout.splitlines()[1].startswith("plain-c:fault=none")
    assert "wrong-when-long" not in done.stdout
    (tuning,) = workdir.glob("results/tunings/*/*")
    statuses = {row["variant"]: row["status"] for row in rows_of(tuning / "trials.csv")}
    assert statuses["plain-c:fault=wrong-when-long"] == "wrong"
    if gpu.find() is None:
        done = limbench("eval", "best", "mul", *problem, "--input", "-", stdin="a,b\n6,7\n")
        assert done.stdout == "r,status\n0x2a,ok\n"
        assert "best is plain-c:fault=none" in done.stderr


def test_the_budget_is_overrun_only_until_something_is_verified(plug):
    plug("Any")
    tried = tuned(["madc", "sos", "cios"], lambda each: each.variant.name != "madc", seconds=0)
    assert [label.partition(":")[0] for label in tried] == ["madc", "sos"]
    assert len(tuned(["mixer", "dpf"], lambda _: 0, seconds=0)) == 2


def test_a_trial_that_the_budget_cuts_short_is_not_a_failure():
    (cell,) = selecting.matrix([f"{PLAIN_C}:fault=hang"], [], [SMALL_PRIME])
    build(recipe := recipe_for(cell, "host"))
    with Builders(1) as builders, pytest.raises(OutOfTime):
        TrialRunner(None, builders, 100).attempt(cell, recipe, 1, time.monotonic() + 2)


def test_an_interrupt_keeps_the_best_so_far(workdir):
    plain_c(workdir, ["none", "hang"])
    build(recipe_for(*selecting.matrix(["plain-c"], [], [SMALL_PRIME]), "host"))
    with running("tune", "plain-c", "--params", SMALL_PRIME) as process:
        assert any("the fastest yet" in line for line in process.stderr)
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.communicate(timeout=60)[1]
    assert process.returncode == 130
    (tuning,) = workdir.glob("results/tunings/*/*")
    assert [row["status"] for row in rows_of(tuning / "cells.csv")] == ["ok"]


def test_compilers_stop_with_the_tuning(workdir, monkeypatch):
    monkeypatch.setenv("LIMBENCH_CACHE", str(workdir / "cache"))
    (cell,) = selecting.matrix(["sos"], [], [])
    with Builders(1) as builders:
        builders.want([recipe := recipe_for(cell, "host")])
        ((process, log),) = builders._running.values()
    assert process.returncode == -signal.SIGKILL
    assert not log.exists()
    assert libraries.find(recipe) is None


def test_mistakes_are_named(workdir, monkeypatch):
    monkeypatch.setattr(gpu, "_probe", lambda: "there is none")
    for arguments, message in [
        (([], [], []), "no GPU.*limbench tune gmp"),
        ((["best"], [], []), "what tune finds"),
        (([], ["inv"], ["rand8192"]), "no variant takes inv on rand8192"),
        ((["sos"], ["exp"], []), "sos has no exp"),
    ]:
        with pytest.raises(UsageError, match=message):
            tune.plan(*arguments, None, RESULTS)
    with pytest.raises(UsageError, match="unknown setting of best 'lanes'"):
        best.select("best:lanes=2")
    assert "positive number" in limbench("tune", "--budget", "nan", expect=2).stderr


def test_a_real_tuning(workdir, device):
    done = limbench("tune", "sos", "--params", "sm2", "--budget", 6)
    winner = done.stdout.splitlines()[1].split()[0]
    (tuning,) = workdir.glob("results/tunings/*/*")
    rows = rows_of(tuning / "measurements.csv")
    fastest = max(rows, key=lambda row: float(row["ops_per_s"]))
    assert (fastest["variant"], fastest["gpu"]) == (winner, device.name)
    assert int(fastest["block_threads"]) > 0
    done = limbench("eval", "best", "mul", "--params", "sm2", "--input", "-", stdin="a,b\n6,7\n")
    assert done.stdout == "r,status\n0x2a,ok\n"
    assert f"best is {winner}" in done.stderr
