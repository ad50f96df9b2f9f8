"""The application's speed against the size of its blocks."""

from typing import Any

import pandas as pd

from limbench.analysis.plotting import labels, marks, page, style
from limbench.analysis.plotting.page import Plot
from limbench.analysis.query.dataset import Dataset
from limbench.analysis.query.plan import Look, Options
from limbench.analysis.query.selection import select
from limbench.analysis.runs.stored import records
from limbench.analysis.tables import speeds

_AXES = {"ops_per_s": "transactions per second", "latency_s": "time for the block"}
_WHOLE = ", whole"


def figure(data: Dataset, options: Options) -> Plot:
    """A panel for each scheme and curve. A dashed line is a block that goes to the GPU whole."""
    y = options["y"].text(_AXES) if "y" in options else "ops_per_s"
    frame = pd.DataFrame(select(data.blocks, options))
    if frame.empty:
        return None, frame
    frame = frame.drop(columns=["source_hash", "code", "gain"]).sort_values(
        ["op", "params", "variant", "block"]
    )
    frame = frame.assign(name=[speeds.family_of(row) + _way(row) for row in records(frame)])
    frame = labels.arranged(frame, Look.of(options))
    groups = [panel for _, panel in frame.groupby(["op", "params"])]
    drawing, panels = page.panels([1.9] * len(groups))
    for axes, panel in zip(panels, groups, strict=True):
        lines = panel.groupby(["variant", "binding", "threads"], sort=False)
        for place, (_, points) in enumerate(lines):
            first = records(points)[0]
            colour = style.colour_of(first)
            axes.plot(
                points["block"].to_numpy(),
                points[y].to_numpy(),
                label=labels.marked([first])[0],
                color=colour,
                marker=style.marker(place),
                linestyle="--" if _way(first) == _WHOLE else "-",
            )
            ends = points[["latency_low_s", "latency_high_s"]].to_numpy(float).T
            ends = ends if y == "latency_s" else points["block"].to_numpy() / ends
            axes.vlines(points["block"], *ends, color=colour, lw=0.5)
        marks.log_scales(axes, "transactions in the block", y, list(panel["block"]))
        axes.set(ylabel=_AXES[y], title=marks.problem_of(first))
    return drawing, frame


def _way(row: Any) -> str:
    return "" if row["device"] == "cpu" else _WHOLE if row["threads"] == 1 else ", in pieces"
