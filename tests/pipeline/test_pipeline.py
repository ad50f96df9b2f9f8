"""Snakemake draws everything from the stored runs, and can never harm one."""

import os
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import pytest

from helpers import PLAIN_C, ROOT, SMALL_PRIME, copy_runs, limbench, rows_of
from limbench.analysis.query import plan
from limbench.harness import store
from limbench.harness.build import libraries
from limbench.harness.build.recipes import HOST, recipe_for
from limbench.harness.catalog import experiments, scaffold
from limbench.harness.check import checker
from limbench.harness.pipeline import inputs, jobs, workflow
from limbench.harness.selection import selecting
from limbench.harness.support.errors import UsageError
from limbench.harness.support.paths import RESULTS
from mock_gpus import plugged_in


def snakemake(*arguments, expect=0):
    command = [
        sys.executable,
        "-m",
        "snakemake",
        *arguments,
        "-s",
        ROOT / "Snakefile",
        "--cores",
        "2",
    ]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == expect, done.stderr
    return done.stdout + done.stderr


def stored_files():
    return {
        path: (path.read_bytes(), path.stat().st_mtime_ns) for path in Path("results").glob("*/*/*")
    }


def write_experiment(name, variants, modulus):
    Path("configs", "experiments").mkdir(parents=True, exist_ok=True)
    matrix = f"{{variants: {variants}, ops: mul, params: {modulus}}}"
    Path("configs", "experiments", f"{name}.yaml").write_text(f"summary: s\nmatrices: [{matrix}]")


def shorten_the_report():
    """To a table and a figure. test_report.py draws all of it."""
    exhibits = """exhibits:
      sass-mul: {table: counts, experiment: instructions, caption: Counts.}
      speeds: {figure: bars, op: mul, caption: Speeds.}"""
    Path("configs", "report").mkdir(parents=True)
    for number, section in enumerate(plan.files()):
        text = "title: Short\n" + exhibits * (number == 0)
        Path("configs", "report", section.name).write_text(text)


@pytest.fixture
def project(workdir):
    """The committed run `field`, one more, and experiments cut down to what is quick to build."""
    copy_runs(workdir / "results", "*Z-[!f]*")
    shutil.copytree(PLAIN_C, workdir / "variants" / "plain-c")
    write_experiment("quick", "plain-c", SMALL_PRIME)
    write_experiment("instructions", "sos", "rand256")
    shorten_the_report()
    limbench("bench", "plain-c", "--params", SMALL_PRIME)
    return workdir


def planned(*arguments):
    """The rules that have a job to run."""
    return set(re.findall(r"rule (\w+):", snakemake("--dry-run", *arguments))) - {"all"}


def drawn_files():
    return {path: path.stat().st_mtime_ns for path in plan.outputs(RESULTS) if path.exists()}


def has_counts_of_sos():
    rows = rows_of(RESULTS / "tables" / "sass-mul.csv")
    return ["multiplies", "136"] in [list(row.values()) for row in rows]


def edit(file):
    file.write_text(file.read_text() + "/* edited */\n")


def test_each_output_is_made_when_it_is_out_of_date_and_no_stored_run_is_touched(project):
    before, figure = stored_files(), RESULTS / "figures" / "speeds.pdf"
    assert before
    limbench("run", "--", figure)
    assert set(drawn_files()) == {figure.with_suffix(end) for end in (".pdf", ".png", ".csv")}
    assert {log.stem for log in Path("build/logs").rglob("*.log")} == {"stale", "dataset", "speeds"}

    snakemake()
    drawn = drawn_files()
    assert all(path.stat().st_size > 0 for path in plan.outputs(RESULTS))
    assert has_counts_of_sos()
    assert planned() == set()

    snakemake("--force", figure)
    assert {path.stem for path, _ in drawn_files().items() - drawn.items()} == {"speeds"}

    Path("configs", "colours.yaml").write_text("variants: {plain-c: red}")
    assert planned() == {"figure", "html"}
    edit(project / "variants" / "plain-c" / "variant.c")
    assert planned() == {"build", "check", "stale", "dataset", "figure", "table", "summary", "html"}

    snakemake("--touch")
    snakemake("--delete-all-output")
    assert stored_files() == before
    assert drawn_files() == {}


@pytest.mark.slow
def test_report_alone_keeps_the_instruction_tables(project, field):
    (counted := project / "instructions" / "sos.json").parent.mkdir()
    counted.write_text(field.text("sass.json"))
    limbench("report", counted)
    files = [RESULTS / "tables" / "sass-mul.csv", RESULTS / "report.html"]
    before = [file.read_text() for file in files]
    assert all("IMAD.WIDE" in text for text in before)
    counted.unlink()
    limbench("report")
    assert [file.read_text() for file in files] == before


def test_a_listing_grows_newer_only_with_an_edit_even_if_that_is_built_by_hand(workdir):
    variant = shutil.copytree(PLAIN_C, workdir / "variants" / "plain-c")
    header, source = workdir / "variants" / "elsewhere.h", variant / "variant.c"
    header.write_text(f"/* {workdir} */\n")
    source.write_text(f'#include "elsewhere.h"\n/* {workdir} */\n{source.read_text()}')
    (cell,) = selecting.matrix(["plain-c"], ["mul"], [SMALL_PRIME])
    recipe, listing = recipe_for(cell, HOST), workdir / "listing.txt"

    def age(*, building):
        if building:
            libraries.build(recipe)
        inputs.refresh(listing, [recipe])
        return listing.stat().st_mtime_ns

    first = age(building=False)
    assert age(building=True) == first
    header.touch()
    assert age(building=False) == first
    edit(header)
    assert age(building=True) > first

    edit(header)
    noticed = age(building=False)
    edit(header)  # as the job runs
    assert age(building=True) > noticed


def test_the_snakefile_passes_its_linter(workdir):
    assert "Congratulations" in snakemake("--lint")


@pytest.mark.slow
def test_measuring_only_ever_adds_a_run(project):
    before = stored_files()
    snakemake("measure")
    snakemake("profile", "--forceall")
    snakemake("measure", "--delete-all-output")
    after = stored_files()
    assert before.items() < after.items()
    assert len({path.parent for path in after.keys() - before.keys()}) == 2
    assert planned("measure") == {"bench", "measure"}


def test_a_variant_that_does_not_compile_fails_the_job_and_spares_the_others(workdir):
    shutil.copytree(PLAIN_C, workdir / "variants" / "plain-c")
    scaffold.create("broken", "starter").source.write_text("#error not yet\n")
    write_experiment("quick", "plain-c", SMALL_PRIME)
    write_experiment("instructions", "[broken, sos]", "rand256")
    shorten_the_report()

    said = limbench("run", "--no-measure", expect=1).stderr
    for words in (
        "#error not yet",
        "logs/sass/instructions/broken.log",
        "Open results/report.html",
    ):
        assert words in said
    assert has_counts_of_sos()
    assert snakemake("--dry-run").count("rule sass:") == 1


def test_a_failed_experiment_fails_measuring_and_spares_the_next(workdir):
    def measured():
        runs = [store.Run(each).manifest for each in store.directories(RESULTS)]
        return [run["name"] for run in sorted(runs, key=lambda run: run["created"])]

    write_experiment("wrong", f"'{PLAIN_C}:fault=unwritten'", SMALL_PRIME)
    write_experiment("right", f"'{PLAIN_C}'", SMALL_PRIME)
    said = snakemake("measure", "--config", "experiment=wrong,right", expect=1)
    assert set(re.findall(r"log: \S+/(\w+)\.log \(check", said)) == {"wrong"}
    assert measured() == ["wrong", "right"]
    snakemake("measure", "--config", "experiment=right")
    assert measured() == ["wrong", "right", "right"]


def test_on_two_gpus_all_is_built_first_and_then_each_job_has_half_the_cores(workdir, monkeypatch):
    for name in ("first", "second"):
        write_experiment(name, "sos", "rand256")
    with plugged_in(["H100", "H100"], workdir / "driver", monkeypatch):
        said = snakemake("measure", "--dry-run", "--config", "experiment=first,second")
    both = "rule bench:\n    input: build/prepare/sm_90/first.txt, build/prepare/sm_90/second.txt"
    assert said.count(both) == 2
    assert "threads: 2" not in said.partition("rule bench:")[2]


def test_settings_for_snakemake_add_to_those_of_the_options(workdir):
    write_experiment("mine", "sos", "rand256")
    target = "build/build/mine/sos.txt"
    options = [
        "--arch=sm_80",
        "--",
        "-np",
        target,
        "--config",
        "experiment=mine",
        "--quiet",
        "host",
    ]
    assert "build sos --experiment=mine --arch=sm_80" in limbench("run", *options).stdout


@pytest.mark.slow
def test_a_run_waits_for_a_live_one_and_goes_on_when_that_is_killed(workdir):
    shorten_the_report()
    target = RESULTS / "figures" / "speeds.csv"
    command = [sys.executable, "-m", "limbench", "run", "--", target]
    # The shell of each of its jobs reads this first, so the first run lasts until it is killed.
    (startup := workdir / "startup.sh").write_text("exec sleep 600\n")
    with subprocess.Popen(command, env={**os.environ, "BASH_ENV": str(startup)}) as first:
        try:
            while not any(Path(".snakemake").glob("incomplete/*")):
                assert first.poll() is None
                time.sleep(0.1)
            second = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
            assert any("Waiting for the other Snakemake" in line for line in second.stderr)
            assert any(Path(".snakemake", "locks").iterdir())
        finally:
            first.kill()
    said = second.communicate()[1]
    assert second.returncode == 0, said
    assert target.read_text().startswith("variant,")


@pytest.mark.parametrize(
    ("arguments", "targets"),
    [(["-n", "a.pdf"], ["a.pdf"]), (["--omit-from", "check"], []), (["-R", "a", "--", "b"], ["b"])],
)
def test_a_target_is_told_from_the_value_of_an_option(arguments, targets):
    assert workflow.targets_in(arguments) == targets


def test_the_main_job_builds_few_libraries_and_has_a_new_field_on_both_moduli(workdir):
    def recipes(name, targets):
        cells = experiments.load(name).cells
        return {recipe for target in targets for recipe in checker.by_library(cells, target)}

    built = recipes("quick", [HOST, "sm_90"])
    for name in plan.sass_experiments():
        built |= recipes(name, experiments.load(name).archs or ["sm_90"])
    # Each takes some 7 s of one core, and a first run on two cores has 10 minutes.
    assert len(built) <= 4 * len({recipe.name for recipe in built})

    scaffold.create("mine", "starter")
    for name in ("quick", "instructions"):
        cells = [cell.key for cell in experiments.load(name).cells]
        assert {key["params"] for key in cells if key["variant"] == "mine"} == {"rand256", "sm2"}
        assert {key["params"] for key in cells if key["variant"] == "cios"} == {"rand256"}


def test_except_goes_with_all_and_names_variants(workdir):
    for variants, message in [("sos, except: dpf", "goes with"), ("all, except: dfp", "mean dpf")]:
        write_experiment("few", variants, "rand256")
        with pytest.raises(UsageError, match=message):
            experiments.load("few")


def test_generations_newer_than_the_toolkit_are_left_out(workdir, monkeypatch):
    Path("old.yaml").write_text(
        "summary: s\nmatrices: [{variants: sos, ops: mul, params: sm2}]\narchs: [sm_90a, sm_100]"
    )
    monkeypatch.setattr(jobs, "_newest_generation", lambda: 90)
    monkeypatch.setattr(jobs.toolchain, "toolkit", lambda _arch: None)
    rules = jobs.Jobs(jobs.settings({}), lambda: 1)
    assert rules.sass(SimpleNamespace(experiment="old.yaml", variant="sos"))[-1] == "--arch=sm_90a"


def test_measure_all_stores_the_parts_that_are_named(workdir):
    for name in ("first", "second"):
        write_experiment(name, f"'{PLAIN_C}'", SMALL_PRIME)
    limbench("run", "--all", "--part", "second", "--", "build/stale.txt")
    assert [store.Run(each).manifest["name"] for each in store.directories(RESULTS)] == ["second"]
