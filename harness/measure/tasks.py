"""Timings of whole tasks, as a user meets them: copies, parsing and start-up included."""

import random
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import TypeVar

from limbench.harness import store
from limbench.harness.catalog.cells import Cell, Verdict
from limbench.harness.device.gpu import Gpu
from limbench.harness.measure import recording
from limbench.harness.measure.bench import Outcome
from limbench.harness.store import KEY, TASKS, Record
from limbench.harness.support import statistics
from limbench.harness.support.errors import Status

_Key = TypeVar("_Key")
_Result = TypeVar("_Result")


@dataclass(frozen=True)
class Setting:
    """What a suite of tasks is given."""

    gpu: Gpu | None
    """None for the host back end."""
    quick: bool = False
    """Tiny sizes and few rounds, to show that it works."""
    program: Path | None = None
    """A program that the suite needs and does not build."""

    @property
    def backend(self) -> str:
        return "cuda" if self.gpu else "host"


@dataclass(frozen=True)
class Timing:
    """One way of doing a task. Its results were verified: a suite raises on a wrong one."""

    task: str
    way: str
    items: int
    """What one round does. Only ways with the same task and items are compared."""
    seconds: Sequence[float]
    """Of each round."""
    baseline: bool = False
    """Whether the task's other ways are set against this one."""
    cell: Cell | None = None
    """Whose machine code did most of the work. The timing goes stale with it."""
    facts: Mapping[str, int | float | str] = field(default_factory=dict)
    """Further columns."""

    def as_row(self) -> Record:
        middle = statistics.median(self.seconds)
        interval = {"seconds_low": middle.low, "seconds_high": middle.high}
        return {
            **self._names(),
            "baseline": self.baseline,
            "rounds": len(self.seconds),
            "seconds": middle.value,
            **(interval if len(self.seconds) > 1 else dict.fromkeys(interval)),
            **self.facts,
        }

    def sample_rows(self) -> list[Record]:
        named = {**self._names(), "figure": "task", "batch": self.items}
        return [{**named, "round": i, "seconds": each} for i, each in enumerate(self.seconds)]

    def _names(self) -> Record:
        key = self.cell.key if self.cell else dict.fromkeys(KEY)
        return {"task": self.task, "way": self.way, "items": self.items, **key}


def timed(work: Callable[[], _Result], verify: Callable[[_Result], object]) -> Callable[[], float]:
    """A round for `in_rounds`, by the wall clock. `verify` raises on a wrong result."""

    def once() -> float:
        start = time.perf_counter()
        result = work()
        seconds = time.perf_counter() - start
        verify(result)
        return seconds

    return once


def in_rounds(ways: Mapping[_Key, Callable[[], float]], rounds: int) -> dict[_Key, list[float]]:
    """The seconds that each way returns. They take turns in shuffled order, after a warm-up."""
    seconds: dict[_Key, list[float]] = {key: [] for key in ways}
    order = random.Random(0)
    for _ in range(1 + rounds):
        for key in order.sample(list(ways), len(ways)):
            seconds[key].append(ways[key]())
    return {key: each[1:] for key, each in seconds.items()}


def seal(
    results: Path, name: str, timings: Sequence[Timing], gpu: Gpu | None, started: datetime
) -> Path:
    cells = dict.fromkeys(each.cell for each in timings if each.cell)
    verdicts = [Verdict(cell, Status.OK) for cell in cells]
    outcomes = [Outcome(verdict) for verdict in verdicts]
    samples = [row for each in timings for row in each.sample_rows()]
    files = recording.files(outcomes, gpu, more_samples=samples)
    del files["cells.csv"]  # it is for the verdicts of the whole check
    files[TASKS] = store.csv_text(each.as_row() for each in timings)
    code = recording.identify(verdicts, gpu)
    return recording.seal(results, name, outcomes, code, gpu, started, files)
