"""Figures of measured speed. Each returns the figure and the rows that it shows."""

from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, NullFormatter

from limbench.analysis import speeds, style, units
from limbench.analysis.evidence import Evidence, fastest
from limbench.analysis.plan import Options
from limbench.harness import params

Drawn = tuple[Figure | None, pd.DataFrame]
"""There is no figure without rows."""

SHOWN = [
    *(
        "variant",
        "op",
        "params",
        "bits",
        "binding",
        "modulus",
        "origin",
        "version",
        "gpu",
        "device",
        "batch",
    ),
    *("ops_per_s", "ci_low", "ci_high", "latency_s", "ceiling", "verified", "stale", "run"),
]
AXES = {
    "bits": "bits of the modulus",
    "batch": "items in the batch",
    "b1": "the bound B1",
    "ops_per_s": "operations per second",
    "latency_s": "seconds for one operation alone",
    "seconds": "seconds for the batch",
}


def bars(evidence: Evidence, options: Options) -> Drawn:
    """A panel for each modulus, and in it a bar for each configuration in its faster binding."""
    frame = fastest(evidence.rows(options), ["variant", "op", "params", "modulus"])[SHOWN]
    groups = [group for _, group in frame.groupby(["op", "bits", "params"])]
    if not groups:
        return None, frame
    figure, panels = style.panels([0.125 * (len(group) + 0.5) for group in groups])
    for axes, group in zip(panels, groups, strict=True):
        rows = group.to_dict("records")
        divisor, prefix = units.scale_for(rows[0]["ops_per_s"])
        for place, row in enumerate(rows):
            draw_bar(axes, place, row, divisor)
        axes.set_yticks(range(len(rows)), speeds.labels_of(rows))
        axes.set_ylim(len(rows) - 0.4, -0.6)
        axes.margins(x=0.2)
        axes.tick_params(axis="y", length=0)
        axes.set_title(f"{rows[0]['op']}, {units.short(rows[0]['params'])}")
        axes.set_xlabel(f"{prefix} operations per second".strip())
    return figure, frame


def draw_bar(axes: Axes, place: int, row: Any, divisor: float) -> None:
    value = row["ops_per_s"] / divisor
    hatch = None if row["verified"] else "/////"
    axes.barh(place, value, 0.72, color=style.colour_of(row), hatch=hatch, edgecolor="white", lw=0)
    end = value
    if not units.is_absent(row["ci_low"]) and not units.is_absent(row["ci_high"]):
        end = max(value, row["ci_high"] / divisor)
        spread = [[max(0, value - row["ci_low"] / divisor)], [end - value]]
        axes.errorbar(value, place, xerr=spread, color=style.INK, lw=0.5, capsize=1.2, capthick=0.5)
    axes.annotate(
        units.digits(value), (end, place), (3, -0.4), textcoords="offset points", va="center"
    )


def lines(evidence: Evidence, options: Options) -> Drawn:
    """Against width or B1, each variant in its best setting; against batch size, each cell."""
    x = options["x"].text(["bits", "batch", "b1"]) if "x" in options else "bits"
    y = options["y"].text(["ops_per_s", "latency_s", "seconds"]) if "y" in options else "ops_per_s"
    frame = evidence.rows(options)[SHOWN]
    frame = frame.assign(seconds=frame["batch"] / frame["ops_per_s"])
    if x == "b1":
        frame = frame.assign(b1=[params.resolve(name).b1 for name in frame["params"]])
    rows = frame.to_dict("records")
    names = [speeds.family_of(row) for row in rows]
    if x == "batch":
        names = [
            f"{label}, {row['params']}"
            for label, row in zip(speeds.labels_of(rows), rows, strict=True)
        ]
    frame = fastest(
        frame.assign(series=names),
        ["series", "op", x],
        "latency_s" if y == "latency_s" else "ops_per_s",
    )
    frame = frame.sort_values(["op", "series", x])
    if frame.empty:
        return None, frame
    figure, panels = style.panels([1.9] * frame["op"].nunique(), extra=0.65)
    series = sorted(set(frame["series"]))
    for axes, (op, panel) in zip(panels, frame.groupby("op"), strict=True):
        for name, points in panel.groupby("series"):
            draw_line(
                axes,
                points,
                x,
                y,
                str(name),
                style.MARKERS[series.index(name) % len(style.MARKERS)],
            )
        axes.set(xscale="log", yscale="log", xlabel=AXES[x], ylabel=AXES[y], title=str(op))
        plain_ticks(axes, sorted(set(panel[x])))
    axes_labels = {
        label: handle
        for a in panels
        for handle, label in zip(*a.get_legend_handles_labels(), strict=True)
    }
    figure.legend(
        axes_labels.values(),
        axes_labels,
        loc="outside upper center",
        ncols={"bits": 4, "b1": 2}.get(x, 1),
    )
    return figure, frame


def draw_line(axes: Axes, points: pd.DataFrame, x: str, y: str, name: str, marker: str) -> None:
    first = points.to_dict("records")[0]
    rate, low, high = (points[c].astype(float) for c in ("ops_per_s", "ci_low", "ci_high"))
    below, above = (
        (1 - low / rate).fillna(0).clip(lower=0),
        (high / rate - 1).fillna(0).clip(lower=0),
    )
    spread = {"ops_per_s": [below, above], "seconds": [above, below]}.get(y)
    axes.errorbar(
        points[x],
        points[y],
        yerr=spread and [share * points[y] for share in spread],
        label=name + speeds.STALE * bool(points["stale"].any()),
        color=style.colour_of(first),
        marker=marker,
        linestyle=":" if first["origin"] == "peer" else "-",
        elinewidth=0.5,
    )


def plain_ticks(axes: Axes, places: list[float]) -> None:
    """At measured places that lie far enough apart, and without exponents."""
    digit = (places[-1] / places[0]) ** (1 / 44)  # about the width of one, as a ratio of places
    ticks = places[:1]
    for place in places:
        if place > ticks[-1] * digit ** (len(f"{place:.0f}{ticks[-1]:.0f}") / 2 + 0.7):
            ticks.append(place)
    axes.set_xticks(ticks, [f"{tick:.0f}" for tick in ticks])
    axes.set_xticks([], minor=True)

    def text(value: float, _position: object) -> str:
        divisor, prefix = units.scale_for(value)
        return f"{value / divisor:g} {prefix}".strip()

    low, high = axes.get_ylim()
    axes.yaxis.set_major_formatter(FuncFormatter(text))
    axes.yaxis.set_minor_formatter(FuncFormatter(text) if high < 8 * low else NullFormatter())
    axes.grid(True)
