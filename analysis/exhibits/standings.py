"""The opening figure: for each problem ours, the best peer, and the IMAD wall."""

from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from limbench.analysis.models import roofline
from limbench.analysis.plotting import labels, marks, page, style
from limbench.analysis.plotting.page import Plot
from limbench.analysis.query import contests
from limbench.analysis.query.dataset import Dataset
from limbench.analysis.query.plan import Look, Options
from limbench.analysis.runs.ratios import Ratio
from limbench.analysis.runs.stored import records
from limbench.analysis.tables import speeds, units
from limbench.harness.operations import named

_COLUMNS = [
    *("name", "variant", "op", "params", "binding", "modulus", "origin", "version", "device"),
    *("gpu", "batch", "ops_per_s", "ci_low", "ci_high", "wall_ops_per_s", "constant_time"),
    *("verified", "stale", "run", "lead", "lead_low", "lead_high"),
]
_BAR = 0.38
_OURS, _WALL = style.SERIES[0], style.SERIES[5]


def figure(data: Dataset, options: Options) -> Plot:
    """A pair of bars for each of `rows` that was measured, each pair scaled so that ours is 1."""
    found = contests.headlines(data, options)
    shown = [
        {**row, "name": title, "wall_ops_per_s": _wall(data, contest.ours), **_lead(contest)}
        for title, contest in found
        for row in contest.sides
    ]
    frame = labels.arranged(pd.DataFrame(shown, columns=_COLUMNS), Look.of(options))
    if not found:
        return None, frame

    groups = [records(group) for _, group in frame.groupby("name", sort=False)]
    titles = [group[0]["label"] for group in groups]
    drawn, (axes,) = page.panels([page.height_of(titles)])
    ends = [_draw(axes, place, group) for place, group in enumerate(groups)]
    marks.rows_axis(axes, titles)
    rates = [units.rate(ours["ops_per_s"]) + speeds.STALE * ours["stale"] for ours, *_ in groups]
    marks.column(axes, "ours", rates, 32, "right")
    marks.column(axes, "lead", [_lead_text(ours) for ours, *_ in groups], 55, "right")
    marks.column(axes, "over", list(map(_peer, groups)), 58, "left")
    axes.set(xlim=(0, 1.03 * max(ends)), xlabel="throughput / ours")
    return drawn, frame


def _wall(data: Dataset, row: Any) -> float | None:
    """At the clock that the row itself was measured at."""
    run = data.run_of(row)
    rate = run.rates.get(roofline.PROBE) or data.probe(roofline.PROBE)
    products = roofline.word_products(row["op"], named.resolve(row["params"]).p)
    if not rate or not products or units.is_absent(row["sm_clock_mhz"]):
        return None
    return float(rate * run.manifest["multiprocessors"] * row["sm_clock_mhz"] * 1e6 / products)


def _lead(contest: contests.Contest) -> dict[str, float]:
    if not isinstance(contest.outcome, Ratio):
        return {}
    lead = contest.outcome.estimate
    return {"lead": lead.value, "lead_low": lead.low, "lead_high": lead.high}


def _lead_text(row: Any) -> str:
    if units.is_absent(row["lead"]):
        return units.ABSENT
    is_level = row["lead_low"] <= 1 <= row["lead_high"]
    return "none" if is_level else f"{units.digits(row['lead'])}\u00d7"


def _peer(group: list[Any]) -> str:
    return "".join(
        units.clipped(row["variant"].partition(":")[0], 10) + " (CPU)" * (row["device"] == "cpu")
        for row in group[1:]
    )


def _draw(axes: Axes, place: int, group: list[Any]) -> float:
    """Returns how far it reaches."""
    unit, limit = group[0]["ops_per_s"], group[0]["wall_ops_per_s"]
    ends = []
    for row, y in zip(group, (place - _BAR / 2, place + _BAR / 2), strict=False):
        own = row["origin"] == "own"
        colour, key = (_OURS, "ours") if own else (style.colour_of(row), "best peer")
        ends += marks.bars(axes, [row], [y], [unit], _BAR, color=colour, label=key)
    if not units.is_absent(limit):
        ends.append(limit / unit)
        span = [place - 1.12 * _BAR, place + 1.12 * _BAR]
        axes.plot([limit / unit] * 2, span, c=_WALL, solid_capstyle="butt", label="IMAD wall")
    return max(ends)
