"""Stored runs as DataFrames, and the newest measurement of each cell."""

import io
import json
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from limbench.analysis import bound
from limbench.harness import catalog, store
from limbench.harness.build import HOST, recipe_for
from limbench.harness.cells import cell_of
from limbench.harness.errors import Status
from limbench.harness.store import KEY, Record

_TEXT = (*KEY, "gpu", "origin", "device", "version", "flags", "detail", "status", "mix", "figure")
BOUND_COLUMNS = (
    *("instructions", "limiting_pipe", "ceiling", "share_of_ceiling", "predicted"),
    *(f"busy_{pipe}" for pipe in (*bound.PIPES, bound.ISSUE, bound.READS)),
)


def key_of(row: Any) -> tuple[str, ...]:
    return tuple(row[column] for column in KEY)


class Run(store.Run):
    def table(self, name: str, columns: Sequence[str] = ()) -> pd.DataFrame:
        """Empty if the run was made without that file."""
        text = self.text(name)
        if text is None:
            return pd.DataFrame(columns=list(columns))
        types = dict.fromkeys(_TEXT, str)
        frame = pd.read_csv(io.StringIO(text), dtype=types, keep_default_na=False, na_values=[""])
        return frame.fillna({column: "" for column in _TEXT if column in frame})

    @property
    def name(self) -> str:
        return f"{self.directory.parent.name}/{self.directory.name}"

    @cached_property
    def cells(self) -> pd.DataFrame:
        return self.table("cells.csv", [*KEY, "status", "detail"])

    @cached_property
    def samples(self) -> pd.DataFrame:
        return self.table("samples.csv", KEY)

    @cached_property
    def counters(self) -> dict[tuple[str, ...], Any]:
        return {key_of(row): row for row in self.table("counters.csv").to_dict("records")}

    @cached_property
    def sass(self) -> dict[tuple[str, ...], Record]:
        return {key_of(record): record for record in json.loads(self.text("sass.json") or "[]")}

    @cached_property
    def configurations(self) -> dict[tuple[str, ...], Record]:
        return {key_of(record): record for record in self.manifest["configurations"]}

    @cached_property
    def rates(self) -> dict[str, float]:
        return self._probes("groups_per_clock_per_sm")

    @cached_property
    def latencies(self) -> dict[str, float]:
        return self._probes("latency_cycles")

    def _probes(self, figure: str) -> dict[str, float]:
        """Only those that were proved to run what they name."""
        rows = self.table("pipes.csv").to_dict("records")
        return {r["mix"]: r["value"] for r in rows if r["verified"] and r["figure"] == figure}

    @cached_property
    def measurements(self) -> pd.DataFrame:
        """With the bound model's columns, where the run has what they need."""
        frame = self.table("measurements.csv")
        frame = frame.reindex(columns=list(dict.fromkeys([*store.MEASUREMENT_COLUMNS, *frame])))
        bounds = [self._bound(row) for row in frame.to_dict("records")]
        columns = pd.DataFrame(bounds, columns=list(BOUND_COLUMNS), index=frame.index)
        return frame.join(columns).assign(run=self.name, created=self.manifest["created"])

    def sourced(self, row: Any) -> dict[Any, Any]:
        """A measurement with the hash of its source, which a peer's own figure lacks."""
        return {**row, "source_hash": self.configurations.get(key_of(row), {}).get("source_hash")}

    def _bound(self, row: Any) -> dict[str, object]:
        sass, counters = self.sass.get(key_of(row)), self.counters.get(key_of(row))
        found: dict[str, object]
        # Code that shuffles within part of a warp may take paths that the static count leaves out.
        refuted = sass and counters and abs(counters["executed"] / sass["total"] - 1) > 0.05
        if sass and sass["static"] and not refuted:
            found = {"instructions": sass["total"]}
            kinds = bound.by_kind(sass["opcodes"])
            limits = bound.bound(kinds, self.rates, sass["register_read_cycles"])
        elif counters:
            found = {"instructions": counters["executed"]}
            # The walked code stands for the executed code in its reads for each instruction.
            reads = sass["register_read_cycles"] / sass["total"] if sass else 0
            kinds = bound.executed_kinds(counters)
            limits = bound.bound(kinds, self.rates, reads * counters["executed"])
        else:
            return {}
        if limits is None or pd.isna(row["sm_clock_mhz"]):
            return found
        clocks_per_s = row["sm_clock_mhz"] * 1e6 * self.manifest["multiprocessors"]
        times = {**limits.busy, bound.READS: limits.reading}
        share = {pipe: busy * row["ops_per_s"] / clocks_per_s for pipe, busy in times.items()}
        return found | {
            "limiting_pipe": limits.limiting_pipe,
            "ceiling": clocks_per_s / limits.floor,
            "share_of_ceiling": share[limits.limiting_pipe],
            "predicted": clocks_per_s / limits.predicted,
            **{f"busy_{pipe}": value for pipe, value in share.items()},
        }


def load_runs(results: Path) -> list[Run]:
    """The oldest first."""
    runs = [Run(directory) for directory in store.directories(results)]
    return sorted(runs, key=lambda run: (run.manifest["created"], run.name))


def newest(runs: Iterable[Run]) -> pd.DataFrame:
    """Each cell's newest measurement at each batch size, on each GPU, and whether it is stale.

    A cell that has since been found wrong has none.
    """
    kept: dict[tuple[str, ...], dict[object, dict[Any, Any]]] = {}
    for run in runs:
        for cell in run.cells.to_dict("records"):
            if Status(cell["status"]).failed:
                kept.pop((run.manifest["gpu"], *key_of(cell)), None)
        for row in map(run.sourced, run.measurements.to_dict("records")):
            source = row["source_hash"]
            batches = kept.setdefault((row["gpu"], *key_of(row)), {})
            # What was measured of other code says nothing of this code, at any batch size.
            for batch in [b for b, older in batches.items() if older["source_hash"] != source]:
                del batches[batch]
            batches[None if pd.isna(row["batch"]) else int(row["batch"])] = row
    rows = [row for batches in kept.values() for row in batches.values()]
    columns = [*store.MEASUREMENT_COLUMNS, *BOUND_COLUMNS, "run", "created", "stale"]
    # A cell's rows all have one source.
    stale = {cell: is_stale(row) for cell, row in {(*key_of(r), r["gpu"]): r for r in rows}.items()}
    marked = [{**row, "stale": stale[(*key_of(row), row["gpu"])]} for row in rows]
    return pd.DataFrame(marked, columns=columns)


def is_stale(row: Any) -> bool:
    """A peer has a version in place of a source, and a variant that is not here cannot be told."""
    if row["origin"] != "own" or row["variant"].partition(":")[0] not in catalog.directories():
        return False
    cell = cell_of(row)
    target = "sm_90" if row["device"] == "gpu" else HOST  # the hash is the same on any GPU
    return cell is None or bool(recipe_for(cell, target).source_hash != row["source_hash"])
