"""A measurement as the report's script shows it. Every figure is made into text here."""

from collections.abc import Mapping
from typing import Any

from limbench.analysis.models import bound
from limbench.analysis.runs.stored import Run
from limbench.analysis.tables import speeds, units
from limbench.harness import store
from limbench.harness.catalog.manifest import Variant
from limbench.harness.store import Record

CSV_COLUMNS = (
    *store.MEASUREMENT_COLUMNS,
    *("instructions", "limiting_pipe", "ceiling", "share_of_ceiling", "run", "stale"),
)
_SORTED_BY = ("bits", "batch", "ops_per_s", "latency_s", "share_of_ceiling")
_BUSY = (*bound.PIPES, bound.ISSUE, bound.READS)


def entry(row: Any, run: Run, variants: Mapping[str, Variant]) -> dict[str, Any]:
    name = row["variant"].partition(":")[0]
    variant = variants.get(name) if row["origin"] != "peer" else None
    counts, _ = run.counts_of(row)
    busy = {pipe: row[f"busy_{pipe}"] for pipe in _BUSY}
    return {
        **{key: row[key] for key in ("variant", "op", "params", "gpu", "device")},
        **{key: None if units.is_absent(row[key]) else row[key] for key in _SORTED_BY},
        "family": name,
        "binding": speeds.binding_of(row),
        "peer": row["origin"] == "peer",
        "verified": bool(row["verified"]),
        "stale": bool(row["stale"]),
        "summary": variant.summary if variant else "",
        "citation": variant.citation if variant else "",
        "knobs": [
            [knob, value, variant.knobs[knob].summary if variant and knob in variant.knobs else ""]
            for knob, value in speeds.knobs_of(row["variant"]).items()
        ],
        "facts": _facts(row, counts),
        "pipes": {pipe: round(share, 3) for pipe, share in busy.items() if share > 0},
        "mix": counts["opcodes"] if counts else None,
        "static": bool(counts and counts["static"]),
        "notes": counts["notes"] if counts else [],
        "csv": store.csv_lines([[_csv_cell(row[column]) for column in CSV_COLUMNS]]),
    }


def _csv_cell(value: object) -> str:
    """A column of counts is read as floats if it has a gap, and would lose digits as such."""
    return store.csv_cell(int(value) if isinstance(value, float) and value.is_integer() else value)


def _facts(row: Any, counts: Record | None) -> dict[str, str]:
    """What was not measured is left out."""
    kernel = counts or {}
    found = {
        **speeds.cells_of(row),
        "lanes": units.count(row["lanes"]),
        "threads in a block": units.count(row["block_threads"] or None),
        "registers": units.count(kernel.get("registers")),
        "spills": units.whole(kernel.get("spill_bytes") or None, "B"),
        "clock": units.whole(row["sm_clock_mhz"], "MHz"),
        "rounds": units.count(row["rounds"]),
        "GPU": row["gpu"],
        "run": row["run"],
    }
    return {name: text for name, text in found.items() if text not in ("", units.ABSENT)}
