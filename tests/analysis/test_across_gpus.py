"""Runs from several GPUs in one report. Each has cells of the committed run `field`."""

from itertools import combinations

import pytest

from limbench.analysis.exhibits import gpu_figures, tables
from limbench.analysis.plotting import page
from limbench.analysis.query import across_gpus, plan
from limbench.analysis.query.dataset import Dataset
from limbench.harness import store
from limbench.harness.device import gpu

SOS, DPF = "sos:reduction=generic", "dpf:lanes=1,split=subnormal"
RATES = {SOS: 2e10, DPF: 3e10, "cios": 1e10}


@pytest.fixture(scope="module")
def exhibits():
    return {exhibit.name: exhibit for exhibit in plan.exhibits()}


@pytest.fixture
def add(tmp_path, field):
    """Stores a run of some variants on a GPU of that name."""

    def seal(name, factor, variants=(SOS, DPF), created="2999", **hashes):
        rows = field.table("measurements.csv")
        rows = rows[rows["variant"].isin(variants)].assign(gpu=name)
        rates = factor * rows["variant"].map(RATES)
        rows = rows.assign(ops_per_s=rates, ci_low=0.99 * rates, ci_high=1.01 * rates)
        cells = [c for c in field.manifest["configurations"] if c["variant"] in variants]
        cells = [cell | hashes for cell in cells]
        manifest = {**field.manifest, "gpu": name, "created": created, "configurations": cells}
        files = {"measurements.csv": store.csv_text(rows.to_dict("records"))}
        store.seal(tmp_path / gpu.slug(name) / "run", manifest, files)

    return seal


@pytest.fixture
def results(tmp_path, add):
    """With the earliest and largest run."""
    add("Big", 1, [SOS, DPF, "cios"], created="2000")
    return tmp_path


def generic_products(results, exhibit):
    groups = across_gpus.groups(Dataset(results), exhibit.options)
    return [row for group in groups for row in group if row["title"] == "mul, 256 bits"]


def test_a_small_run_from_elsewhere_does_not_take_over_the_report(results, add):
    add("Small", 2)
    data = Dataset(results)
    assert data.gpu == "Big"
    assert set(data.frame["gpu"]) == {data.gpu}
    assert "Other GPUs with stored runs: small" in data.provenance()
    assert Dataset(results, here="Never Measured").gpu == data.gpu


def test_the_machines_own_gpu_is_drawn_unless_another_is_named(results, add):
    add("Small", 2)
    assert set(Dataset(results, here="Small").frame["variant"]) == {SOS, DPF}
    assert Dataset(results, "small").gpu == "Small"
    assert Dataset(results, "big", here="Small").gpu == "Big"


def test_the_same_kernel_is_compared_even_where_one_gpu_has_a_faster(results, add, exhibits):
    add("Small", 0.5, [SOS])
    same = generic_products(results, exhibits["across-gpus"])
    assert [row["variant"] for row in same] == [SOS, SOS]
    assert same[1]["ops_per_s"] == pytest.approx(same[0]["ops_per_s"] / 2)
    best = generic_products(results, exhibits["across-gpus-best"])
    assert [row["variant"] for row in best] == [DPF, SOS]
    table = tables.table_of(exhibits["across-gpus-values"], Dataset(results))
    assert "no ratio" in table.notes[-2]
    assert "Not measured alike on two GPUs" in table.notes[-1]


def test_other_source_with_the_same_machine_code_is_the_same_kernel(results, add, exhibits):
    add("Small", 0.5, source_hash="0" * 16)
    assert len(generic_products(results, exhibits["across-gpus"])) == 2


def test_other_machine_code_is_not_the_same_kernel(results, add, exhibits):
    add("Small", 0.5, source_hash="0" * 16, sass_hash="0" * 16)
    assert len(generic_products(results, exhibits["across-gpus"])) == 1
    table = tables.table_of(exhibits["across-gpus-values"], Dataset(results))
    assert "nothing to compare" in table.notes[-1]
    assert generic_products(results, exhibits["across-gpus-best"])[1]["stale"]


@pytest.mark.parametrize("count", [1, 2, 5])
def test_each_gpu_has_its_bar_and_no_two_labels_meet(count, results, add, exhibits):
    for number in range(1, count):
        add(f"NVIDIA GeForce Model {number} 80GB HBM3", 0.3 * number)
    exhibit = exhibits["across-gpus"]
    figure, shown = gpu_figures.figure(Dataset(results), exhibit.options)
    page.save(figure, exhibit.files(results), "note", plan.Look())
    (axes,), (legend,) = figure.axes, figure.legends
    assert list(shown.groupby("name").size()) == [count] * shown["name"].nunique() != []
    assert sorted(bar.get_width() for bar in axes.patches) == pytest.approx(
        sorted(shown["ops_per_s"] / shown.groupby("name")["ops_per_s"].transform("max"))
    )
    assert len({bar.get_facecolor() for bar in axes.patches}) == len(legend.texts) == count
    texts = [*axes.texts, *axes.get_yticklabels(), *legend.texts, axes.xaxis.label, *figure.texts]
    boxes = [text.get_window_extent() for text in texts]
    assert all(figure.bbox.contains(*corner) for box in boxes for corner in box.corners())
    assert not any(first.overlaps(second) for first, second in combinations(boxes, 2))
