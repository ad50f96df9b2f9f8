"""A launch: the tasks of one course, taken together through set-up, stage 1 and stage 2.

A stage is done in *stretches* of a few seconds. After each, the finds are reported, the numbers
that need no more drop out, and the rest are kept in their checkpoints.
"""

import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from limbench.harness.abi import Words, from_words
from limbench.harness.operations.ecm import suyama
from limbench.harness.operations.ecm.params import MAX_SPAN, bounded, ranged
from limbench.harness.operations.params import Params
from limbench.harness.support.errors import Status, VariantError
from limbench.harness.support.processes import across_cores
from limbench.harness.tools.factor import costs
from limbench.harness.tools.factor.batch import Batch
from limbench.harness.tools.factor.engine.devices import SET_UP, STAGE_1, STAGE_2, Kit
from limbench.harness.tools.factor.engine.runners import Operands, Runner
from limbench.harness.tools.factor.finds import Find
from limbench.harness.tools.factor.plan import Bounds
from limbench.harness.tools.factor.saved import residues
from limbench.harness.tools.factor.search.base import Task
from limbench.harness.tools.factor.search.stepping_back import separated

_STRETCH_SECONDS = 4.0
_LONGEST_STRETCH = {1: 1 << 18, 2: MAX_SPAN}
"""In units of the stage's bound. Stage 2 pays for its baby steps again in each."""
_SHORTEST_STRETCH = {1: 1 << 6, 2: 1 << 16}
_SECONDS_FOR_A_CHECKPOINT = 0.02
_LEAST_SECONDS_TO_LEARN_FROM = 0.02
_FULL = 0.9
"""The share of a wave from which a launch shows the rate of the device."""
_RESIDUES_IN_A_PIECE = 1 << 10


class Launch:
    def __init__(
        self, tasks: list[Task], kit: Kit, runner: Runner, wave: int, lock: threading.Condition
    ) -> None:
        """The searches are touched only under the lock, whose waiters hear of each change."""
        self._tasks, self._kit, self._runner, self._wave = tasks, kit, runner, wave
        self._lock, self._course = lock, tasks[0].course
        self._journal = tasks[0].search.journal
        self._kept_at = time.monotonic()
        self._share = 1.0
        """Of the kit's rate, that this launch's calls have had."""
        self.seconds = 0.0
        """Of the device, so far."""

    def run(self) -> None:
        bounds, done, covered = self._course.bounds, self._course.done, self._course.covered
        self._set_up()
        if done == bounds.b1:
            self._save_residues([task for task in self._tasks if not task.residues])
        while self._go_on(done, covered) and done < bounds.b1:
            done = self._stretch(1, done, bounds.b1)
        while self._go_on(done, covered) and max(done, covered) < bounds.b2:
            covered = self._stretch(2, max(done, covered), bounds.b2)

    def _go_on(self, done: int, covered: int) -> bool:
        """Releases the tasks that are over, and says whether any is left."""
        bounds, ratio = self._course.bounds, self._kit.costs.ratio
        at_end = done == bounds.b1 and covered >= bounds.b2
        fraction = costs.products(Bounds(done, covered), ratio) / costs.products(bounds, ratio)
        with self._lock:
            for task in self._tasks.copy():
                task.fraction = fraction
                wanted = task.search.wants(task)
                if at_end or not task.batch or not wanted:
                    self._tasks.remove(task)
                    task.search.release(task, finished=at_end or wanted)
                    self._lock.notify_all()
        self._journal.catch_up()
        return bool(self._tasks)

    def _set_up(self) -> None:
        seeded = [t for t in self._tasks if t.source.kind == "seed" and not (t.batch or t.residues)]
        operands = [(t.modulus, [suyama.multiples(t.source.value, t.indices)]) for t in seeded]
        made = dict(zip(seeded, self._call(SET_UP, lambda params: params, operands), strict=True))
        for task in self._tasks:
            if task.batch:
                task.batch, divisors = task.batch.modulo(task.modulus), {}
            elif task in made:
                gcds, *columns = made[task]
                batch, ended = Batch(task.modulus, task.indices, np.stack(columns)), _not_one(gcds)
                task.batch = batch.at(~ended)
                divisors = dict(
                    zip(task.indices[ended].tolist(), from_words(gcds[ended]), strict=True)
                )
            else:
                task.batch, divisors = _of_residues(task) if task.residues else _of_sigma(task)
            sigma = task.source.value if task.source.kind == "sigma" else None
            finds = [Find(d, "ecm", 0, task.source, index, sigma) for index, d in divisors.items()]
            self._report(task, finds, task.batch)

    def _stretch(self, stage: int, start: int, bound: int) -> int:
        """Returns the bound that it has reached."""
        batches = [task.batch for task in self._tasks if task.batch]
        curves = sum(map(len, batches))
        end = self._end_of_stretch(stage, start, bound, curves)
        op, with_bounds = (
            (STAGE_1, partial(bounded, b1=end, done=start))
            if stage == 1
            else (STAGE_2, partial(ranged, done=start, b2=end))
        )
        before = self.seconds
        results = self._call(op, with_bounds, [(b.modulus, list(b.numbers[:4])) for b in batches])
        self._learn(stage, costs.stage_products(stage, start, end), curves, self.seconds - before)

        found = []
        for task, batch, (gcds, *point) in zip(self._tasks, batches, results, strict=True):
            going = ~(ended := _not_one(gcds))
            if stage == 1:
                numbers = batch.numbers.copy()
                numbers[1], numbers[2] = point
                going &= point[0].any(axis=1)  # (0, 0) stands for a Z that has no inverse
                task.batch = replace(batch, numbers=numbers, done=end, covered=0).at(going)
            else:
                task.batch = replace(batch, covered=end).at(going)
            reached = Bounds(end) if stage == 1 else Bounds(batch.done, end)
            found.append(_finds(task, batch.at(ended), gcds[ended], reached))
        if stage == 1 and end == bound:
            self._save_residues(self._tasks)
        for task, finds, batch in zip(self._tasks, found, batches, strict=True):
            self._report(task, finds, batch)
        self._keep(stage, end, curves)
        return end

    def _call(
        self, op: str, with_bounds: Callable[[Params], Params], operands: Operands
    ) -> list[list[Words]]:
        if not operands:
            return []
        results = self._runner.run(self._kit, op, with_bounds, operands)
        self.seconds += results.seconds
        return results.columns

    def _end_of_stretch(self, stage: int, start: int, bound: int, curves: int) -> int:
        """What is left of the stage is cut into equal stretches."""
        wanted = self._seconds_for(stage, start, bound, curves) / _STRETCH_SECONDS
        span = bound - start
        stretches = max(min(round(wanted), span // _SHORTEST_STRETCH[stage]), 1)
        return start + min(-(-span // stretches), _LONGEST_STRETCH[stage])

    def _seconds_for(self, stage: int, start: int, end: int, curves: int) -> float:
        """Less than a wave takes about as long as a wave."""
        products = max(curves, self._wave) * costs.stage_products(stage, start, end)
        return products / (self._share * self._kit.costs.rate(stage))

    def _learn(self, stage: int, products: float, curves: int, seconds: float) -> None:
        if seconds >= _LEAST_SECONDS_TO_LEARN_FROM:
            with self._lock:
                if curves >= _FULL * self._wave:
                    self._kit.costs.learn(stage, curves * products, seconds)
                rate = max(curves, self._wave) * products / seconds
                self._share = rate / self._kit.costs.rate(stage)

    def _keep(self, stage: int, end: int, curves: int) -> None:
        """Unless the launch is about to end, or has so many checkpoints that they would slow it."""
        bounds = self._course.bounds
        left = self._seconds_for(2, max(end, bounds.b1), bounds.b2, curves)
        worth_it = left > _STRETCH_SECONDS or end < (bounds.b1, bounds.b2)[stage - 1]
        since = time.monotonic() - self._kept_at
        if worth_it and since >= _SECONDS_FOR_A_CHECKPOINT * (len(self._tasks) - 1):
            self._kept_at += since
            with self._lock:
                for task in self._tasks:
                    if task.search.wants(task):
                        task.search.keep(task)

    def _save_residues(self, tasks: Sequence[Task]) -> None:
        for task in tasks:
            if task.batch:
                self._journal.add_residues(task.source, task.batch)

    def _report(self, task: Task, finds: list[Find], before: Batch) -> None:
        if any(each.factor == 0 or task.modulus % each.factor for each in finds):
            raise VariantError(Status.WRONG, f"a gcd is no divisor of {task.modulus}")
        new = finds
        while new:
            with self._lock:
                tangled = task.search.note(task, new)
                self._lock.notify_all()
            apart = [one for part, find in tangled if (one := separated(part, find, before))]
            new = apart and apart + [find for _, find in tangled]


def _not_one(gcds: Words) -> NDArray[np.bool_]:
    flags: NDArray[np.bool_] = (gcds[:, 0] != 1) | gcds[:, 1:].any(axis=1)
    return flags


def _finds(task: Task, ended: Batch, gcds: Words, bounds: Bounds) -> list[Find]:
    rows = zip(from_words(gcds), ended.indices.tolist(), from_words(ended.numbers[4]), strict=True)
    return [
        Find(g, "ecm", 0, task.source, index, sigma or None, bounds) for g, index, sigma in rows
    ]


def _of_sigma(task: Task) -> tuple[Batch, dict[int, int]]:
    n = task.modulus
    try:
        return Batch.of(n, {0: suyama.from_sigma(n, task.source.value % n)}), {}
    except suyama.NoInverseError as failure:
        return Batch.of(n, {}), {0: failure.divisor}


def _of_residues(task: Task) -> tuple[Batch, dict[int, int]]:
    each, step = list(task.residues.items()), _RESIDUES_IN_A_PIECE
    calls = [(task.modulus, dict(each[at : at + step])) for at in range(0, len(each), step)]
    pieces = across_cores(residues.curves_of, calls)
    divisors = {index: d for _, found in pieces for index, d in found.items()}
    return Batch.joined([batch for batch, _ in pieces]), divisors
