"""Sustained load, the IMAD wall, and the report's opening figure."""

import pytest

from helpers import PLAIN_C, SMALL_PRIME, limbench, rows_of
from limbench.analysis.exhibits import standings, table_kinds
from limbench.analysis.models import roofline
from limbench.analysis.query import plan
from limbench.analysis.query.dataset import Dataset
from limbench.analysis.runs import stored
from limbench.analysis.tables import sustained
from limbench.harness import store
from limbench.harness.build.recipes import HOST, recipe_for
from limbench.harness.catalog.measures import Metric
from limbench.harness.measure import sustain
from limbench.harness.measure.timing import Timer
from limbench.harness.operations import named
from limbench.harness.selection import selecting
from limbench.harness.support.errors import VariantError
from limbench.harness.worker.process import Worker


def test_a_sustained_load_is_stored_and_shown(workdir):
    matrix = f"{{variants: '{PLAIN_C}', ops: mul, params: '{SMALL_PRIME}'}}"
    (workdir / "long.yaml").write_text(f"summary: Long\nsustain: 0.6\nmatrices: [{matrix}]\n")
    assert "last second" in limbench("bench", "--experiment", "long.yaml").stdout
    (run,) = stored.load_runs(workdir / "results")
    stretches = rows_of(run.directory / "sustained.csv")
    seconds = float(stretches[-1]["elapsed_s"])
    assert sum(float(each["seconds"]) for each in stretches) <= seconds
    assert seconds >= 0.6
    (row,) = sustained.newest([run])
    assert row["sustained"] == pytest.approx(sum(int(s["operations"]) for s in stretches) / seconds)


def test_a_result_that_is_wrong_at_the_end_of_the_load_is_caught():
    (cell,) = selecting.matrix([f"{PLAIN_C}:fault=wrong-when-long"], [], [SMALL_PRIME])
    with Worker(recipe_for(cell, HOST)) as worker:
        timer = Timer(worker, cell.problem, Metric.THROUGHPUT, 64)
        timer.lengthen_chain(0.02)
        with pytest.raises(VariantError, match="last launch of the sustained load"):
            sustain.hold(timer, 0.01)


def test_a_gpu_under_load_reports_its_clock_and_power(workdir, device):
    limbench("bench", "sos", "--sustain", 0.5)
    (row,) = sustained.newest(stored.load_runs(workdir / "results"))
    assert row["lowest_clock"] > 0
    assert row["power"] > 0
    assert row["sustained"] == pytest.approx(row["ops_per_s"], rel=0.2)


@pytest.mark.parametrize(
    ("op", "modulus", "products"),
    [
        ("mul", "rand256", 64 + 64 + 4),
        ("sqr", "bn254", 36 + 64 + 4),
        ("mul", "sm2", 64),
        ("sqr", "p256", 36),
        ("mul", "secp256k1", 64 + 9),
        ("mul", "bls12-381", 144 + 144 + 6),
        ("exp", "rand2048", 2045 * (2080 + 4128) + (409 + 30) * (4096 + 4128)),
        ("point-mul", "sm2", None),
    ],
)
def test_the_wall_counts_word_products(op, modulus, products):
    assert roofline.word_products(op, named.resolve(modulus).p) == products


def test_the_opening_figure_sets_ours_against_the_peer_of_the_same_run(tmp_path, field):
    own = next(
        row
        for row in field.table("measurements.csv").to_dict("records")
        if (row["op"], row["params"], row["origin"], row["device"])
        == ("mul", "rand256", "own", "gpu")
    )

    def seal(day, *changes):
        rows = [{**own, **change} for change in changes]
        files = {"measurements.csv": store.csv_text(rows), "pipes.csv": field.text("pipes.csv")}
        store.seal(tmp_path / "gpu" / day, {**field.manifest, "created": day}, files)

    def peer(name, rate):
        return {"variant": name, "origin": "peer", "ops_per_s": rate}

    seal("1", {"ops_per_s": 99}, peer("earlier", 98))
    leaky = {"ops_per_s": 90, "constant_time": False, "batch": 1}
    seal("2", {"ops_per_s": 50}, leaky, peer("slow", 10), peer("fast", 40))
    seal("3", {"ops_per_s": 70})
    exhibit = plan.exhibits()[0]
    drawn, shown = standings.figure(Dataset(tmp_path), exhibit.options)
    assert drawn is not None
    assert list(shown["variant"]) == [own["variant"], "fast"]
    assert list(shown["ops_per_s"]) == [50, 40]
    clocks = own["sm_clock_mhz"] * 1e6 * field.manifest["multiprocessors"]
    assert shown["wall_ops_per_s"][0] == pytest.approx(field.rates["IMAD.WIDE"] * clocks / 132)


def test_the_ranking_hides_neither_a_constant_time_row_nor_a_faster_one():
    def row(run, speed, constant_time):
        return {"run": run, "ops_per_s": speed, "constant_time": constant_time}

    alone, public, secret = row("alone", 120, False), row("met", 110, False), row("met", 100, True)
    level, slower = row("alone", 101, True), row("met", 90, True)
    rows = [alone, public, level, secret, slower]
    assert table_kinds._leaders(rows, {"met"}) == [alone, public, secret]
    assert table_kinds._leaders(rows, set()) == [alone, level]
    assert table_kinds._leaders([], {"met"}) == []
