"""The one style of every figure: a paper's column, embedded fonts, and a variant's own colour."""

import textwrap
import zlib
from functools import cache
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from limbench.harness import paths
from limbench.harness.documents import read_yaml

COLUMN_INCHES = 3.4
INK, FAINT = "#222222", "#dddddd"
MARKERS = "os^Dv<>PX*"

# Okabe and Ito's colours, for what is not a variant.
SERIES = ("#0072b2", "#56b4e9", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#f0e442", "#999999")

matplotlib.rcParams.update(
    {
        "font.size": 6.5,
        "axes.titlesize": 7,
        "axes.titlelocation": "left",
        "axes.titleweight": "bold",
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.axisbelow": True,
        "axes.linewidth": 0.5,
        "grid.color": FAINT,
        "grid.linewidth": 0.4,
        "xtick.major.width": 0.5,
        "ytick.major.width": 0.5,
        "lines.linewidth": 1,
        "lines.markersize": 3,
        "legend.frameon": False,
        "legend.fontsize": 6,
        "legend.columnspacing": 1,
        "hatch.linewidth": 0.5,
        "pdf.fonttype": 42,
        "text.parse_math": False,  # a dollar sign in a name is a dollar sign
        "axes.formatter.use_mathtext": False,
    }
)


@cache
def _palette() -> tuple[dict[str, str], tuple[str, ...], str]:
    keys = read_yaml(paths.CONFIGS / "colours.yaml").fields(["variants", "spare", "peers"])
    named = {name: node.text() for name, node in keys["variants"].entries().items()}
    return named, keys["spare"].texts(), keys["peers"].text()


def colour_of(row: Any) -> str:
    named, spare, peers = _palette()
    name = row["variant"].partition(":")[0]
    if row.get("origin") == "peer":
        return peers
    return named.get(name) or spare[zlib.crc32(name.encode()) % len(spare)]


def panels(heights: list[float], extra: float = 0.55) -> tuple[Figure, list[Axes]]:
    """One above the other, each so many inches high, with room for its labels."""
    inches = sum(heights) + extra * len(heights) + 0.25
    figure = Figure((COLUMN_INCHES, inches), layout="constrained")
    grid = figure.add_gridspec(len(heights), height_ratios=heights)
    return figure, [figure.add_subplot(grid[i]) for i in range(len(heights))]


def save(figure: Figure, files: dict[str, Path], note: str) -> None:
    """With the note, which names the GPU, beneath. The same data give the same bytes."""
    figure.supxlabel(textwrap.fill(note, 80), fontsize=5.5, color="#555555")
    # Laid out once, since that takes longer than drawing.
    if engine := figure.get_layout_engine():
        engine.execute(figure)
    figure.set_layout_engine(None)
    for form, metadata in (("pdf", {"CreationDate": None}), ("png", {})):
        with paths.replacing(files[form]) as target:
            figure.savefig(target, format=form, dpi=300, metadata=metadata)
