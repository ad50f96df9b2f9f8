"""Sustained load, the IMAD wall, and the headlines."""

import pytest

from helpers import PLAIN_C, SMALL_PRIME, limbench, rows_of
from limbench.analysis.exhibits import standings
from limbench.analysis.exhibits.tables import table_of
from limbench.analysis.models import roofline
from limbench.analysis.query import plan
from limbench.analysis.query.dataset import Dataset
from limbench.analysis.runs import stored
from limbench.analysis.runs.staleness import Sources
from limbench.analysis.tables import sustained, units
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
    assert "Sustained rates" in limbench("bench", "--experiment", "long.yaml").stdout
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


@pytest.fixture
def seal(tmp_path, field, monkeypatch):
    """Stores one heat. A side is a name, a rate and other columns; peers are in capitals."""
    monkeypatch.setattr(Sources, "is_stale", lambda *_: False)
    like = next(
        row
        for row in field.table("measurements.csv").to_dict("records")
        if (row["op"], row["params"], row["origin"], row["device"])
        == ("mul", "rand256", "own", "gpu")
    )
    like |= {"heat": 0, **dict.fromkeys(("latency_s", "end_to_end_ops_per_s", "ops_per_joule"))}

    def rounds(row):
        rates = {"throughput": row["ops_per_s"], "end-to-end": row["end_to_end_ops_per_s"]}
        return [
            {name: row[name] for name in (*store.KEY, "batch")}
            | {"figure": figure, "chain": 1, "round": n, "seconds": row["batch"] / rate * noise}
            for figure, rate in rates.items()
            for n, noise in enumerate([0.99, 0.995, 1, 1, 1, 1.005, 1.01])
            if rate
        ]

    def seal(day, *sides):
        rows = [
            like
            | {"variant": name, "origin": "peer" if name.isupper() else "own"}
            | dict.fromkeys(("ops_per_s", "ci_low", "ci_high"), rate)
            | dict(*more)
            for name, rate, *more in sides
        ]
        files = {
            "measurements.csv": store.csv_text(rows),
            "samples.csv": store.csv_text([sample for row in rows for sample in rounds(row)]),
            "pipes.csv": field.text("pipes.csv"),
        }
        store.seal(tmp_path / "gpu" / day, {**field.manifest, "created": day}, files)
        return Dataset(tmp_path)

    return seal


def exhibit_named(name):
    return next(each for each in plan.exhibits() if each.name == name)


def lines_of(data, tmp_path, keys):
    file = tmp_path / "section.yaml"
    file.write_text(f"title: T\nexhibits:\n  t: {{caption: C, op: mul, params: rand256, {keys}}}\n")
    table = table_of(plan.section(file).exhibits[0], data)
    return [dict(zip(table.header, row, strict=True)) for row in table.rows]


def test_the_opening_figure_sets_ours_against_the_peer_that_it_met(seal, field):
    seal("1", ("sos", 99), ("FAST", 98))
    seal("2", ("sos", 50), ("leaky", 90, {"constant_time": False}), ("SLOW", 10), ("FAST", 40))
    data = seal("3", ("sos", 70))
    drawn, shown = standings.figure(data, exhibit_named("standings").options)
    assert drawn is not None
    assert list(shown["variant"]) == ["sos", "FAST"]
    assert list(shown["ops_per_s"]) == [50, 40]
    assert shown["lead_low"][0] < shown["lead"][0] == pytest.approx(1.25)
    clocks = data.history[0]["sm_clock_mhz"] * 1e6 * field.manifest["multiprocessors"]
    assert shown["wall_ops_per_s"][0] == pytest.approx(field.rates["IMAD.WIDE"] * clocks / 132)


def test_a_headline_has_what_each_side_costs(seal, tmp_path):
    ours = {"ops_per_joule": 1e8, "end_to_end_ops_per_s": 5e6, "table_bytes": 2**18}
    theirs = {"ops_per_joule": 2e8, "constant_time": False, "verified": False}
    data = seal("1", ("sos", 6e10, ours), ("PEER", 3e10, theirs))
    (line,) = lines_of(data, tmp_path, "table: headlines, rows: [{title: product}]")
    assert line.pop("ours / peer").startswith("2.00 (1.9")
    assert line == {
        "work": "product",
        "ours": "60.0 G/s",
        "best peer": "30.0 G/s, PEER*",
        "energy an operation": "10.0 nJ vs 5.00 nJ",
        "from host memory": f"5.00 M/s vs {units.ABSENT}",
        "constant time": "yes vs no",
        "our table": "262 kB",
    }
    sides = lines_of(data, tmp_path, "table: sides, rows: [{title: product}]")
    assert [(each["table"], "unverified" in each["flags"]) for each in sides] == [
        ("262 kB", False),
        (units.ABSENT, True),
    ]


def test_a_weak_peer_does_not_stand_in_for_a_strong_one_of_another_run(seal, tmp_path):
    seal("1", ("STRONG", 80))
    data = seal("2", ("sos", 50), ("WEAK", 10))
    (line,) = lines_of(data, tmp_path, "table: headlines, rows: [{title: product}]")
    assert (line["best peer"], line["ours / peer"]) == ("80.0 /s, STRONG", units.NO_RATIO)


def test_a_headline_names_the_peer_that_it_lacks(seal, tmp_path):
    (line,) = lines_of(seal("1", ("sos", 50)), tmp_path, "table: headlines, rows: [{title: p}]")
    assert "sppark" in line["best peer"]
    assert line["ours / peer"] == units.ABSENT


def test_each_step_is_set_against_the_last_and_the_first(seal, tmp_path):
    data = seal("1", ("PEER", 10), ("method", 12), ("table", 96))
    rows = ", ".join(f"{{title: {name}, variant: {name}}}" for name in ("PEER", "method", "table"))
    lines = lines_of(data, tmp_path, f"table: gains, rows: [{rows}]")
    assert [line["over the step before"][:4] for line in lines] == [units.ABSENT, "1.20", "8.00"]
    assert [line["over the first"][:4] for line in lines] == [units.ABSENT, "1.20", "9.60"]


def test_a_peer_wins_in_any_figure_but_not_by_noise(seal, tmp_path):
    data = seal("1", ("hybrid", 100), ("PEER", 100.1))
    assert list(lines_of(data, tmp_path, "table: peer-wins")[0]) == ["where a peer wins"]
    data = seal(
        "2",
        ("hybrid", 100, {"ops_per_joule": 1e8, "end_to_end_ops_per_s": 10}),
        ("sos", 60, {"ops_per_joule": 2.5e8}),
        ("PEER", 70, {"ops_per_joule": 2e8, "end_to_end_ops_per_s": 9}),
        ("SLOW", 20, {"end_to_end_ops_per_s": 20}),
    )
    host, energy = lines_of(data, tmp_path, "table: peer-wins")
    assert (host["peer"], host["ours / peer"][:5]) == ("20.0 /s, SLOW", "0.500")
    assert [energy[name] for name in ("our fastest", "peer", "our best at it")] == [
        "10.0 nJ, hybrid",
        "5.00 nJ, PEER",
        "4.00 nJ, sos",
    ]
