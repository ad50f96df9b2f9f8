"""The same problems on every GPU, as bars."""

import pandas as pd

from limbench.analysis.plotting import labels, marks, page, style
from limbench.analysis.plotting.page import Plot
from limbench.analysis.query import across_gpus
from limbench.analysis.query.dataset import Dataset
from limbench.analysis.query.plan import Look, Options
from limbench.analysis.runs.stored import records
from limbench.analysis.tables import speeds, units

_COLUMNS = ["name", *marks.CSV_COLUMNS, "source_hash"]


def figure(data: Dataset, options: Options) -> Plot:
    """A bar for each GPU, with its throughput. Each problem has a scale of its own."""
    rows = [{**r, "name": r["title"]} for group in across_gpus.groups(data, options) for r in group]
    frame = labels.arranged(pd.DataFrame(rows, columns=_COLUMNS), Look.of(options))
    if not rows:
        return None, frame
    found = [records(group) for _, group in frame.groupby("name", sort=False)]
    gpus = sorted(set(frame["gpu"]))
    drawn, (axes,) = page.panels([len(found) * (0.1 * len(gpus) + 0.07) + 0.05])
    height = 1 / (len(gpus) + 0.7)
    fastest, ends = frame.groupby("name")["ops_per_s"].max(), []
    for order, gpu in enumerate(gpus):
        # A GPU has the same place in every group, which stays empty if it lacks that problem.
        own = {
            place + (order - (len(gpus) - 1) / 2) * height: row
            for place, group in enumerate(found)
            for row in group
            if row["gpu"] == gpu
        }
        scale = [fastest[row["name"]] for row in own.values()]
        colour, name = style.series(order), gpu.removeprefix("NVIDIA ")
        own_ends = marks.bars(
            axes, [*own.values()], [*own], scale, height, color=colour, label=name
        )
        ends += own_ends
        for (place, row), end in zip(own.items(), own_ends, strict=True):
            variant = units.clipped(speeds.family_of(row), 12) + speeds.STALE * row["stale"]
            marks.label(axes, f"{units.rate(row['ops_per_s'])} {variant}", end, place, size=5)
    marks.rows_axis(axes, [group[0]["label"] for group in found])
    axes.set(xlim=(0, 1.02 * max(ends)), xticks=[0])
    axes.set_xlabel("throughput, scaled for each problem")
    return drawn, frame
