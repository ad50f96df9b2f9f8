"""Speed against the shape of a launch or the width, with a line for each setting of a variant."""

import pandas as pd

from limbench.analysis import style
from limbench.analysis.evidence import Evidence, fastest
from limbench.analysis.plan import Options
from limbench.analysis.speed_figures import AXES, SHOWN, Drawn, draw_line, plain_ticks

_KNOB = "per-block"
_X_AXES = {
    "bits": AXES["bits"],
    "batch": AXES["batch"],
    _KNOB: "multiplications in a block",
    "blocks": "blocks",
}
_DASHES = ("-", "--", "-.", ":")


def settings(evidence: Evidence, options: Options) -> Drawn:
    """Each of `rows` has a `title` and selectors, and is a line."""
    x = options["x"].text(_X_AXES)
    y = options["y"].text(["ops_per_s", "latency_s", "seconds"])
    lines = {}
    for node in options["rows"].items():
        row = node.fields(["title"], ["variant", "params"])
        lines[row["title"].text()] = points_of(evidence.rows({**options, **row})[SHOWN], x, y)
    lines = {title: points for title, points in lines.items() if not points.empty}
    if not lines:
        return None, pd.DataFrame(columns=SHOWN)
    frame = pd.concat([points.assign(series=title) for title, points in lines.items()])
    figure, (axes,) = style.panels([1.9], extra=0.45 + 0.05 * len(lines))
    for place, (title, points) in enumerate(lines.items()):
        draw_line(axes, points, x, y, title, style.MARKERS[place % len(style.MARKERS)])
        # Settings of one variant share its colour.
        axes.containers[-1][0].set_linestyle(_DASHES[place % len(_DASHES)])
    axes.set(xscale="log", yscale="log", xlabel=_X_AXES[x], ylabel=AXES[y])
    plain_ticks(axes, sorted(set(frame[x]))[:: 2 if x == "blocks" else 1])
    figure.legend(loc="outside upper center", ncols=2)
    return figure, frame


def _per_block(label: str) -> float:
    knobs = dict(setting.partition("=")[::2] for setting in label.partition(":")[2].split(","))
    return float(knobs.get(_KNOB, "nan"))


def points_of(frame: pd.DataFrame, x: str, y: str) -> pd.DataFrame:
    """The best measurement at each x. Against a launch's shape, only full blocks count."""
    frame = frame.assign(**{_KNOB: frame["variant"].map(_per_block).astype(float)})
    frame = frame.assign(
        blocks=frame["batch"] / frame[_KNOB], seconds=frame["batch"] / frame["ops_per_s"]
    )
    if x in (_KNOB, "blocks"):
        frame = frame.loc[frame["blocks"] % 1 == 0]
    if x == _KNOB and not frame.empty:
        # One number of blocks for the whole line: of those that the most settings have, the least
        # for a time and the greatest for a rate.
        measured = frame.groupby("blocks")[_KNOB].nunique()
        common = measured.index[measured == measured.max()]
        frame = frame.loc[frame["blocks"] == (common.max() if y == "ops_per_s" else common.min())]
    return fastest(frame, [x], "latency_s" if y == "latency_s" else "ops_per_s").sort_values(x)
