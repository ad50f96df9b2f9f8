"""Timings of whole tasks: the newest of each, and their table."""

from collections.abc import Iterable
from typing import Any

from limbench.analysis.runs.staleness import Sources
from limbench.analysis.runs.stored import Run, records
from limbench.analysis.tables import speeds, units
from limbench.analysis.tables.text import Table
from limbench.harness.store import TASKS
from limbench.harness.support import statistics


def newest(runs: Iterable[Run], sources: Sources) -> list[dict[str, Any]]:
    """All the ways of a task come from the last run that has it, and so does each ratio."""
    kept: dict[str, list[dict[str, Any]]] = {}
    for run in runs:
        rows = rows_of(run)
        kept |= {row["task"]: [r for r in rows if r["task"] == row["task"]] for row in rows}
    return [{**row, "stale": sources.is_stale(row)} for rows in kept.values() for row in rows]


def rows_of(run: Run) -> list[dict[str, Any]]:
    """With the rate, and with the gain over the task's fastest baseline on as many items."""
    rows = records(run.table(TASKS))
    samples = records(run.samples) if rows else []

    def seconds(row: Any) -> list[float]:
        own = (s for s in samples if _work(s) == _work(row) and s["way"] == row["way"])
        return [sample["seconds"] for sample in own]

    def gain(row: Any) -> statistics.Estimate | None:
        rivals = [r for r in rows if r["baseline"] and _work(r) == _work(row)]
        if row["baseline"] or not rivals:
            return None
        ratio = statistics.ratio(seconds(min(rivals, key=lambda r: r["seconds"])), seconds(row))
        if units.is_absent(row.get("gain_low")):
            return ratio
        # A time that comes from a count of events has no rounds, and brings its own interval.
        return statistics.Estimate(ratio.value, row["gain_low"], row["gain_high"])

    added = {"origin": "own", "run": run.name}
    return [
        run.sourced(row) | added | {"ops_per_s": row["items"] / row["seconds"], "gain": gain(row)}
        for row in rows
    ]


def _work(row: Any) -> tuple[str, int]:
    return row["task"], row["items"]


def table_of(rows: list[dict[str, Any]], facts: Iterable[str] = ()) -> Table:
    """`facts` names further columns of the rows."""
    names = list(facts)

    def line(row: Any) -> dict[str, str]:
        ends = [units.quantity(row[f"seconds_{end}"], "s") for end in ("low", "high")]
        return {
            "task": row["task"],
            "items": str(row["items"]),
            "way": row["way"] + speeds.STALE * bool(row.get("stale")),
            "time": units.quantity(row["seconds"], "s"),
            "95% interval": units.ABSENT if units.ABSENT in ends else " to ".join(ends),
            "rate": units.rate(row["ops_per_s"]),
            "over the baseline": _gain(row),
            **{name.replace("_", " "): _fact(row.get(name)) for name in names},
        }

    return Table.of([line(row) for row in rows])


def _gain(row: Any) -> str:
    if not (gain := row["gain"]):
        return "baseline" if row["baseline"] else units.ABSENT
    interval = f" ({units.digits(gain.low)} to {units.digits(gain.high)})"
    return units.digits(gain.value) + (interval if gain.low != gain.high else "")


def _fact(value: Any) -> str:
    if isinstance(value, float):
        return units.count(value) if value.is_integer() else units.digits(value)
    return units.ABSENT if value is None else str(value)
