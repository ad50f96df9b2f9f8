"""`--all` measures every part, and goes on where it was interrupted."""

import threading
import time
from pathlib import Path
from types import SimpleNamespace

import pytest

from helpers import PLAIN_C, SMALL_PRIME, limbench, rows_of
from limbench.campaign import Campaign, Ending
from limbench.harness import store
from limbench.harness.catalog import campaign, experiments
from limbench.harness.catalog.measures import FILLING, Measures, Metric
from limbench.harness.measure import bench, turns
from limbench.harness.support import paths
from limbench.harness.support.errors import UsageError
from limbench.harness.support.progress import in_parallel


def write(name, text):
    Path("configs", name).parent.mkdir(parents=True, exist_ok=True)
    Path("configs", name).write_text(text)


def experiment(name, fault="none", more=""):
    matrix = f"variants: '{PLAIN_C}:fault={fault}', ops: mul, params: {SMALL_PRIME}{more}"
    write(f"experiments/{name}.yaml", f"summary: s\nfigures: throughput\nmatrices: [{{{matrix}}}]")


def stored():
    runs = [store.Run(each).manifest for each in store.directories(Path("results"))]
    return [run["name"] for run in sorted(runs, key=lambda run: run["created"])]


@pytest.fixture
def three_parts(workdir):
    for name in ("first", "second", "third"):
        experiment(name, more=", peers: CGBN")
    parts = "{experiment: first, seconds: 60}, {experiment: second, seconds: 120}"
    write("campaign.yaml", f"parts: [{parts}, {{experiment: third}}]")


def interrupted_after_one():
    def stop(_):
        raise KeyboardInterrupt

    whole = Campaign()
    with pytest.raises(KeyboardInterrupt):
        whole.run(whole.pending(), stop)


def test_it_says_beforehand_how_long_it_takes_and_which_peers_it_lacks(three_parts):
    done = limbench("run", "--all", "--dry-run")
    assert done.stdout.splitlines()[2].split() == ["second", "1", "120", "s", "CGBN"]
    assert "3 parts to measure: about 3 minutes" in done.stderr
    assert stored() == []


def test_it_goes_on_after_an_interruption_and_starts_anew_once_it_has_finished(three_parts):
    interrupted_after_one()
    assert stored() == ["first"]
    assert "not given, so they have no rows: CGBN" in limbench("bench", "--all").stderr
    assert stored() == ["first", "second", "third"]
    assert len(Campaign().pending()) == 3
    assert not list(Path("results").glob(".*"))


def test_a_part_that_has_changed_since_the_interruption_is_measured_again(three_parts):
    interrupted_after_one()
    assert [part.name for part in Campaign().pending()] == ["second", "third"]
    experiment("first", more=", batches: 8")
    assert len(Campaign().pending()) == 3


def program(name):
    Path("peer").mkdir()
    manifest = f"name: {name}\npeer_version: 1\ncommand: run\nops: mul\nparams: {SMALL_PRIME}\n"
    Path("peer/program.yaml").write_text(manifest)
    Path("peer/run").write_text("#!/bin/sh\n")
    Path("peer/run").chmod(0o755)
    return [Path("peer")]


def pending_after_one(monkeypatch, peers=()):
    """A campaign is interrupted after a part whose measuring is left out. Then what is pending."""

    def stop(_):
        raise KeyboardInterrupt

    Path("results/run").mkdir(parents=True)
    monkeypatch.setattr(Campaign, "_measure", lambda _, part, __: Ending(part, Path("results/run")))
    whole = Campaign(peer_paths=peers)
    with pytest.raises(KeyboardInterrupt):
        whole.run(whole.pending(), stop)
    return lambda: [part.name for part in Campaign(peer_paths=peers).pending()]


@pytest.mark.parametrize("file", ["run", "program.yaml"])
def test_a_part_whose_peer_has_changed_is_measured_again(three_parts, monkeypatch, file):
    pending = pending_after_one(monkeypatch, program("CGBN"))
    assert pending() == ["second", "third"]
    Path("peer", file).write_text(Path("peer", file).read_text() + "# edited\n")
    assert pending() == ["first", "second", "third"]


def test_a_suite_is_measured_again_if_a_variant_has_changed(workdir, monkeypatch):
    write("campaign.yaml", "parts: [{suite: arrays}]")
    write("variants/mine/field.cuh", "before")
    monkeypatch.setattr(paths, "VARIANTS", workdir / "configs" / "variants")
    pending = pending_after_one(monkeypatch)
    assert pending() == []
    write("variants/mine/field.cuh", "after")
    assert pending() == ["time-arrays"]


def test_counters_are_read_again_for_the_rows_that_come_after_an_interruption(workdir, monkeypatch):
    write("campaign.yaml", "parts: [{counters: profile}]")
    assert pending_after_one(monkeypatch)() == ["profile"]


def test_a_misspelt_suite_is_refused_before_anything_is_measured(workdir):
    write("campaign.yaml", "parts: [{suite: factr}]")
    with pytest.raises(UsageError, match="Did you mean factor"):
        Campaign().pending()


def test_the_part_of_a_peer_that_was_not_given_is_named(workdir):
    experiment("first", more=", peers: [rival, 'rival:way=a', 'rival:way=b']")
    write("campaign.yaml", "parts: [{experiment: first}]")
    whole = Campaign(peer_paths=program("rival:way=a"))
    assert whole.absent(*whole.parts) == ["rival:way=b"]


def test_a_wrong_part_and_one_that_cannot_run_spare_the_others(workdir):
    experiment("wrong", "unwritten")
    experiment("right", more=", batches: [4, 8]")
    write("campaign.yaml", "parts: [{suite: ethereum}, {experiment: wrong}, {experiment: right}]")
    said = limbench("bench", "--all", expect=1).stderr
    assert "time-ethereum has no run" in said
    assert "wrong failed" in said
    (file,) = workdir.glob("results/*/*-right/measurements.csv")
    figures = [(row["batch"], row["heat"], row["latency_s"]) for row in rows_of(file)]
    assert figures == [("4", "0", ""), ("8", "0", "")]


def test_a_projects_own_experiments_join_the_packages_campaign(workdir):
    experiment("mine")
    assert {"mine", "field"} <= set(campaign.experiment_names())
    assert [part.name for part in Campaign(["mine"]).parts] == ["mine"]
    with pytest.raises(UsageError, match="mine"):
        Campaign(["mien"]).pending()


def test_without_a_gpu_the_packages_campaign_is_refused_at_once(workdir):
    done = limbench("run", "--all", expect=2, env={"CUDA_VISIBLE_DEVICES": ""})
    assert "no GPU" in done.stderr
    assert not list(workdir.iterdir())


def test_the_packages_campaign_is_planned_within_25_minutes(workdir):
    assert sum(part.seconds for part in campaign.parts()) < 25 * 60


def test_a_matrix_overrides_its_experiment_and_a_cell_named_twice_gets_both(workdir):
    cell = "variants: sos, ops: mul, params: rand256"
    matrices = f"[{{{cell}}}, {{{cell}, batches: 8, figures: latency, energy: true}}]"
    write("experiments/twice.yaml", f"summary: s\nfigures: throughput\nmatrices: {matrices}")
    figures = frozenset([Metric.THROUGHPUT, Metric.LATENCY])
    assert [*experiments.load("twice").measures.values()] == [Measures((FILLING, 8), figures, True)]


def test_a_heat_is_cut_between_moduli_and_never_within_one_operation_on_one():
    def entrants(p, op, count):
        problem = SimpleNamespace(params=SimpleNamespace(p=p), op=SimpleNamespace(name=op))
        return [SimpleNamespace(problem=problem)] * count

    gpu = SimpleNamespace(exclusive=False, memory_bytes=8 << 30)
    sizes = [(3, "mul", 1), (5, "mul", 2), (5, "sqr", 2), (7, "mul", 6), (7, "sqr", 1)]
    found = bench.heats([each for size in sizes for each in entrants(*size)], gpu)
    assert list(map(len, found)) == [1, 4, 6, 1]


def test_threads_prepare_together_and_time_alone():
    device, guard, busy, seen = turns.Turns(), threading.Lock(), [], set()

    def do(what):
        with guard:
            busy.append(what)
            seen.add(tuple(busy))
        time.sleep(0.01)
        with guard:
            busy.remove(what)

    def size(_):
        with device.alone():
            for _ in range(3):
                with turns.aside():
                    do("prepare")
                do("time")

    in_parallel(None, size, range(6), 6)
    assert {each for each in seen if "time" in each} == {("time",)}
    assert max(map(len, seen)) > 1
