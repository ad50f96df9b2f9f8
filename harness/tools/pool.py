"""Users' own items through libraries, where nothing is checked or timed."""

from collections.abc import Iterator
from contextlib import ExitStack

from limbench.harness.abi import Items, Launch
from limbench.harness.build.libraries import Library, built
from limbench.harness.build.recipes import HOST, Recipe, recipe_for
from limbench.harness.catalog.cells import Cell
from limbench.harness.check.checker import one_at_a_time
from limbench.harness.device import gpu
from limbench.harness.operations.problems import Problem
from limbench.harness.worker import idle
from limbench.harness.worker.process import Worker
from limbench.harness.worker.session import Session


class WorkerPool:
    """A worker for each library, and a share of the GPU. They last as long as the stack."""

    def __init__(
        self, target: str, time_limit: float, stack: ExitStack, *, keep: bool = False
    ) -> None:
        """With `keep`, the workers wait for a later pool, though without the share."""
        self.target, self._time_limit, self._stack = target, time_limit, stack
        self._keep = keep
        self._workers: dict[Recipe, Worker] = {}
        self.libraries: dict[Cell, tuple[Recipe, Library]] = {}

    def again(self, stack: ExitStack) -> "WorkerPool":
        """For a caller who knows that the libraries are still current."""
        other = WorkerPool(self.target, self._time_limit, stack, keep=self._keep)
        other.libraries |= self.libraries
        return other

    @property
    def is_exclusive(self) -> bool:
        """Whether the device serves one process at a time."""
        return self.target != HOST and gpu.require().exclusive

    def worker(self, cell: Cell) -> Worker:
        if cell not in self.libraries:
            self.libraries[cell] = (recipe := recipe_for(cell, self.target)), built(recipe)
        recipe, library = self.libraries[cell]
        if recipe not in self._workers:
            if not self._workers and self.target != HOST:
                self._stack.enter_context(gpu.reserved(gpu.require(), alone=False))
            elif self.is_exclusive:
                self._workers.popitem()[1].close()
            self._workers[recipe] = self._stack.enter_context(
                idle.borrowed(recipe, library, self._time_limit)
                if self._keep and not one_at_a_time([cell], self.target)
                else Worker(recipe, self._time_limit)
            )
        return self._workers[recipe]

    def lanes(self, cell: Cell) -> int:
        return self.worker(cell).call(Session.kernel, cell.problem.op.name).lanes

    def pieces(
        self, cell: Cell, problem: Problem, items: Items, launch: Launch, step: int
    ) -> Iterator[Items]:
        """The results, `step` at a time.

        `problem` may differ from the cell's in what its library takes at run time.
        """
        worker = self.worker(cell)
        for first in range(0, len(items), step):
            piece = items.at(slice(first, first + step))
            yield worker.call(Session.run, problem.request(len(piece)), piece, launch)
