"""`limbench.kernel` on arrays in each kind of memory, beside its kernel alone."""

from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from importlib import import_module, util
from typing import Any

import numpy as np

from limbench.harness import abi
from limbench.harness.abi import Items, Launch
from limbench.harness.build.libraries import build
from limbench.harness.build.recipes import HOST, recipe_for
from limbench.harness.catalog.cells import Cell
from limbench.harness.device import gpu
from limbench.harness.measure import tasks
from limbench.harness.operations import timed
from limbench.harness.operations.cases import unpack
from limbench.harness.operations.problems import Representation
from limbench.harness.support.errors import Status, VariantError
from limbench.harness.support.progress import say
from limbench.harness.tools.arrays.choosing import kernel
from limbench.harness.tools.arrays.kernel import Kernel

_WORK = (
    ("hybrid", "mul", "rand256"),
    ("jacobian", "sm2-sign", "sm2"),
    ("jacobian:table=16", "sm2-verify", "sm2"),
)
_ITEMS, _ROUNDS, _COMPARED = 4_000_000, 9, 512
_CHAIN = 256
"""The steps of a timed chain, so that its loads and conversions count for little."""
_KERNEL = "the kernel alone"


def timings(setting: tasks.Setting) -> Iterator[tasks.Timing]:
    if setting.gpu and not util.find_spec("cupy"):
        say("Without CuPy, arrays on the GPU are not timed.")
    for variant, op, params in _WORK[: 1 if setting.quick else None]:
        with kernel(variant, op, params, backend=setting.backend) as function:
            yield from _timings(function, setting)


def _timings(function: Kernel, setting: tasks.Setting) -> Iterator[tasks.Timing]:
    cell, count = function.cell, 100 if setting.quick else _ITEMS
    problem = cell.problem
    items = timed.operands(problem, Representation(), count).items()
    library = abi.Library(build(recipe_for(cell, setting.gpu.arch if setting.gpu else HOST)))
    watch = gpu.Stopwatch() if setting.gpu else None
    stream = watch.stream.value if watch else None
    with (
        gpu.reserved(setting.gpu, alone=True),
        closing(abi.Job(library, problem.request(count), stream)) as job,
    ):
        job.upload(items)
        job.launch(Launch())
        right = _Right(cell, items, job.download())
        right.require_like_gmp(right.results, 1)
        pinned = list(map(function.pinned, items.columns))
        ways = {
            "pinned arrays": tasks.timed(partial(function, *pinned), right.require),
            "NumPy arrays": tasks.timed(partial(function, *items.columns), right.require),
        }
        if watch:
            ways = {_KERNEL: _launches(job, watch, right), **_on_gpu(function, right), **ways}
        seconds = tasks.in_rounds(ways, 2 if setting.quick else _ROUNDS)
    task = f"{problem.op.name}, {problem.params.name}"
    for way, each in seconds.items():
        yield tasks.Timing(task, way, count, each, baseline=way == _KERNEL, cell=cell)


@dataclass(frozen=True)
class _Right:
    """The results of a plain launch. Some are compared with GMP's, and every way's with these."""

    cell: Cell
    items: Items
    results: Items

    def require_like_gmp(self, got: Items, steps: int) -> None:
        rows = np.unique(np.linspace(0, len(got) - 1, _COMPARED, dtype=int))
        self.cell.problem.cases(unpack(self.items.at(rows)), steps).require(got.at(rows), "arrays")

    def require(self, got: tuple[Any, ...]) -> None:
        *columns, status = got
        pairs = zip(columns, self.results.columns, strict=True)
        differing = [np.flatnonzero(a != b) // a.shape[1] for a, b in pairs]
        # An invalid item's words mean nothing.
        if (status != self.results.status).any() or any(0 in status[rows] for rows in differing):
            raise VariantError(Status.WRONG, f"{self.cell} gives other results on arrays")


def _launches(job: abi.Job, watch: gpu.Stopwatch, right: _Right) -> Callable[[], float]:
    """As `bench` times it: the items are in the job, and a chain's step counts as an item."""
    launch = Launch(_CHAIN if right.cell.problem.op.chained else 1)
    job.launch(launch)
    right.require_like_gmp(job.download(), launch.chain)

    def once() -> float:
        watch.start(partial(job.launch, launch))
        return watch.seconds() / launch.chain

    return once


def _on_gpu(function: Kernel, right: _Right) -> dict[str, Callable[[], float]]:
    """A call is only queued, so a short one is timed in a row of them, as it would be used."""
    if not util.find_spec("cupy"):
        return {}
    cupy = import_module("cupy")
    columns = list(map(cupy.asarray, right.items.columns))
    calls = 16 if right.cell.problem.op.chained else 1

    def in_a_row() -> tuple[Any, ...]:
        for _ in range(calls):
            results = function(*columns)
        cupy.cuda.get_current_stream().synchronize()
        return results

    once = tasks.timed(in_a_row, lambda got: right.require(tuple(map(cupy.asnumpy, got))))
    return {"arrays on the GPU": lambda: once() / calls}
