"""A figure's names, and what an exhibit may set: title, labels, order, width and height."""

import re
import shutil
import subprocess

import pandas as pd
import pytest
from pictures import Picture

from helpers import ROOT, rows_of
from limbench.analysis.exhibits import figures
from limbench.analysis.plotting import labels, page
from limbench.analysis.query import plan
from limbench.analysis.query.dataset import Dataset
from limbench.harness.support.errors import UsageError

pytestmark = pytest.mark.skipif(not shutil.which("pdftotext"), reason="pdftotext is not installed")

BARS = "figure: bars, op: mul, params: rand256"


@pytest.fixture(scope="module")
def data(tmp_path_factory, field):
    results = tmp_path_factory.mktemp("figures")
    for run in (field.directory, *field.directory.parent.glob("*Z-widths")):
        shutil.copytree(run, results / run.parent.name / run.name)
    return Dataset(results)


@pytest.fixture
def draw(data, tmp_path):
    def drawn(keys):
        (tmp_path / "section.yaml").write_text(
            f"title: T\nexhibits:\n  mine: {{caption: C, {keys}}}"
        )
        (exhibit,) = plan.section(tmp_path / "section.yaml").exhibits
        figures.write(exhibit, data, tmp_path)
        return exhibit.files(tmp_path)

    return drawn


def text_of(files):
    return subprocess.check_output(["pdftotext", "-layout", files["pdf"], "-"], text=True)


@pytest.mark.parametrize(
    "names",
    [
        {"sos:reduction=generic": "sos", "cios": "cios"},
        {"sos:reduction=generic": "sos generic", "sos:reduction=sm2": "sos sm2"},
        {
            "dpf:lanes=1,split=offset": "dpf offset",
            "dpf:lanes=1,split=subnormal": "dpf 1-lane subnormal",
            "dpf:lanes=2,split=subnormal": "dpf 2 lanes",
        },
        {
            "jacobian:field=sos,window=4": "jacobian sos window-4",
            "jacobian:field=sos,window=5": "jacobian sos window-5",
            "jacobian:field=dpf,field.lanes=1,window=4": "jacobian dpf",
        },
        {
            "j:field=sos,a=x,b=x": "j sos",
            "j:field=sos,a=x,b=y": "j sos #2",
            "j:field=sos,a=y,b=x": "j sos #3",
            "j:field=sos,a=y,b=y": "j sos #4",
            "j:field=dpf": "j dpf",
        },
    ],
)
def test_a_name_has_only_what_tells_it_from_its_neighbours(names):
    same = {"params": "sm2", "binding": "run", "modulus": "shared", "origin": "own"}
    rows = [{**same, "variant": variant} for variant in [*names] * 2]
    assert labels.names_of(rows) == [*names.values()] * 2


def test_the_manuals_example(data, tmp_path):
    example = re.search(
        r"```yaml\n(title: My paper.*?)```", (ROOT / "docs/exhibits.md").read_text(), re.DOTALL
    )
    (tmp_path / "section.yaml").write_text(example[1])
    (exhibit,) = plan.section(tmp_path / "section.yaml").exhibits
    figures.write(exhibit, data, tmp_path)
    files = exhibit.files(tmp_path)
    order = "Montgomery products, 256 bits.*Interleaved.*Separated.*Floating point"
    assert re.search(order, text_of(files), re.DOTALL)
    assert Picture.of(files["pdf"]).inches == (3.3, 1.5)
    row = rows_of(files["csv"])[1]
    assert (row["variant"], row["name"], row["label"]) == (
        "sos:reduction=generic",
        "sos",
        "Separated",
    )


@pytest.mark.parametrize(
    ("kind", "width"),
    [
        ("figure: bars, op: [mul, sqr], params: rand256, variant: [cios, sos]", 2.5),
        ("figure: lines, op: mul, variant: [cios, sos]", 7),
        ("figure: trade-off, op: mul, params: rand256, variant: [cios, sos]", 2.5),
    ],
)
def test_a_users_text_stays_text_at_any_size(kind, width, draw):
    title, first, second = r"$\frac{a$ & 5% \n", r"_$x^2$", r"\$ <b> \alpha"
    names = f"labels: {{sos: '{first}', cios: '{second}'}}, order: [sos, rns]"
    files = draw(f"{kind}, title: '{title}', {names}, width: {width}, height: 4")
    assert re.search(".*".join(map(re.escape, (first, second))), text_of(files), re.DOTALL)
    assert title in text_of(files)
    picture = Picture.of(files["pdf"])
    assert (picture.inches, picture.faults()) == ((width, 4), [])


def test_a_crowded_figure_keeps_each_variant_and_more_height_brings_back_the_rest(draw, data):
    measured = {
        row["variant"] for row in data.rows({}) if (row["op"], row["params"]) == ("mul", "rand1024")
    }
    bars = "figure: bars, op: mul, params: rand1024"
    files = draw(f"{bars}, height: 1.8")
    shown = [row["variant"].partition(":")[0] for row in rows_of(files["csv"])]
    assert sorted(shown) == sorted({variant.partition(":")[0] for variant in measured})
    assert "its fastest setting" in " ".join(text_of(files).split())
    assert Picture.of(files["pdf"]).faults() == []
    assert {row["variant"] for row in rows_of(draw(f"{bars}, height: 5")["csv"])} == measured


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        (f"{BARS}, width: 8cm", "width is a number of inches from 2.5 to 12, with no unit"),
        (f"{BARS}, height: 0", "height is a number of inches from 1 to 12"),
        (f"{BARS}, height: 1", r"height: this figure needs at least \d\.\d inches"),
        (f"{BARS}, title: [a, b]", "title needs one value"),
        (f"{BARS}, title: {'x' * 81}", "a title has at most 80 characters"),
        (f"{BARS}, labels: [Ours, Theirs]", "write labels as {name: label"),
        (f"{BARS}, labels: {{soss: Ours}}", "labels: unknown name 'soss'. Did you mean sos"),
        (f"{BARS}, order: [coos]", "order: unknown name 'coos'. Did you mean cios"),
        (f"{BARS}, labels: {{sos: cios}}", "labels: 'sos' and 'cios' would both be called 'cios'"),
        (
            f"{BARS}, labels: {{sos: \u4e58}}",
            "labels: the figures' font, DejaVu Sans, has no \u4e58",
        ),
        ("table: best, width: 3", "width is for figures, and mine is a table"),
    ],
)
def test_a_mistake_names_its_line(keys, message, draw):
    with pytest.raises(UsageError, match=f"line 3: {message}"):
        draw(keys)


def test_words_that_overlap_or_are_cut_off_are_noticed(tmp_path):
    figure, _ = page.panels([])
    for x, y, word in ((0.1, 0.5, "first"), (0.12, 0.53, "second"), (0.96, 0.5, "outside")):
        figure.text(x, y, word)
    figure.savefig(tmp_path / "bad.pdf")
    cut, overlapping = Picture.of(tmp_path / "bad.pdf").faults()
    assert "outside".startswith(cut)
    assert set(overlapping) == {"first", "second"}


def test_a_cell_whose_fastest_batch_has_no_latency_keeps_its_point(draw, data, monkeypatch):
    frame_of = data.frame_of

    def with_a_faster_batch(*arguments):
        frame = frame_of(*arguments)
        faster = frame.assign(ops_per_s=2 * frame["ops_per_s"], latency_s=float("nan"))
        return pd.concat([frame, faster], ignore_index=True)

    monkeypatch.setattr(data, "frame_of", with_a_faster_batch)
    files = draw("figure: trade-off, op: mul, params: rand256, variant: [cios, sos]")
    assert {row["name"] for row in rows_of(files["csv"])} == {"cios", "sos"}
