"""All that the report may draw on, and how a section picks from it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from limbench.analysis.query.plan import Options
from limbench.analysis.query.selection import best, order_for, select
from limbench.analysis.runs.staleness import Sources
from limbench.analysis.runs.stored import NEWEST_COLUMNS, Run, load_runs, newest_rows
from limbench.analysis.tables import blocks, speeds, sustained, tasks, units
from limbench.harness.store import NO_GPU, Record
from limbench.harness.store.hardware import parse_mix
from limbench.harness.support.errors import one_of

_FORMS: dict[str, Callable[[float], str]] = {
    "ops_per_s": units.rate,
    "latency_s": lambda value: units.quantity(value, "s"),
    "share_of_ceiling": units.percent,
    "ceiling": units.rate,
}


@dataclass(frozen=True)
class Quantity:
    value: float
    text: str
    row: Any = None
    """The measurement that it came from, if any."""


def _default_gpu(runs: Sequence[Run], here: str | None) -> str:
    """This machine's if it has runs. Else the one with the most cells, the later of equals.

    So who has just measured sees their own figures, and a small run from elsewhere hides nothing.
    """
    cells: dict[str, set[tuple[str, ...]]] = {}
    for run in (run for run in reversed(runs) if run.manifest["gpu"] != NO_GPU):
        cells.setdefault(run.manifest["gpu"], set()).update(run.configurations)
    if here in cells:
        return here
    return max(cells, key=lambda gpu: len(cells[gpu]), default=NO_GPU)


class Dataset:
    """The runs of one GPU with what is stale in them, and fresh instruction counts by experiment.

    `gpu` is a directory of `results`. `here` is the name of this machine's GPU, if it has one.
    """

    def __init__(
        self,
        results: Path,
        gpu: str | None = None,
        counts: Mapping[str, list[Record]] | None = None,
        here: str | None = None,
    ) -> None:
        self.all_runs = load_runs(results)
        names = {run.directory.parent.name: run.manifest["gpu"] for run in self.all_runs}
        self.gpu: str = (
            names[one_of("GPU", gpu, names)] if gpu else _default_gpu(self.all_runs, here)
        )
        self.other_gpus = sorted(name for name, full in names.items() if full != self.gpu)
        self.runs = [run for run in self.all_runs if run.manifest["gpu"] == self.gpu]
        self.counted = dict(counts or {})
        # All that is slow to work out is worked out now, so that a saved copy holds it.
        sources = Sources()
        self._rows = newest_rows(self.runs, sources)
        self.history = [
            {**row, "stale": sources.is_stale(row)} for run in self.runs for row in run.measured
        ]
        """Every measurement, and not just the newest. The oldest is first."""
        on_gpus = (run for run in self.all_runs if run.manifest["gpu"] != NO_GPU)
        self.everywhere = newest_rows(on_gpus, sources)
        """The newest measurements on every GPU."""
        self.blocks = blocks.newest(self.runs, sources)
        self.tasks = tasks.newest(self.runs, sources)
        self.sustained = sustained.newest(self.runs, sources)

    @property
    def device(self) -> str:
        return self.gpu if self.gpu != NO_GPU else "the CPU" if self.runs else "no device yet"

    def rows(self, options: Options) -> list[dict[str, Any]]:
        """The newest measurements that the options select."""
        return select(self._rows, options)

    def frame_of(self, options: Options, columns: Sequence[str] = NEWEST_COLUMNS) -> pd.DataFrame:
        return pd.DataFrame(self.rows(options), columns=list(columns))

    @property
    def frame(self) -> pd.DataFrame:
        return self.frame_of({})

    def counts(self, options: Options) -> list[Record]:
        """Fresh counts of the experiment that the options name, or of any."""
        names = options["experiment"].texts() if "experiment" in options else self.counted
        return select((record for name in names for record in self.counted.get(name, [])), options)

    def run_of(self, row: Any) -> Run:
        return next(run for run in self.all_runs if run.name == row["run"])

    @cached_property
    def probed(self) -> Run | None:
        """The newest run that has pipe rates."""
        return next((run for run in reversed(self.runs) if run.rates), None)

    def probe(self, mix: str, column: str = "rate") -> float | None:
        """`rate` in groups a clock, `interval` in cycles of one scheduler, `latency` or `clock`."""
        if self.probed is None:
            return None
        if column == "latency":
            return self.probed.latencies.get(mix)
        if column == "clock":
            return self.probed.clocks.get(mix)
        rate = self.probed.rates.get(mix)
        return 128 / rate / sum(parse_mix(mix).values()) if rate and column == "interval" else rate

    def quantity(self, options: Options) -> Quantity | None:
        """A probe's figure (`mix`), a count (`opcode`), or a `column` of a task or a cell."""
        if "mix" in options:
            column = (
                options["column"].text(["rate", "interval", "latency"])
                if "column" in options
                else "rate"
            )
            value = self.probe(options["mix"].text(), column)
            return None if value is None else Quantity(value, units.digits(value))
        if "opcode" in options:
            for record in self.counts(options):
                total = _count_of(record, options["opcode"].text())
                return Quantity(total, units.count(total))
            return None
        if "task" in options:
            return self._of_task(options)
        column = options["column"].text(_FORMS) if "column" in options else "ops_per_s"
        row = best(self.rows(options), order_for(column))
        if row is None or units.is_absent(row[column]):
            return None
        return Quantity(row[column], _FORMS[column](row[column]) + speeds.STALE * row["stale"], row)

    def _of_task(self, options: Options) -> Quantity | None:
        """The rate of the fastest timing, or its `seconds`, or a fact that is a number."""
        column = options["column"].text() if "column" in options else "ops_per_s"
        row = best(select(self.tasks, options))
        if row is None or units.is_absent(row.get(column)):
            return None
        form = _FORMS.get("latency_s" if column == "seconds" else column, units.count)
        return Quantity(row[column], form(row[column]) + speeds.STALE * row["stale"])

    def provenance(self, *, naming_runs: bool = True) -> str:
        if not self.runs:
            return (
                "There is no stored run yet, and so no speed. On a GPU, `limbench run` makes one."
            )
        shown = {row["run"] for row in [*self._rows, *self.tasks]}
        shown |= {run.name for run in self.runs if blocks.FILE_NAME in run.manifest["files"]}
        used = [run for run in self.runs if run.name in shown] or self.runs
        days = sorted({run.manifest["created"][:10] for run in used})
        toolkits = sorted({run.manifest["toolkit"] for run in used} - {None})
        named = f"the stored run{'s' * (len(used) > 1)} {', '.join(run.name for run in used)}"
        text = (
            f"Measured on {self.device}"
            + (f" with nvcc {' and '.join(toolkits)}" if toolkits else "")
            + f", on {' to '.join(dict.fromkeys([days[0], days[-1]]))}"
            + (f", in {named}." if naming_runs else ".")
        )
        if self.other_gpus:
            text += f" Other GPUs with stored runs: {', '.join(self.other_gpus)} (see --gpu)."
        return text


def _count_of(record: Record, name: str) -> float:
    """`total`, `multiplies`, or a mnemonic with whatever modifiers."""
    if name in ("total", "multiplies"):
        return float(record[name])
    return float(
        sum(n for opcode, n in record["opcodes"].items() if f"{opcode}.".startswith(f"{name}."))
    )
