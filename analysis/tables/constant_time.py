"""What Nsight Compute counted for very different secrets, and whether that was the same."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Any

from limbench.analysis.runs.staleness import Sources
from limbench.analysis.runs.stored import Run, key_of, records, standing
from limbench.analysis.tables import speeds, units
from limbench.analysis.tables.text import Table
from limbench.harness.store.hardware import CONSTANT_TIME

_SHOWN = ("warp_instructions", "global_sectors", "local_sectors", "shared_requests")


def newest(runs: Iterable[Run], sources: Sources) -> list[dict[str, Any]]:
    """Each cell's last test. The runs are oldest first."""
    return list({key_of(row): row for row in standing(runs, sources, _rows_of)}.values())


def _rows_of(run: Run) -> list[dict[str, Any]]:
    """One for each cell, with its batches of secrets."""
    cells = (list(rows) for _, rows in groupby(records(run.table(CONSTANT_TIME)), key_of))
    return [run.sourced(rows[0]) | {"origin": "own", "batches": rows} for rows in cells]


def table_of(rows: Sequence[dict[str, Any]]) -> Table:
    lines = [
        {
            "variant": speeds.label_of(row),
            "op": row["op"],
            "params": units.short(row["params"]),
            "binding": speeds.binding_of(row),
            **{name.replace("_", " "): _range(row["batches"], name) for name in _SHOWN},
            "claimed": "yes" if row["constant_time"] else "no",
            "all counts": row["verdict"],
        }
        for row in rows
    ]
    return Table.of(lines)


def _range(batches: Sequence[dict[str, Any]], name: str) -> str:
    counts = [batch[name] for batch in batches]
    return " to ".join(dict.fromkeys(f"{end:,}" for end in (min(counts), max(counts))))
