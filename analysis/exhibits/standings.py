"""The opening figure: for each problem ours, the best peer of the same run, and the IMAD wall."""

from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from limbench.analysis.models import roofline
from limbench.analysis.plotting import labels, marks, page, style
from limbench.analysis.plotting.page import Plot
from limbench.analysis.query.dataset import Dataset
from limbench.analysis.query.plan import Look, Options
from limbench.analysis.query.selection import select, titled
from limbench.analysis.runs.stored import key_of, records
from limbench.analysis.tables import speeds, units
from limbench.harness.operations import named

_COLUMNS = [
    *("name", "variant", "op", "params", "binding", "modulus", "origin", "version", "device"),
    *("gpu", "batch", "ops_per_s", "ci_low", "ci_high", "wall_ops_per_s", "constant_time"),
    *("verified", "stale", "run"),
]
_BAR = 0.38
_OURS, _WALL = style.SERIES[0], style.SERIES[5]


def figure(data: Dataset, options: Options) -> Plot:
    """A pair of bars for each of `rows` that was measured, each pair scaled so that ours is 1."""
    standing = set(map(key_of, data.rows({})))
    measured = [row for row in data.history if key_of(row) in standing]
    groups = [
        [{**row, "name": title} for row in group]
        for title, wanted in titled(options, "timing")
        if (group := _contest(data, measured, wanted))
    ]
    frame = pd.DataFrame([row for group in groups for row in group], columns=_COLUMNS)
    frame = labels.arranged(frame, Look.of(options))
    if not groups:
        return None, frame

    groups = [records(group) for _, group in frame.groupby("name", sort=False)]
    titles = [group[0]["label"] for group in groups]
    drawn, (axes,) = page.panels([page.height_of(titles)])
    ends = [_draw(axes, place, group) for place, group in enumerate(groups)]
    marks.rows_axis(axes, titles)
    rates = [units.rate(ours["ops_per_s"]) + speeds.STALE * ours["stale"] for ours, *_ in groups]
    marks.column(axes, "ours", rates, 32, "right")
    marks.column(axes, "lead", list(map(_lead, groups)), 55, "right")
    marks.column(axes, "over", list(map(_peer, groups)), 58, "left")
    axes.set(xlim=(0, 1.03 * max(ends)), xlabel="throughput / ours")
    return drawn, frame


def _contest(data: Dataset, measured: list[Any], wanted: Options) -> list[Any]:
    """Our row, and its rival if there is one.

    Ours is constant-time if any is, unless the row says `timing: variable`. After that a current
    row goes before a stale one, and one with a rival on the GPU before one without.
    """
    any_timing = "timing" in wanted and wanted["timing"].text(["variable"])
    ours = [r for r in select(measured, wanted) if (r["origin"], r["device"]) == ("own", "gpu")]
    peers = [row for row in measured if row["origin"] == "peer"]

    def rivals(row: Any) -> list[Any]:
        same = ("run", "op", "params", "modulus")
        found = (peer for peer in peers if all(peer[name] == row[name] for name in same))
        return sorted(found, key=lambda peer: -peer["ops_per_s"])[:1]

    def rank(row: Any) -> tuple[bool, bool, int]:
        opposition = sum(2 if peer["device"] == "gpu" else 1 for peer in rivals(row))
        return bool(any_timing or row["constant_time"]), not row["stale"], opposition

    if not ours:
        return []
    # Of a cell that was measured again, the newest figure counts, and not the highest.
    newest = {(key_of(row), row["batch"], rank(row)): row for row in ours}
    best = max(newest.values(), key=lambda row: (rank(row), row["ops_per_s"]))
    return [{**row, "wall_ops_per_s": _wall(data, best)} for row in (best, *rivals(best))]


def _wall(data: Dataset, row: Any) -> float | None:
    """At the clock that the row itself was measured at."""
    run = data.run_of(row)
    rate = run.rates.get(roofline.PROBE) or data.probe(roofline.PROBE)
    products = roofline.word_products(row["op"], named.resolve(row["params"]).p)
    if not rate or not products or units.is_absent(row["sm_clock_mhz"]):
        return None
    return float(rate * run.manifest["multiprocessors"] * row["sm_clock_mhz"] * 1e6 / products)


def _lead(group: list[Any]) -> str:
    ours, *peers = (row["ops_per_s"] for row in group)
    return f"{units.digits(ours / peers[0])}\u00d7" if peers else units.ABSENT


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
