"""Latency against throughput: what each setting gives up of one to gain the other."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from limbench.analysis import speeds, style, units
from limbench.analysis.evidence import Evidence, fastest
from limbench.analysis.plan import Options
from limbench.analysis.speed_figures import AXES, SHOWN, Drawn


def figure(evidence: Evidence, options: Options) -> Drawn:
    """A panel for each problem, and in it a point for each cell on the GPU, at its best batch."""
    frame = fastest(evidence.rows(options))[SHOWN].dropna(subset="latency_s")
    frame = frame.loc[frame["device"] == "gpu"]
    if frame.empty:
        return None, frame
    frame = frame.assign(series=[speeds.family_of(row) for row in frame.to_dict("records")])
    problems = [unbeaten(group) for _, group in frame.groupby(["op", "bits", "params"])]
    names = sorted(set(frame["series"]))
    drawn, panels = style.panels([1.5] * len(problems), extra=0.6)
    for axes, points in zip(panels, problems, strict=True):
        _panel(axes, points, names)
    handles = {
        label: handle
        for axes in panels
        for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)
    }
    drawn.legend(handles.values(), handles, loc="outside upper center", ncols=4)
    return drawn, pd.concat(problems)


def unbeaten(points: pd.DataFrame) -> pd.DataFrame:
    """By rising latency, with a column that says which have more throughput than all before."""
    points = points.sort_values(["latency_s", "ops_per_s"], ascending=[True, False])
    record = points["ops_per_s"].cummax().shift(fill_value=0)
    return points.assign(unbeaten=points["ops_per_s"] > record)


def _panel(axes: Axes, points: pd.DataFrame, names: list[str]) -> None:
    front = points.loc[points["unbeaten"]]
    axes.step(front["latency_s"], front["ops_per_s"], where="post", color=style.INK, lw=0.5)
    for name, own in points.groupby("series"):
        rate = own["ops_per_s"]
        spread = [rate - own["ci_low"].astype(float), own["ci_high"].astype(float) - rate]
        axes.errorbar(
            own["latency_s"],
            rate,
            yerr=[each.fillna(0).clip(lower=0) for each in spread],
            label=f"{name}{speeds.STALE * bool(own['stale'].any())}",
            color=style.colour_of(own.to_dict("records")[0]),
            marker=style.MARKERS[names.index(str(name)) % len(style.MARKERS)],
            linestyle="none",
            elinewidth=0.5,
        )
    first = points.to_dict("records")[0]
    axes.set(xscale="log", yscale="log", xlabel=AXES["latency_s"], ylabel=AXES["ops_per_s"])
    axes.set_title(f"{first['op']}, {units.short(first['params'])}")
    for axis in (axes.xaxis, axes.yaxis):
        low, high = axis.get_view_interval()
        steps = (1,) if high > 300 * low else (1, 2, 5) if high > 5 * low else range(1, 10)
        axis.set_major_locator(LogLocator(subs=steps))
        axis.set_major_formatter(FuncFormatter(_tick))
        axis.set_minor_formatter(NullFormatter())
    axes.grid(True)


def _tick(value: float, _position: object) -> str:
    divisor, prefix = units.scale_for(value)
    return f"{value / divisor:g} {prefix}".strip()
