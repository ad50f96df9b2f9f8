"""Picking rows, by a section's selectors and by speed."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

import pandas as pd

from limbench.analysis.query.plan import SELECTORS, Options
from limbench.analysis.runs.stored import Run, newest, records
from limbench.analysis.tables import speeds, units
from limbench.harness.store import KEY, Record
from limbench.harness.store.hardware import has_all_counters

Row = TypeVar("Row", bound=Record)

_FACTS: dict[str, Callable[[Any], object]] = {
    "op": lambda row: row["op"],
    "params": lambda row: row["params"],
    "origin": lambda row: row.get("origin"),
    "arch": lambda row: row.get("arch"),
    "task": lambda row: row.get("task"),
    "way": lambda row: row.get("way"),
    "binding": speeds.binding_of,
    "batch": lambda row: f"{row.get('batch') or row.get('items') or 0:.0f}",
}


def is_of(label: str, wanted: str) -> bool:
    """Whether a stored label is of that variant, with every knob that `wanted` sets."""
    (name, _, knobs), (wanted_name, _, wanted_knobs) = label.partition(":"), wanted.partition(":")
    return name == wanted_name and {*filter(None, wanted_knobs.split(","))} <= {*knobs.split(",")}


def select(rows: Iterable[Row], options: Options) -> list[Row]:
    """Each selector lists the values that it admits."""
    kept = list(rows)
    for name in (name for name in _FACTS if name in options):
        admitted = options[name].texts()
        kept = [row for row in kept if _FACTS[name](row) in admitted]
    if "variant" in options:
        admitted = options["variant"].texts()
        kept = [row for row in kept if any(is_of(row["variant"], name) for name in admitted)]
    return kept


def titled(options: Options, *more_keys: str) -> list[tuple[str, Options]]:
    """The title of each of an exhibit's `rows`, and its selectors over the exhibit's own."""
    rows = (node.fields(["title"], [*SELECTORS, *more_keys]) for node in options["rows"].items())
    return [(row["title"].text(), {**options, **row}) for row in rows]


def best(rows: Iterable[Row], column: str = "ops_per_s") -> Row | None:
    """The row with the least latency, or with the most of any other column."""
    pick = min if column == "latency_s" else max
    known = (row for row in rows if not units.is_absent(row[column]))
    return pick(known, key=lambda row: row[column], default=None)


def fastest(
    frame: pd.DataFrame, by: Sequence[str] = KEY, column: str = "ops_per_s"
) -> pd.DataFrame:
    """The best row of each group, the best first."""
    ordered = frame.dropna(subset=column).sort_values(
        column, ascending=column == "latency_s", kind="stable"
    )
    return ordered.drop_duplicates(list(by))


def own_on_gpu(frame: pd.DataFrame, variants: Sequence[str], ops: Sequence[str]) -> pd.DataFrame:
    """The rows of today's code on a GPU. An empty list admits all."""

    def is_wanted(row: Record) -> bool:
        ours = (row["origin"], row["device"]) == ("own", "gpu")
        named = not variants or any(is_of(row["variant"], name) for name in variants)
        return ours and named and not row["stale"] and (not ops or row["op"] in ops)

    return frame.loc[list(map(is_wanted, records(frame)))]


def unbounded(frame: pd.DataFrame, variants: Sequence[str], ops: Sequence[str]) -> pd.DataFrame:
    """Those of `own_on_gpu` that have no ceiling."""
    return own_on_gpu(frame[frame["ceiling"].isna()], variants, ops)


def unprofiled(runs: Sequence[Run], variants: Sequence[str], ops: Sequence[str]) -> pd.DataFrame:
    """Those of `own_on_gpu`, among the runs' newest rows, that lack the full set of counters."""
    frame, named = own_on_gpu(newest(runs), variants, ops), {run.name: run for run in runs}
    counted = (named[row["run"]].counts_of(row)[1] for row in records(frame))
    return frame.loc[[not has_all_counters(row) for row in counted]]


def order_for(column: str) -> str:
    """The column that decides which row is the best for showing this one."""
    return column if column == "latency_s" else "ops_per_s"
