"""The time of whole tasks against their size."""

import pandas as pd

from limbench.analysis.plotting import labels, marks, page, style
from limbench.analysis.plotting.page import Plot
from limbench.analysis.query.dataset import Dataset
from limbench.analysis.query.plan import Look, Options
from limbench.analysis.query.selection import select
from limbench.analysis.runs.stored import records
from limbench.analysis.tables import speeds

_COLUMNS = ["task", "way", "variant", "baseline", "items", "stale", "run"]
_SECONDS = ["seconds", "seconds_low", "seconds_high"]


def figure(data: Dataset, options: Options) -> Plot:
    """A panel for each task. A way has the colour of the variant that does its largest batch."""
    frame = pd.DataFrame(select(data.tasks, options), columns=[*_COLUMNS, *_SECONDS])
    if frame.empty:
        return None, frame
    order = list(dict.fromkeys(frame["task"]))
    frame = labels.arranged(
        frame.assign(name=frame["way"]).sort_values(["way", "items"]), Look.of(options)
    )
    tasks = [(task, frame.loc[frame["task"] == task]) for task in order]
    drawing, panels = page.panels([1.9] * len(tasks))
    for axes, (task, panel) in zip(panels, tasks, strict=True):
        for place, (way, points) in enumerate(panel.groupby("way", sort=False)):
            last = records(points)[-1]
            rival = {"variant": way, "origin": "peer" if last["baseline"] else "own"}
            colour = style.colour_of(last if last["variant"] else rival)
            seconds, low, high = points[_SECONDS].to_numpy(float).T
            label = f"{last['label']}{speeds.STALE * bool(points['stale'].any())}"
            items = points["items"].to_numpy(float)
            axes.plot(items, seconds, label=label, color=colour, marker=style.marker(place))
            axes.vlines(items, low, high, color=colour, lw=0.5)
        marks.log_scales(axes, "batch", "seconds", list(panel["items"]))
        axes.set(title=str(task))
    return drawing, frame
