"""The same problems on every GPU that has stored runs."""

from collections.abc import Iterator
from typing import Any

from limbench.analysis.query.dataset import Dataset
from limbench.analysis.query.plan import Options
from limbench.analysis.query.selection import best, select, titled
from limbench.analysis.runs.stored import key_of

Group = list[dict[str, Any]]
"""One problem, with a row for each GPU."""

_COMPARISONS = {
    "same": "The GPUs of a problem ran the same configuration and source.",
    "best": "Each GPU has the fastest configuration that was measured on it.",
}


def groups(data: Dataset, options: Options) -> list[Group]:
    """For each of `rows`. Once any problem has two GPUs, those with one are left out."""
    pick = _same if _comparison(options) == "same" else _best
    ours = [r for r in data.everywhere if (r["origin"], r["device"]) == ("own", "gpu")]
    found = [
        [{**row, "title": title} for row in group]
        for title, wanted in titled(options)
        if (group := pick(select(ours, wanted)))
    ]
    return [group for group in found if len(group) > 1] or found


def _comparison(options: Options) -> str:
    return options["compare"].text(_COMPARISONS) if "compare" in options else "same"


def _each_gpu(rows: Group) -> Group:
    gpus = sorted({row["gpu"] for row in rows})
    return [row for gpu in gpus if (row := best(r for r in rows if r["gpu"] == gpu))]


def _same(rows: Group) -> Group:
    """The cell and code that the most GPUs have: constant-time, then current, then fastest."""
    alike: dict[tuple[object, ...], Group] = {}
    for row in rows:
        # Current rows have today's code, whatever source their runs compiled it from.
        alike.setdefault((*key_of(row), row["stale"] and row["source_hash"]), []).append(row)

    def rank(group: Group) -> tuple[int, bool, bool, float]:
        fastest = max(row["ops_per_s"] for row in group)
        return len(group), group[0]["constant_time"], not group[0]["stale"], fastest

    return max(map(_each_gpu, alike.values()), key=rank, default=[])


def _best(rows: Group) -> Group:
    """A constant-time row is never set against one that is not."""
    return _each_gpu([row for row in rows if row["constant_time"]] or rows)


def notes(data: Dataset, options: Options) -> Iterator[str]:
    found = groups(data, options)
    if any(len(group) > 1 for group in found):
        yield _COMPARISONS[_comparison(options)]
        yield "They come from different runs, and so have no ratio."
        shown = {group[0]["title"] for group in found}
        if absent := [title for title, _ in titled(options) if title not in shown]:
            yield f"Not measured alike on two GPUs: {'; '.join(absent)}."
    elif len({row["gpu"] for row in data.everywhere}) > 1:
        yield "No problem was measured alike on two GPUs, so there is nothing to compare."
    else:
        yield "No other GPU has stored runs, so there is nothing to compare yet."
