"""Working out right answers ahead of a run, so that the GPU does not wait for them."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress

from limbench.harness.catalog.cells import Cell
from limbench.harness.check import checker
from limbench.harness.operations import timed
from limbench.harness.operations.problems import Problem, Representation
from limbench.harness.support.errors import VariantError
from limbench.harness.support.progress import in_parallel
from limbench.harness.worker.process import Worker

_FILLING = 1 << 20
"""About the batch that timing settles on, where it is given none."""


def warm(
    cells: Iterable[Cell], target: str, batches: Mapping[Cell, int] = {}, jobs: int | None = None
) -> None:
    """Keeps in the cache what checking and timing these cells will ask for. It needs no GPU.

    `batches` has a cell's largest, where that is fixed. A chain's results wait until its length is
    known. A cell that fails here is left to fail where that is reported.
    """
    largest: dict[tuple[Problem, Representation], int] = {}
    for cell, form in _representations(cells, target):
        key = cell.problem.shareable, form
        largest[key] = max(largest.get(key, 0), batches.get(cell) or _FILLING)

    def work(key: tuple[Problem, Representation]) -> None:
        with suppress(VariantError):
            checker.trials_for(*key, emulated=False)
            timed.operands(*key, largest[key])
            if not key[0].op.chained:
                timed.results(*key, largest[key], 1)

    in_parallel("Working out right answers", work, largest, jobs)


def _representations(cells: Iterable[Cell], target: str) -> Iterator[tuple[Cell, Representation]]:
    """One process reads all the libraries' descriptions."""
    taken = (cell for cell in cells if not cell.refusal(checker.backend_of(target)))
    worker = None
    try:
        for recipe, group in checker.by_library(taken, target).items():
            with suppress(VariantError):
                if worker and worker.alive:
                    worker.load(recipe)
                else:
                    worker = Worker(recipe)
                yield from ((cell, checker.representation_of(worker)) for cell in group)
    finally:
        if worker:
            worker.close()
