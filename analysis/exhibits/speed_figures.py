"""Figures of measured speed: by variant, by the steps of an ablation, and against a size."""

import pandas as pd

from limbench.analysis.plotting import labels, marks, page, rows
from limbench.analysis.plotting.marks import CSV_COLUMNS
from limbench.analysis.plotting.page import Plot
from limbench.analysis.query.dataset import Dataset
from limbench.analysis.query.plan import Look, Options
from limbench.analysis.query.selection import best, fastest, order_for, titled
from limbench.analysis.runs.stored import records
from limbench.analysis.tables import speeds
from limbench.harness.operations import named
from limbench.harness.operations.ecm.params import bounds_of


def bars(data: Dataset, options: Options) -> Plot:
    """A panel for each modulus, and in it a bar for each configuration in its faster binding."""
    frame = fastest(data.frame_of(options, CSV_COLUMNS), ["variant", "op", "params", "modulus"])
    if frame.empty:
        return None, frame
    figure, panels = rows.panels(frame, ["op", "bits", "params"], Look.of(options))
    for axes, group in panels:
        marks.bar_panel(axes, records(group))
    return figure, pd.concat(group for _, group in panels)


def steps(data: Dataset, options: Options) -> Plot:
    """Each of `rows` has a `title` and selectors, and is a bar if it was measured."""
    found = [
        {**row, "name": title}
        for title, wanted in titled(options)
        if (row := best(data.rows(wanted)))
    ]
    frame = labels.arranged(pd.DataFrame(found, columns=[*CSV_COLUMNS, "name"]), Look.of(options))
    if not found:
        return None, frame
    shown = records(frame)
    figure, (axes,) = page.panels([1.25 * page.height_of(list(frame["label"]))])
    marks.rows_axis(axes, labels.marked(shown))
    marks.bar_panel(axes, shown)
    axes.set_title(marks.problem_of(shown[0]))
    return figure, frame


def with_b1(frame: pd.DataFrame) -> pd.DataFrame:
    """ECM's bound is stored only as part of the parameters' name."""
    return frame.assign(b1=[bounds_of(named.resolve(name)).b1 for name in frame["params"]])


def lines(data: Dataset, options: Options) -> Plot:
    """Against width or B1, each variant in its best setting; against batch size, each cell."""
    x = options["x"].text(["bits", "batch", "b1"]) if "x" in options else "bits"
    y = options["y"].text(marks.SPEEDS) if "y" in options else "ops_per_s"
    frame = data.frame_of(options, CSV_COLUMNS)
    frame = frame.assign(seconds=frame["batch"] / frame["ops_per_s"])
    if x == "b1":
        frame = with_b1(frame)
    frame = frame.assign(name=[speeds.family_of(row) for row in records(frame)])
    if x == "batch":
        for _, panel in frame.groupby("op"):
            frame.loc[panel.index, "name"] = labels.names_of(records(panel))
    frame = fastest(frame, ["name", "op", x], order_for(y)).dropna(subset=[x, y])
    frame = labels.arranged(frame.sort_values(["op", "name", x]), Look.of(options))
    if frame.empty:
        return None, frame
    figure, panels = page.panels([1.9] * frame["op"].nunique())
    names = sorted(set(frame["name"]))
    for axes, (op, panel) in zip(panels, frame.groupby("op"), strict=True):
        for name, points in panel.groupby("name", sort=False):
            dashes = ":" if points["origin"].iloc[0] == "peer" else "-"
            marks.line(axes, points, x, y, names.index(name), dashes)
        marks.log_scales(axes, x, y, list(panel[x]))
        one_modulus = panel["params"].nunique() == 1
        axes.set_title(marks.problem_of(records(panel)[0]) if one_modulus else str(op))
    return figure, frame
