"""The one style of every figure: its type, its lines, and a variant's own colour."""

import zlib
from functools import cache
from pathlib import Path
from typing import Any

from matplotlib.colors import is_color_like

from limbench.analysis.query import plan
from limbench.harness.inputs.documents import Node, read_yaml

INK, QUIET, FAINT = "#222222", "#555555", "#dddddd"
TITLE: dict[str, Any] = {"size": 7, "weight": "bold"}
HEADING = "heading"
"""The `gid` of a text that stands above its panel."""
_MARKERS = "os^Dv<>PX*"
_TICKS = {"width": 0.5, "size": 2.5, "pad": 2.5}

# Okabe and Ito's colours, for what is not a variant.
SERIES = ("#0072b2", "#56b4e9", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#f0e442", "#999999")

SETTINGS: dict[Any, Any] = {
    "font.size": 6.5,
    "axes.titlesize": TITLE["size"],
    "axes.titlelocation": "left",
    "axes.titleweight": TITLE["weight"],
    "axes.titlepad": 4,
    "axes.titley": 1,  # if it is not given, each drawing measures every label to find it
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.linewidth": 0.5,
    "grid.color": FAINT,
    "grid.linewidth": 0.4,
    **{f"{axis}tick.major.{key}": size for axis in "xy" for key, size in _TICKS.items()},
    "lines.linewidth": 1,
    "lines.markersize": 3,
    "lines.markeredgewidth": 0.7,
    "legend.frameon": False,
    "legend.fontsize": 6,
    "legend.columnspacing": 1,
    "legend.handlelength": 2.4,
    "legend.handletextpad": 0.6,
    "legend.labelspacing": 0.35,
    "legend.borderpad": 0,
    "legend.borderaxespad": 0.1,
    "hatch.linewidth": 0.5,
    "pdf.fonttype": 42,
    "text.hinting": "no_hinting",  # so that a label is as wide in the PNG as in the PDF
    "text.parse_math": False,  # a dollar sign in a name is a dollar sign
    "axes.formatter.use_mathtext": False,
}


def marker(place: int) -> str:
    return _MARKERS[place % len(_MARKERS)]


def series(place: int) -> str:
    return SERIES[place % len(SERIES)]


def _colour(node: Node) -> str:
    if not is_color_like(node.text()):
        raise node.error(f"'{node.text()}' is not a colour, such as \"#0072b2\"")
    return node.text()


@cache
def _palette(*files: Path) -> tuple[dict[str, str], list[str], str]:
    """A later file adds to the variants of an earlier one, and replaces what both have."""
    keys: dict[str, Node] = {}
    named: dict[str, str] = {}
    for file in files:
        keys |= read_yaml(file).fields(optional=["variants", "spare", "peers"])
        named |= {name: _colour(node) for name, node in keys["variants"].entries().items()}
    if not (spare := list(map(_colour, keys["spare"].items()))):
        raise keys["spare"].error("spare needs at least one colour")
    return named, spare, _colour(keys["peers"])


def colour_of(row: Any) -> str:
    named, spare, peers = _palette(*(file.absolute() for file in plan.palettes()))
    name = row["variant"].partition(":")[0]
    if row.get("origin") == "peer":
        return peers
    return named.get(name) or spare[zlib.crc32(name.encode()) % len(spare)]
