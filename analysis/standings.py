"""The opening figure: for each problem ours, the best peer of the same run, and the IMAD wall."""

from collections.abc import Iterator
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from limbench.analysis import speeds, style, units, wall
from limbench.analysis.evidence import Evidence, matches
from limbench.analysis.plan import SELECTORS, Options
from limbench.analysis.speed_figures import Drawn
from limbench.analysis.stored import is_stale, key_of
from limbench.harness import params

_COLUMNS = [
    *("title", "variant", "op", "params", "binding", "modulus", "origin", "version", "device"),
    *("gpu", "batch", "ops_per_s", "ci_low", "ci_high", "wall_ops_per_s", "constant_time"),
    *("verified", "stale", "run"),
]
_BAR = 0.36


def figure(evidence: Evidence, options: Options) -> Drawn:
    """A pair of bars for each of `rows` that was measured, each pair scaled so that ours is 1."""
    standing = {key_of(row) for row in evidence.frame.to_dict("records")}
    measured = [
        run.sourced(row)
        for run in evidence.runs
        for row in run.measurements.to_dict("records")
        if key_of(row) in standing
    ]
    wanted = [node.fields(["title"], [*SELECTORS, "timing"]) for node in options["rows"].items()]
    groups = [group for each in wanted if (group := _contest(evidence, measured, each))]
    frame = pd.DataFrame([row for group in groups for row in group], columns=_COLUMNS)
    if not groups:
        return None, frame

    drawn, (axes,) = style.panels([0.25 * len(groups) + 0.1], extra=0.6)
    reach = max(1.0, *(value / group[0]["ops_per_s"] for group in groups for value in _all(group)))
    for place, group in enumerate(groups):
        _draw(axes, place, group)
    axes.set_yticks(range(len(groups)), [group[0]["title"] for group in groups])
    axes.set(ylim=(len(groups) - 0.45, -0.55), xlim=(0, max(2.25, 0.55 + reach)))
    axes.set_xlabel("throughput, as a multiple of ours")
    axes.tick_params(axis="y", length=0)
    margin = axes.secondary_yaxis("right")
    margin.set_yticks(range(len(groups)), list(map(_lead, groups)))
    margin.tick_params(length=0)
    margin.spines["right"].set_visible(False)
    axes.set_title("ours / peer", loc="right", x=1.13, size=6, weight="normal", pad=1)
    keys = [
        Patch(color=style.SERIES[0], label="ours"),
        Patch(color=style.colour_of({"variant": "", "origin": "peer"}), label="best peer"),
        Line2D([], [], color=style.SERIES[5], marker="|", ms=6, mew=1.2, ls="", label="IMAD wall"),
    ]
    drawn.legend(handles=keys, loc="outside upper center", ncols=3)
    return drawn, frame


def _contest(evidence: Evidence, measured: list[Any], wanted: Options) -> list[Any]:
    """Our row, and its rival if there is one.

    Ours is constant-time if any is, unless the row says `timing: variable`. After that a current
    row goes before a stale one, and one with a rival on the GPU before one without.
    """
    any_timing = "timing" in wanted and wanted["timing"].text(["variable"])
    ours = [
        {**row, "stale": is_stale(row)}
        for row in measured
        if (row["origin"], row["device"]) == ("own", "gpu") and matches(row, wanted)
    ]
    peers = [{**row, "stale": False} for row in measured if row["origin"] == "peer"]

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
    shared = {"title": wanted["title"].text(), "wall_ops_per_s": _wall(evidence, best)}
    return [{**row, **shared} for row in (best, *rivals(best))]


def _wall(evidence: Evidence, row: Any) -> float | None:
    """At the clock that the row itself was measured at."""
    run = evidence.run_of(row)
    rate = run.rates.get(wall.PROBE) or evidence.probe(wall.PROBE)
    products = wall.word_products(row["op"], params.resolve(row["params"]).p)
    if not rate or not products or units.is_absent(row["sm_clock_mhz"]):
        return None
    return float(rate * run.manifest["multiprocessors"] * row["sm_clock_mhz"] * 1e6 / products)


def _lead(group: list[Any]) -> str:
    ours, *peers = (row["ops_per_s"] for row in group)
    return units.digits(ours / peers[0] if peers else None)


def _all(group: list[Any]) -> Iterator[float]:
    yield from (row["ops_per_s"] for row in group)
    yield group[0]["wall_ops_per_s"] or 0


def _draw(axes: Axes, place: int, group: list[Any]) -> None:
    unit, limit = group[0]["ops_per_s"], group[0]["wall_ops_per_s"]
    for row, y in zip(group, (place - _BAR / 2, place + _BAR / 2), strict=False):
        own, length = row["origin"] == "own", row["ops_per_s"] / unit
        colour = style.SERIES[0] if own else style.colour_of(row)
        hatch = None if row["verified"] else "/////"
        axes.barh(y, length, _BAR, color=colour, hatch=hatch, edgecolor="white", lw=0)
        if not units.is_absent(row["ci_low"]) and not units.is_absent(row["ci_high"]):
            axes.plot([row["ci_low"] / unit, row["ci_high"] / unit], [y, y], c=style.INK, lw=0.5)
        name = row["variant"].partition(":")[0] + " (CPU)" * (row["device"] == "cpu")
        text = f"{units.rate(row['ops_per_s'])} {name}{speeds.STALE * row['stale']}"
        if own:
            _label(axes, text, 0, y, color="white")
        else:
            # Beyond the wall, if that would cross the words.
            start = limit / unit if limit and 0 < limit / unit - length < 0.5 else length
            _label(axes, text, start, y)
    if limit:
        ends = [place - 1.15 * _BAR, place + 1.15 * _BAR]
        axes.plot([limit / unit] * 2, ends, color=style.SERIES[5], lw=1.2, solid_capstyle="butt")
        text = f"wall {units.rate(limit)}"
        _label(axes, text, max(1, limit / unit), place - _BAR / 2, style.SERIES[5])


def _label(axes: Axes, text: str, x: float, y: float, color: str = style.INK) -> None:
    """However long a name is, it does not squeeze the bars."""
    label = axes.annotate(text, (x, y), (2.5, -0.3), textcoords="offset points", va="center")
    label.set(size=5, color=color, in_layout=False)
