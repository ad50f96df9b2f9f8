"""Checking cells against GMP."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from itertools import pairwise

from limbench.harness.abi import Launch
from limbench.harness.build import toolchain
from limbench.harness.build.libraries import build
from limbench.harness.build.recipes import HOST, Recipe, recipe_for
from limbench.harness.catalog.cells import Cell, Verdict
from limbench.harness.device import gpu
from limbench.harness.operations import kept
from limbench.harness.operations.cases import Trials
from limbench.harness.operations.problems import Problem, Representation
from limbench.harness.support.errors import Status, VariantError
from limbench.harness.support.progress import in_parallel
from limbench.harness.worker.process import DEFAULT_TIME_LIMIT, Worker
from limbench.harness.worker.session import Session


def backend_of(target: str) -> str:
    return "host" if target == HOST else "cuda"


def target_for(backend: str | None, cells: Iterable[Cell]) -> str:
    """The GPU's architecture if it is wanted and there, else the host."""
    if backend == "host" or not any(cell.configuration.variant.on_gpu for cell in cells):
        return HOST
    found = gpu.require("Use --backend host.") if backend == "cuda" else gpu.find()
    if found is None:
        return HOST
    toolchain.require_runnable(found.arch, found.driver_cuda)
    return found.arch


def one_at_a_time(cells: Iterable[Cell], target: str) -> bool:
    """Whether the cells run on a GPU in exclusive mode, which serves a single process."""
    through_opencl = any(
        cell.configuration.device == "gpu" and not cell.configuration.variant.on_gpu
        for cell in cells
    )
    device = gpu.find() if target != HOST or through_opencl else None
    return device is not None and device.exclusive


def by_library(cells: Iterable[Cell], target: str) -> dict[Recipe, list[Cell]]:
    groups = defaultdict(list)
    for cell in cells:
        groups[recipe_for(cell, target)].append(cell)
    return groups


def for_each_library(
    title: str,
    cells: Sequence[Cell],
    target: str,
    work: Callable[[Recipe, list[Cell]], Iterable[Verdict]],
    jobs: int | None = None,
) -> list[Verdict]:
    """A verdict on every cell, in order: a refusal, a failed build, or what `work` finds."""
    refusals = {cell: cell.refusal(backend_of(target)) for cell in cells}
    verdicts = {
        c: Verdict(c, Status.UNSUPPORTED, reason) for c, reason in refusals.items() if reason
    }

    def run(group: tuple[Recipe, list[Cell]]) -> list[Verdict]:
        try:
            build(group[0])
        except VariantError as error:
            return [Verdict(cell, error.status, error.detail) for cell in group[1]]
        return list(work(*group))

    groups = by_library((cell for cell in refusals if cell not in verdicts), target)
    for found in in_parallel(title, run, groups.items(), jobs):
        verdicts.update({verdict.cell: verdict for verdict in found})
    return [verdicts[cell] for cell in refusals]


def build_all(cells: Sequence[Cell], target: str, jobs: int | None = None) -> list[Verdict]:
    return for_each_library(
        f"Building for {target}",
        cells,
        target,
        lambda _, group: (Verdict(cell, Status.OK) for cell in group),
        jobs,
    )


def check_all(
    cells: Sequence[Cell],
    target: str,
    *,
    time_limit: float = DEFAULT_TIME_LIMIT,
    jobs: int | None = None,
    under: Sequence[str] = (),
) -> list[Verdict]:
    """`under` is a tool such as compute-sanitizer, whose exit status must be zero too."""

    def work(recipe: Recipe, group: list[Cell]) -> list[Verdict]:
        tool = () if recipe.target == HOST else under
        return list(_check_library(recipe, group, time_limit, tool))

    if one_at_a_time(cells, target):
        build_all(cells, target, jobs)
        jobs = 1
    with nullcontext() if target == HOST else gpu.reserved(gpu.require(), alone=False):
        title = f"Checking on {'the host' if target == HOST else 'the GPU'}"
        return for_each_library(title, cells, target, work, jobs)


def _check_library(
    recipe: Recipe, cells: list[Cell], time_limit: float, under: Sequence[str]
) -> Iterator[Verdict]:
    worker, verdicts = None, []
    tool = dict(pairwise(under)).get("--tool")
    options = (*limit_options(time_limit), *(["--sanitize", tool] if tool else []))
    try:
        for cell in cells:
            try:
                if worker is None or not worker.alive:
                    worker = Worker(recipe, time_limit, under)
                items = check(worker, cell.problem, sanitized=bool(under))
                verdicts.append(Verdict(cell, Status.OK, items=items))
            except VariantError as error:
                verdicts.append(Verdict(cell, error.status, error.detail, options=options))
        faulted = bool(under) and worker is not None and worker.alive and worker.finish() != 0
    finally:
        if worker:
            worker.close()
    for verdict in verdicts:
        if faulted and verdict.status is Status.OK:
            detail = "the sanitizer reported errors, shown above"
            yield Verdict(verdict.cell, Status.WRONG, detail, options=options)
        else:
            yield verdict


def limit_options(time_limit: float) -> tuple[str, ...]:
    """What sets that limit on a command line."""
    return () if time_limit == DEFAULT_TIME_LIMIT else ("--timeout", f"{time_limit:g}")


def check(worker: Worker, problem: Problem, *, sanitized: bool = False) -> int:
    """Raises if the worker's library is wrong. Returns how many results it compared.

    A sanitizer knows where each allocation ends, so the library's own guards would hide stray
    reads from it.
    """
    kernel = worker.call(Session.kernel, problem.op.name)
    emulated = worker.description.gpu_code_on_cpu and kernel.lanes > 1
    count = 0
    for trials in trials_for(problem, representation_of(worker), emulated=emulated):
        request = max((cases.request for cases, _ in trials), key=lambda each: each.capacity)
        batches = [
            (cases.inputs, _within(launch, kernel.max_block_threads)) for cases, launch in trials
        ]
        results = worker.call(Session.compute_guarded, request, batches, inner=not sanitized)
        for (cases, _), (_, launch), got in zip(trials, batches, results, strict=True):
            shape = f" in blocks of {launch.block_threads}" if launch.block_threads else ""
            chain = f"chains of {launch.chain} steps" if launch.chain > 1 else "one batch"
            cases.require(got, chain + shape)
            count += len(cases.expected)
    return count


def trials_for(problem: Problem, form: Representation, *, emulated: bool) -> list[Trials]:
    return kept.once(_trials, problem.shareable, form, emulated)


def representation_of(worker: Worker) -> Representation:
    return Representation(worker.description.limb_bits, worker.description.radix_bits)


def _within(launch: Launch, max_block_threads: int) -> Launch:
    threads = min(launch.block_threads, max_block_threads)
    return Launch(launch.chain, threads, launch.blocks_per_sm if threads else 0)


def _trials(problem: Problem, form: Representation, emulated: bool) -> list[Trials]:
    return problem.op.family.trials(problem, form, emulated=emulated)
