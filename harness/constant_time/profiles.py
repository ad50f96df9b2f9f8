"""On the GPU: executed instructions and memory transactions, by Nsight Compute."""

from collections.abc import Mapping, Sequence
from itertools import chain

from limbench.harness.abi import Launch
from limbench.harness.build.libraries import build
from limbench.harness.build.recipes import recipe_for
from limbench.harness.catalog.cells import Cell
from limbench.harness.constant_time.findings import Counts, Finding
from limbench.harness.constant_time.scalars import probes
from limbench.harness.device import gpu
from limbench.harness.device.gpu import Gpu
from limbench.harness.measure import counters
from limbench.harness.measure.counters import Subject
from limbench.harness.support import paths
from limbench.harness.support.errors import UsageError, VariantError
from limbench.harness.support.progress import bar, in_parallel
from limbench.harness.worker.process import Worker
from limbench.harness.worker.session import Session

_ITEMS = 256


def _both_ways(metric: str) -> list[str]:
    return [f"{metric}_{direction}.sum" for direction in ("ld", "st")]


# All are counted before any cache. A thread counts an instruction even if its predicate is false.
METRICS = {
    "warp instructions": ["smsp__inst_executed.sum"],
    "thread instructions": ["smsp__thread_inst_executed.sum"],
    **{
        f"{space} {unit}": _both_ways(f"l1tex__t_{unit}_pipe_lsu_mem_{space}_op")
        for space in ("global", "local")
        for unit in ("requests", "sectors")
    },
    "shared requests": _both_ways("smsp__inst_executed_op_shared"),
}


def build_all(cells: Sequence[Cell], arch: str, jobs: int | None = None) -> None:
    in_parallel("Building", build, dict.fromkeys(recipe_for(cell, arch) for cell in cells), jobs)


def examine(cells: Sequence[Cell], device: Gpu, time_limit: float) -> list[Finding]:
    def read(some: Sequence[Subject], whole: bool) -> list[Finding]:
        return _examine([each.cell for each in some], device.arch, time_limit, whole=whole)

    with gpu.reserved(device, alone=True):
        subjects = [Subject(cell, _ITEMS, Launch()) for cell in cells]
        return counters.read_each(subjects, device.arch, read)


def _examine(cells: Sequence[Cell], arch: str, time_limit: float, *, whole: bool) -> list[Finding]:
    """The cells share a process, since the profiler takes seconds to start."""
    batches = {cell: probes(cell.problem, _ITEMS) for cell in cells}
    with paths.scratch() as work:
        log, failure, results = work / "counters.csv", "", []
        under = counters.command(chain(*METRICS.values()), log, whole=whole)
        try:
            with (
                Worker(recipe_for(cells[0], arch), time_limit, under) as worker,
                bar("Reading counters", len(batches)) as advance,
            ):
                for cell, own in batches.items():
                    worker.load(recipe_for(cell, arch))
                    request = cell.problem.request(_ITEMS)
                    launches = [(probe.items, Launch(probe.steps)) for probe in own]
                    results += worker.call(Session.profile, request, launches)
                    advance(1)
                worker.finish()
        except VariantError as error:
            failure = f"Nsight Compute failed: {error}"
        counted = by_launch(log.read_text(errors="replace") if log.exists() else "", failure)

    counters.require_told_apart(len(counted), len(results))
    for probe, got in zip(chain(*batches.values()), results, strict=True):
        probe.require(got)
    counts = iter(counted)
    return [
        Finding(cell, {probe.name: next(counts) for probe in own}) for cell, own in batches.items()
    ]


def by_launch(log: str, failure: str = "") -> list[Counts]:
    """The sums over each launch's kernels."""
    return [
        {
            name: sum(_count(kernel, metric) for kernel in kernels for metric in metrics)
            for name, metrics in METRICS.items()
        }
        for kernels in counters.launches_in(log, failure)
    ]


def _count(kernel: Mapping[str, str], metric: str) -> int:
    try:
        return round(float((kernel.get(metric) or "").replace(",", "")))
    except ValueError:
        raise UsageError(f"Nsight Compute has no value of {metric} on this GPU") from None
