"""An ablation: the speed at each of its steps."""

import pandas as pd

from limbench.analysis import speeds, style, units
from limbench.analysis.evidence import Evidence, fastest
from limbench.analysis.plan import SELECTORS, Options
from limbench.analysis.speed_figures import SHOWN, Drawn, draw_bar


def steps(evidence: Evidence, options: Options) -> Drawn:
    """Each of `rows` has a `title` and selectors, and is a bar if it was measured."""
    rows = []
    for node in options["rows"].items():
        step = node.fields(["title"], SELECTORS)
        best = fastest(evidence.rows({**options, **step}), ["op"])[SHOWN].to_dict("records")
        rows += [{**row, "step": step["title"].text()} for row in best[:1]]
    if not rows:
        return None, pd.DataFrame(columns=SHOWN)
    figure, (axes,) = style.panels([0.16 * (len(rows) + 0.5)])
    divisor, prefix = units.scale_for(max(row["ops_per_s"] for row in rows))
    for place, row in enumerate(rows):
        draw_bar(axes, place, row, divisor)
    titles = [row["step"] + speeds.STALE * bool(row["stale"]) for row in rows]
    axes.set_yticks(range(len(rows)), titles)
    axes.set_ylim(len(rows) - 0.4, -0.6)
    axes.margins(x=0.2)
    axes.tick_params(axis="y", length=0)
    axes.set_title(f"{rows[0]['op']}, {units.short(rows[0]['params'])}")
    axes.set_xlabel(f"{prefix} operations per second".strip())
    return figure, pd.DataFrame(rows)
