"""All that the report may draw on, and how a section picks from it."""

import json
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from limbench.analysis import speeds, units
from limbench.analysis.comparison import is_of
from limbench.analysis.plan import Options
from limbench.analysis.stored import Run, load_runs, newest
from limbench.harness.errors import UsageError, one_of
from limbench.harness.pipes import parse_mix
from limbench.harness.recording import NO_GPU
from limbench.harness.store import KEY, Record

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


def matches(row: Any, options: Options) -> bool:
    """Each selector lists the values that it admits."""
    facts = {name: row.get(name) for name in ("op", "params", "origin", "arch")}
    facts["binding"] = speeds.binding_of(row)
    facts["batch"] = f"{row.get('batch') or 0:.0f}"
    wanted = options["variant"].texts() if "variant" in options else [row["variant"]]
    return any(is_of(row["variant"], name) for name in wanted) and all(
        fact in options[name].texts() for name, fact in facts.items() if name in options
    )


def fastest(
    frame: pd.DataFrame, by: Sequence[str] = KEY, column: str = "ops_per_s"
) -> pd.DataFrame:
    """The best row of each group, the best first."""
    ordered = frame.dropna(subset=column).sort_values(
        column, ascending=column == "latency_s", kind="stable"
    )
    return ordered.drop_duplicates(list(by))


class Evidence:
    """The runs of one GPU, by default the one measured last, and fresh instruction counts."""

    def __init__(self, results: Path, gpu: str | None = None, counts: Iterable[Path] = ()) -> None:
        runs = load_runs(results)
        gpus = list(dict.fromkeys(run.manifest["gpu"] for run in reversed(runs)))
        latest = next((name for name in gpus if name != NO_GPU), NO_GPU)
        by_directory = {run.directory.parent.name: run.manifest["gpu"] for run in runs}
        self.gpu: str = by_directory[one_of("GPU", gpu, by_directory)] if gpu else latest
        self.other_gpus = sorted(name for name, full in by_directory.items() if full != self.gpu)
        self.runs = [run for run in runs if run.manifest["gpu"] == self.gpu]
        self.frame = newest(self.runs)
        self._records = self.frame.to_dict("records")
        self._counts: dict[str, list[Record]] = {}
        for path in sorted(counts):
            self._counts.setdefault(path.parent.name, []).extend(_read_counts(path))

    @property
    def device(self) -> str:
        return self.gpu if self.gpu != NO_GPU else "the CPU" if self.runs else "no device yet"

    def rows(self, options: Options) -> pd.DataFrame:
        chosen = [matches(row, options) for row in self._records]
        return self.frame.loc[pd.Series(chosen, index=self.frame.index, dtype=bool)]

    def counts(self, options: Options) -> list[Record]:
        """Fresh counts of the experiment that the options name, or of any."""
        names = options["experiment"].texts() if "experiment" in options else self._counts
        return [r for name in names for r in self._counts.get(name, []) if matches(r, options)]

    def run_of(self, row: Any) -> Run:
        return next(run for run in self.runs if run.name == row["run"])

    @cached_property
    def probed(self) -> Run | None:
        """The newest run that has pipe rates."""
        return next((run for run in reversed(self.runs) if run.rates), None)

    def probe(self, mix: str, column: str = "rate") -> float | None:
        """`rate` in groups a clock, `interval` in cycles of one scheduler, or `latency`."""
        if self.probed is None:
            return None
        if column == "latency":
            return self.probed.latencies.get(mix)
        rate = self.probed.rates.get(mix)
        return 128 / rate / sum(parse_mix(mix).values()) if rate and column == "interval" else rate

    def quantity(self, options: Options) -> Quantity | None:
        """A probe's figure (`mix`), a count (`opcode`), or a `column` of the best measurement."""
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
                total = count_of(record, options["opcode"].text())
                return Quantity(total, units.count(total))
            return None
        column = options["column"].text(_FORMS) if "column" in options else "ops_per_s"
        order = "latency_s" if column == "latency_s" else "ops_per_s"
        for row in (
            fastest(self.rows(options), ["op"], order).dropna(subset=column).to_dict("records")
        ):
            return Quantity(
                row[column], _FORMS[column](row[column]) + speeds.STALE * row["stale"], row
            )
        return None

    def provenance(self) -> str:
        if not self.runs:
            return "There is no stored run yet, so there are no speeds. On a GPU, make stores one."
        shown = set(self.frame["run"])
        shown |= {run.name for run in self.runs if "blocks.csv" in run.manifest["files"]}
        used = [run for run in self.runs if run.name in shown] or self.runs
        days = sorted({run.manifest["created"][:10] for run in used})
        toolkits = sorted({run.manifest["toolkit"] for run in used} - {None})
        text = (
            f"Measured on {self.device}"
            + (f" with nvcc {' and '.join(toolkits)}" if toolkits else "")
            + f", on {' to '.join(dict.fromkeys([days[0], days[-1]]))}, in the stored "
            + f"run{'s' * (len(used) > 1)} {', '.join(run.name for run in used)}."
        )
        if self.other_gpus:
            text += f" Other GPUs with stored runs: {', '.join(self.other_gpus)}."
        return text


def _read_counts(path: Path) -> list[Record]:
    with suppress(ValueError, TypeError, AttributeError):
        records = list(json.loads(path.read_text()))
        if all(record.keys() >= {*KEY, "arch", "opcodes", "total"} for record in records):
            return records
    raise UsageError(f"{path} is not the JSON that `limbench sass` writes")


def count_of(record: Record, name: str) -> float:
    """`total`, `multiplies`, or a mnemonic with whatever modifiers."""
    if name in ("total", "multiplies"):
        return float(record[name])
    return float(
        sum(n for opcode, n in record["opcodes"].items() if f"{opcode}.".startswith(f"{name}."))
    )
