"""Trying one cell: a glance at its speed and, if it may win, bench's whole measurement."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from statistics import median
from typing import Concatenate

from limbench.harness.build.recipes import Recipe
from limbench.harness.catalog.cells import Cell, Verdict
from limbench.harness.catalog.measures import Measures, Metric
from limbench.harness.device.gpu import Gpu
from limbench.harness.measure import bench, timing
from limbench.harness.measure.bench import Outcome
from limbench.harness.staleness import recompile
from limbench.harness.staleness.fingerprints import Fingerprint
from limbench.harness.store import Record
from limbench.harness.support.errors import Status, VariantError
from limbench.harness.tuning.builders import Builders
from limbench.harness.worker.process import Arguments, Reply, Worker
from limbench.harness.worker.session import Session

_CONTENDER = 0.7
"""The share of the leader's speed from which a better launch shape might close the gap."""


class OutOfTime(Exception):
    """The budget has ended. That says nothing against the cell in hand."""


@dataclass(frozen=True)
class Trial:
    outcome: Outcome
    ops_per_s: float = 0.0
    code: Fingerprint | None = None
    """Of a trial that was measured."""

    @property
    def verified(self) -> bool:
        """Whether its speed is a measurement, and not a glance."""
        return bool(self.outcome.timers)

    def as_row(self, backend: str) -> Record:
        speed = {"ops_per_s": self.ops_per_s or None, "verified": self.verified}
        return {**self.outcome.verdict.as_row(backend), **speed}


class _HurriedWorker(Worker):
    def __init__(self, recipe: Recipe, time_limit: float, deadline: float) -> None:
        self._deadline = deadline
        super().__init__(recipe, time_limit)

    def call(
        self,
        method: Callable[Concatenate[Session, Arguments], Reply],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Reply:
        left = self._deadline - time.monotonic()
        if left <= 0:
            raise OutOfTime
        hurried, self.time_limit = left <= self.time_limit, min(left, self.time_limit)
        try:
            return super().call(method, *args, **kwargs)
        except VariantError as error:
            if hurried and error.status is Status.TIMED_OUT:
                raise OutOfTime from None
            raise


@dataclass(frozen=True)
class TrialRunner:
    """Where the trials run. The caller has reserved the device."""

    gpu: Gpu | None
    builders: Builders
    time_limit: float

    def attempt(self, cell: Cell, recipe: Recipe, leader: float, deadline: float) -> Trial:
        """`leader` is the highest verified speed so far."""
        outcome, problem = Outcome(Verdict(cell, Status.OK)), cell.problem
        with outcome.at_stake():
            self.builders.require(recipe)
            with _HurriedWorker(recipe, self.time_limit, deadline) as worker:
                outcome.check(worker)
                wave = bench.wave_of(cell, outcome.kernel, self.gpu)
                if leader and (rate := timing.glance(worker, problem, wave)) < _CONTENDER * leader:
                    return Trial(outcome, rate)
                code = recompile.fingerprint(recipe)
                with self.builders.paused():
                    outcome.timers = timing.timers_for(worker, problem, wave, Measures())
                    bench.take_rounds([outcome])
        for timer in outcome.timers_of(Metric.THROUGHPUT):
            rate = median(timer.operations / each.seconds for each in timer.samples)
            return Trial(outcome, rate, code)
        return Trial(outcome)
