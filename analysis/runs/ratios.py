"""The one way from two measured speeds to their ratio.

Clocks, temperature and neighbours change between runs, and within a long one. So two rows have a
ratio only if they took turns in the shuffled rounds of one heat, which also give its interval.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from limbench.analysis.runs.absent import is_absent
from limbench.analysis.runs.stored import Run, key_of
from limbench.harness.support import statistics
from limbench.harness.support.statistics import Estimate

APART = "not measured together"
UNMEASURED = "a side was not measured"
NOT_IN_ROUNDS = "this figure is not measured in rounds"
TIMES = ("latency_s", "seconds")
"""The columns in which less is better."""

_FIGURES = {
    "ops_per_s": "throughput",
    "latency_s": "latency",
    "end_to_end_ops_per_s": "end-to-end",
    "seconds": "task",
}


@dataclass(frozen=True)
class Ratio:
    """A column of the first row, over that of the second."""

    first: Any
    second: Any
    estimate: Estimate

    @property
    def differs(self) -> bool:
        return not self.estimate.includes(1)


@dataclass(frozen=True)
class Refusal:
    """Why there is no ratio. A side that was measured may still be shown."""

    first: Any
    second: Any
    reason: str


def between(
    run: Run, first: Any, second: Any, column: str = "ops_per_s", second_column: str = ""
) -> Ratio | Refusal:
    """Of two measurements, blocks or tasks of that run. By default both have the same column."""
    columns = column, second_column or column
    if not _FIGURES.keys() >= {*columns}:
        return Refusal(first, second, NOT_IN_ROUNDS)
    if is_absent(first.get(columns[0])) or is_absent(second.get(columns[1])):
        return Refusal(first, second, UNMEASURED)
    if reason := _objection(first, second):
        return Refusal(first, second, reason)
    if counted := _of_counts(first, second, column):
        return Ratio(first, second, counted)
    sides = rounds_of(run, first, columns[0]), rounds_of(run, second, columns[1])
    if min(map(len, sides)) < 2:
        return Refusal(first, second, "a side has only one round")
    return Ratio(first, second, statistics.ratio(*sides))


def heats(run: Run, rows: Iterable[Any]) -> Iterator[tuple[list[Any], list[list[Estimate]]]]:
    """Those of the run's rows that took turns, by heat and the fastest first.

    With them comes the ratio of each throughput to each later one, as `between` gives it.
    """
    found: dict[Hashable, list[Any]] = {}
    for row in sorted(rows, key=lambda row: -row["ops_per_s"]):
        if not is_absent(row["heat"]) and len(rounds_of(run, row)) >= 2:
            found.setdefault(row["heat"], []).append(row)
    for members in found.values():
        yield members, statistics.ratios([rounds_of(run, row) for row in members])


def _objection(first: Any, second: Any) -> str | None:
    if is_absent(first["heat"]) or is_absent(second["heat"]):
        return "a side took no turns in shuffled rounds"
    if first["run"] != second["run"]:
        return "the two come from different runs"
    if first["heat"] != second["heat"]:
        return "the two come from different heats of one run"
    return None


def _of_counts(first: Any, second: Any, column: str) -> Estimate | None:
    """A task whose time comes from a count of events brings the interval of its gain."""
    for way, baseline in ((first, second), (second, first)):
        if baseline.get("baseline") and not is_absent(way.get("gain_low")):
            gain = Estimate(baseline["seconds"] / way["seconds"], way["gain_low"], way["gain_high"])
            return gain if (way is first) != (column in TIMES) else gain.inverse()
    return None


def rounds_of(run: Run, row: Any, column: str = "ops_per_s") -> list[float]:
    """The column's value in each round."""
    key = key_of(row)
    if "task" in row:
        found = run.rounds.get((*key, "task", row["items"]), [])
        own = [s for s in found if (s["task"], s["way"]) == (row["task"], row["way"])]
        rates = [s["batch"] / s["seconds"] for s in own]
    elif "block" in row:
        found = run.rounds.get((*key, "block", row["block"]), [])
        own = [s for s in found if (s["threads"], s["piece"]) == (row["threads"], row["piece"])]
        rates = [s["batch"] / s["seconds"] for s in own]
    else:
        batch = row["batch"] if column == "ops_per_s" else None
        own = run.rounds.get((*key, _FIGURES[column], batch), [])
        rates = [s["batch"] * s["chain"] / s["seconds"] for s in own]
        return [1 / rate for rate in rates] if column in TIMES else rates
    return [s["seconds"] for s in own] if column in TIMES else rates


def best(rows: Iterable[Any], column: str = "ops_per_s") -> Any:
    """The row with the least time, or with the most of any other column. None if none has it."""
    pick = min if column in TIMES else max
    known = (row for row in rows if not is_absent(row.get(column)))
    return pick(known, key=lambda row: row[column], default=None)


def pairs(
    firsts: Iterable[Any],
    seconds: Iterable[Any],
    columns: tuple[str, str],
    alike: Callable[[Any], Hashable] = lambda _: None,
) -> list[tuple[Any, Any]]:
    """Each side's best in each heat that has both: current ones first, and then the newest.

    The two agree in `alike`. Where a heat has several such pairs, the best second comes first.
    """
    sides: list[dict[Hashable, list[Any]]] = [{}, {}]
    for side, rows, column in zip(sides, (firsts, seconds), columns, strict=True):
        for row in rows:
            if not is_absent(row["heat"]) and not is_absent(row.get(column)):
                side.setdefault((row["run"], row["heat"], alike(row)), []).append(row)

    def rank(pair: tuple[Any, Any]) -> tuple[bool, str, str, float]:
        first, second = pair
        merit = second[columns[1]] * (-1 if columns[1] in TIMES else 1)
        return not (first["stale"] or second["stale"]), first["created"], first["run"], merit

    ours, theirs = sides
    met = [(rows, theirs[at]) for at, rows in ours.items() if at in theirs]
    found = [(best(a, columns[0]), best(b, columns[1])) for a, b in met]
    return sorted(found, key=rank, reverse=True)


def strongest(contests: Sequence[Ratio]) -> Ratio | None:
    """The fastest first, of those that met the fastest second. Current rows go before stale ones.

    Of two cells that met in several heats, only the first in the list counts: see `pairs`.
    """
    current = [c for c in contests if not (c.first["stale"] or c.second["stale"])] or contests
    latest = {
        (key_of(c.first), c.first["batch"], key_of(c.second)): c for c in reversed(current)
    }.values()
    if not latest:
        return None
    rival = key_of(best(each.second for each in latest))
    met = (each for each in latest if key_of(each.second) == rival)
    return max(met, key=lambda each: each.first["ops_per_s"])
