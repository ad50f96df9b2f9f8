"""A stored row is stale when, and only when, today's source compiles to other machine code."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from helpers import ROOT, SMALL_PRIME, copy_variant, limbench
from limbench.analysis.runs import stored
from limbench.analysis.runs.staleness import Sources
from limbench.commands.stale import stale_cells
from limbench.harness import store
from limbench.harness.build import compiler, recipes, sources
from limbench.harness.catalog import campaign
from limbench.harness.support import paths

RESULTS = Path("results")
CELL = {"variant": "sos:reduction=generic", "op": "mul", "params": "rand256", "binding": "compile"}


@pytest.fixture
def compiled(monkeypatch):
    """The titles of the libraries that are compiled from now on."""
    titles, real = [], compiler.compile_library
    monkeypatch.setattr(compiler, "compile_library", lambda r: titles.append(r.title) or real(r))
    return titles


@pytest.fixture
def one_row(workdir):
    """Stores one row of a run in format 1, with some columns changed."""
    (field,) = map(stored.Run, ROOT.glob("results/h100*/*-across-gpus"))

    def with_columns(**changed):
        (row,) = (each for each in field.rows("measurements.csv") if CELL.items() <= each.items())
        kept = [each for each in field.manifest["configurations"] if CELL.items() <= each.items()]
        files = {"measurements.csv": store.csv_text([row | changed]), "samples.csv": ""}
        store.seal(RESULTS / "gpu" / "run", {**field.manifest, "configurations": kept}, files)

    assert field.manifest["format"] == 1
    return with_columns


def test_no_committed_row_is_stale_and_none_is_compiled_to_know(tmp_path, monkeypatch, compiled):
    monkeypatch.setenv("LIMBENCH_CACHE", str(tmp_path))
    runs, today = stored.load_runs(ROOT / "results"), Sources()
    rows = stored.newest_rows(runs, today)
    assert {run.manifest["name"] for run in runs} >= {part.name for part in campaign.parts()}
    assert len(rows) > 550
    stale = {row["variant"] for row in rows if row["stale"]}
    assert not stale, "run `limbench stale --keep`, and measure again what it lists"
    assert stale_cells(ROOT / "results") == []
    assert compiled == []


def test_timed_blocks_go_stale_too(workdir):
    (run,) = (store.Run(file.parent) for file in ROOT.glob("results/h200/*/blocks.csv"))
    hashes = ["source_hash", "sass_hash", "library_hash", "own_source_hash"]
    other = [
        each | {name: "0" for name in hashes if each.get(name)}
        for each in run.manifest["configurations"]
    ]
    files = {name: run.text(name) for name in run.manifest["files"]}
    store.seal(RESULTS / "gpu" / "run", {**run.manifest, "configurations": other}, files)
    assert {cell["variant"] for cell in stale_cells(RESULTS)} == {
        row["variant"] for row in run.rows("blocks.csv")
    }


def test_comments_and_layout_need_no_compiler(workdir, one_row, compiled):
    one_row()
    edit = "#pragma once", "// A remark.\n\n#pragma   once /* and another */"
    copy_variant("sos", workdir / "variants" / "sos", ("product.cuh", *edit))
    assert (stale_cells(RESULTS), compiled) == ([], [])


def test_code_may_move_and_be_renamed(workdir, one_row):
    one_row()
    home = copy_variant("sos", workdir / "variants" / "sos")
    (home / "product.cuh").rename(home / "moved.cuh")
    for file in home.glob("*.cuh"):
        text = file.read_text().replace('"product.cuh"', '"moved.cuh"')
        file.write_text(text.replace("GenericReduction", "AnyReduction"))
    assert stale_cells(RESULTS) == []


def test_a_header_that_only_the_host_reads_needs_no_compiler(
    workdir, one_row, compiled, monkeypatch
):
    one_row()
    monkeypatch.setattr(paths, "INCLUDE", shutil.copytree(paths.INCLUDE, workdir / "include"))
    recipes._roots.cache_clear()
    with (paths.INCLUDE / "limbench" / "host" / "block.hpp").open("a") as header:
        header.write("inline int more;\n")
    assert (stale_cells(RESULTS), compiled) == ([], [])
    recipes._roots.cache_clear()


def test_a_flag_that_changes_the_instructions_makes_it_stale(one_row, monkeypatch, compiled):
    one_row()
    monkeypatch.setattr(recipes, "_CUDA_FLAGS", (*recipes._CUDA_FLAGS, "-Xptxas=-O1"))
    assert [cell["variant"] for cell in stale_cells(RESULTS)] == [CELL["variant"]]
    compiled.clear()
    assert (len(stale_cells(RESULTS)), compiled) == (1, [])


@pytest.mark.slow
def test_a_code_that_the_compiler_makes_only_now_and_then_is_current(workdir, one_row, monkeypatch):
    one_row()
    monkeypatch.setenv("LIMBENCH_CACHE", str(workdir / "cache"))
    edit = "#pragma once", "#pragma once\nstruct Unused;"
    copy_variant("sos", workdir / "variants" / "sos", ("product.cuh", *edit))
    moods, real = [["-Xptxas=-O1"], []], compiler.compile_library

    def moody(recipe):
        return real(replace(recipe, flags=(*recipe.flags, *moods.pop(0))))

    monkeypatch.setattr(compiler, "compile_library", moody)
    assert len(stale_cells(RESULTS)) == 1
    assert (stale_cells(RESULTS, keep=True), moods) == ([], [])


def test_a_changed_instruction_makes_only_its_own_rows_stale(workdir, one_row):
    one_row()
    edit = '#include "product.cuh"', '#include "product.cuh"\n#define mul(a, b) mul(b, a)'
    copy_variant("madc", workdir / "variants" / "madc", ("field.cuh", *edit))
    assert stale_cells(RESULTS) == []
    copy_variant("sos", workdir / "variants" / "sos")
    with (workdir / "variants" / "sos" / "field.cuh").open("a") as header:
        header.write("#define mul(a, b) mul(b, a)\n")
    assert len(stale_cells(RESULTS)) == 1


@pytest.mark.parametrize("shape", [{"lanes": 2}, {"block_threads": 512}, {"table_bytes": 64}])
def test_so_does_a_launch_shape_that_the_kernel_no_longer_has(one_row, shape):
    one_row(**shape)
    assert len(stale_cells(RESULTS)) == 1


@pytest.mark.slow
def test_a_new_run_carries_its_own_evidence(workdir, monkeypatch):
    home = copy_variant("gmp", workdir / "variants" / "gmp")
    limbench("bench", "gmp:threads=1", "--params", SMALL_PRIME, "--batch", "4")
    with monkeypatch.context() as elsewhere:
        elsewhere.setenv("LIMBENCH_CACHE", str(workdir / "empty"))
        assert list(stored.newest(stored.load_runs(RESULTS))["stale"]) == [False]
    with (home / "chains.hpp").open("a") as header:
        header.write("inline constexpr int kUnused = 1;\n")
    assert stale_cells(RESULTS) == []
    manifest = home / "variant.yaml"
    manifest.write_text(manifest.read_text() + "flags: [-O0]\n")
    assert "gmp:threads=1" in limbench("stale").stdout


@pytest.mark.slow
def test_what_is_kept_spares_a_fresh_clone_the_compiler(workdir, one_row, monkeypatch, compiled):
    one_row()
    copy_variant("sos", workdir / "variants" / "sos", ("field.cuh", "once", "once\nusing X = int;"))
    assert stale_cells(RESULTS, keep=True) == []
    (line,) = Path("configs", "fingerprints.jsonl").read_text().splitlines()
    assert "sos/field.cuh" in json.loads(line)["files"]
    monkeypatch.setenv("LIMBENCH_CACHE", str(workdir / "empty"))
    compiled.clear()
    assert (stale_cells(RESULTS), compiled) == ([], [])


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("#define A 1\nint b;", "#define A 1 int b;"),
        ('f("a  // b");', 'f("a // c");'),
        ('c = \'"\'; f("//", 1);', 'c = \'"\'; f("//", 2);'),
        ("a + +b", "a ++b"),
    ],
)
def test_the_cheap_evidence_misses_no_change_of_code(tmp_path, first, second):
    (tmp_path / "first").write_text(first)
    (tmp_path / "second").write_text(second)
    assert sources.code(str(tmp_path / "first")) != sources.code(str(tmp_path / "second"))
