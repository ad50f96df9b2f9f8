"""A whole factorisation: curves at rising bounds on what is still composite, until nothing is."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from math import ceil, exp, gcd

import numpy as np

from limbench.harness.operations.ecm.params import DEFAULT_B1
from limbench.harness.support.progress import say
from limbench.harness.tools.factor import indices
from limbench.harness.tools.factor.costs import Costs
from limbench.harness.tools.factor.finds import Find
from limbench.harness.tools.factor.indices import Indices
from limbench.harness.tools.factor.plan import Bounds, Source
from limbench.harness.tools.factor.saved.journal import Journal
from limbench.harness.tools.factor.search import ladder
from limbench.harness.tools.factor.search.base import Course, Offer, Search, Status, Task, only
from limbench.harness.tools.factor.search.parts import Parts

_LEAST_SURVIVORS = 0.9
_QUIET_DIGITS = 15
"""A find at a size up to this comes so soon that the answer can tell of it."""


class WholeSearch(Search):
    """Curves run modulo the product of the composite parts, so their effort counts for each."""

    def __init__(
        self, parts: Parts, journal: Journal, seed: int, digits: int | None, b2: int | None
    ) -> None:
        """`digits` is the last size to seek, and `b2` a bound that the user has set."""
        super().__init__(parts, journal)
        self._source, self._digits, self._b2 = Source("seed", seed), digits, b2
        self._next_curve = 0
        for find in journal.history.finds[self.n]:
            parts.split(find)
        if parts.composites:
            self._take_stock()
        self._level = self._level_after(self.tally)
        if parts.composites and (self.tally or self.waiting):
            kept = sum(len(task.indices) for task in self.waiting)
            say(f"{self.n}: going on from {self.tally.total()} finished curves, and {kept} begun.")

    @property
    def modulus(self) -> int:
        return self.parts.modulus

    @property
    def done(self) -> bool:
        return not self.parts.composites or (self._level is None and not self.running)

    @property
    def rank(self) -> int:
        """No number of a list keeps an easier one waiting."""
        return self._level or 0

    @property
    def digits_sought(self) -> int:
        return self._level or self._digits or ladder.MOST_DIGITS

    def announce(self, engine: str) -> None:
        say(f"{self.n}: curves of {self._source} at rising bounds, by {engine}.")

    def note(self, task: Task, finds: Sequence[Find]) -> list[tuple[int, Find]]:
        first = {each.factor: each for each in reversed(finds)}
        new = []
        for find in sorted(first.values(), key=lambda each: each.factor):
            if self.parts.split(find := replace(find, factor=gcd(find.factor, self.modulus))):
                new.append(find)
        if new:
            self.journal.add_finds(self.n, new)
            self._level = self._level_after(self.tally)
            if not self.parts.composites:
                self._drop_checkpoints()
            elif self.rank > _QUIET_DIGITS:
                say("\n".join(f"{self.n}: {find}" for find in new))
        tangled = ((p, f) for p in self.parts.composites for f in finds if f.factor % p == 0)
        return list({part: find for part, find in tangled if find.bounds}.items())

    def wants(self, task: Task) -> bool:
        """A curve ends at its first find. Where many have met a small factor, new ones start."""
        few = task.batch is not None and len(task.batch) < _LEAST_SURVIVORS * len(task.indices)
        return not self.done and not (few and task.modulus != self.modulus)

    def release(self, task: Task, *, finished: bool) -> None:
        super().release(task, finished=finished)
        self._level = self._level_after(self.tally)

    def status(self) -> Status | None:
        if self.latest is None or self._level is None:
            return None
        bounds, room, costs = self.latest
        tally = self._tally_with(lambda task: task.fraction)
        curves, missed = int(sum(tally.values())), exp(-ladder.effort(self._level, tally))
        goal = max(self._digits or 0, self._level)
        seconds = sum(
            (1 - task.fraction) * len(task.indices) * costs.seconds(task.course.bounds)
            for task in self.running
        )
        tally = self._tally_with(lambda _: 1)
        while digits := ladder.level(tally, goal):
            rung, count = self._rung(digits, tally, room, costs)
            tally[rung] += count
            seconds += count * costs.seconds(rung)
        return Status(self._level, bounds, curves, missed, seconds / costs.units, f"{goal} digits")

    def _new_offer(self, room: int, costs: Costs) -> Offer | None:
        tally = self._tally_with(lambda _: 1)
        if (digits := self._level_after(tally) if self.running else self._level) is None:
            return None
        bounds, count = self._rung(digits, tally, room, costs)
        return Offer(Course(bounds), count, ahead=digits != self._level)

    def _rung(
        self, digits: int, tally: ladder.Tally, room: int, costs: Costs
    ) -> tuple[Bounds, int]:
        bounds = ladder.rung(digits, costs.ratio, room, self._b2)
        return bounds, ceil(ladder.curves_left(digits, bounds, tally) / room) * room

    def _new_curves(self, count: int) -> tuple[Source, Indices]:
        self._next_curve += count
        return self._source, np.arange(self._next_curve - count, self._next_curve)

    def _level_after(self, tally: ladder.Tally) -> int | None:
        """A part with at most twice the last size's digits has such a factor, so it is not left."""
        small = self._digits and any(part < 100**self._digits for part in self.parts.composites)
        return ladder.level(tally, None if small else self._digits)

    def _take_stock(self) -> None:
        """The curves of earlier jobs count, of whichever seed, and those on their way go on."""
        history, modulus = self.journal.history, self.modulus
        begun: dict[Source, list[range]] = defaultdict(list)
        for source, finished in history.finished[self.n].items():
            for bounds in sorted({bounds for _, bounds in finished}, reverse=True):
                runs = indices.union(run for run, theirs in finished if theirs == bounds)
                self.tally[bounds] += indices.count(indices.without(runs, begun[source]))
                begun[source] += runs
        for kept in self.journal.checkpoints.of(self.n):
            if kept.seed is not None and (batch := kept.read()) and batch.modulus % modulus == 0:
                source = Source("seed", kept.seed)
                b1 = kept.b1 or max(batch.done, DEFAULT_B1)
                if indices.without(runs := indices.runs(batch.indices), begun[source]):
                    self._go_on_with(source, self._bounds_after(b1), batch, kept)
                    begun[source] += runs
        for source, saved in history.residues[modulus].items():
            if source.kind == "seed" and saved:
                runs = indices.without(indices.runs(list(saved)), begun[source])
                self._go_on_from(source, only(saved, runs), self._bounds_after)
                begun[source] += runs
        ends = [run.stop for run in begun[self._source]]
        ends += [find.curve + 1 for find in self.parts.finds if find.source == self._source]
        self._next_curve = max(ends, default=0)

    def _bounds_after(self, b1: int) -> Bounds:
        return ladder.with_best_b2(b1, 1) if self._b2 is None else Bounds(b1, self._b2)
