"""Testing whether a kernel depends on its secrets."""

from dataclasses import replace
from pathlib import Path

from limbench.harness.build import toolchain
from limbench.harness.build.recipes import HOST
from limbench.harness.catalog.cells import Cell
from limbench.harness.catalog.limits import BACKENDS
from limbench.harness.check import checker
from limbench.harness.constant_time import profiles, recording, traces
from limbench.harness.constant_time.findings import Finding
from limbench.harness.constant_time.scalars import SECRETS
from limbench.harness.device import gpu
from limbench.harness.measure import counters
from limbench.harness.selection.query import Query
from limbench.harness.support.errors import UsageError, one_of
from limbench.harness.support.progress import in_parallel


def examine(
    query: Query,
    backend: str | None,
    time_limit: float,
    jobs: int | None = None,
    store_in: Path | None = None,
) -> tuple[list[Finding], str]:
    """A finding on each cell, and a sentence on how they were made and where they are stored."""
    query.require_named("constant-time")
    if not query.experiment:
        query = replace(query, ops=query.ops or ["point-mul"], params=query.params or ["sm2"])
    cells = query.cells()
    target = checker.target_for(backend and one_of("back end", backend, BACKENDS), cells)
    for cell in cells:
        _require_testable(cell, checker.backend_of(target))
    if target == HOST:
        if store_in:
            raise UsageError(
                "--store keeps the counts of a GPU, and this test would run on the host"
            )
        findings = in_parallel("Tracing", lambda c: traces.examine(c, time_limit), cells, jobs)
        version = toolchain.version_of(toolchain.host_compiler())
        return findings, f"Traced on the host, with g++ {version}."
    device, version = gpu.require(), toolchain.version_of(counters.profiler())
    how = f"Counted on {device.name}, by Nsight Compute {version}."
    if store_in:
        directory, findings = recording.make_run(cells, store_in, time_limit=time_limit, jobs=jobs)
        return findings, f"{how} Stored in {directory}."
    profiles.build_all(cells, target, jobs)
    return profiles.examine(cells, device, time_limit), how


def _require_testable(cell: Cell, backend: str) -> None:
    variant, op = cell.configuration.variant, cell.problem.op.name
    if op not in SECRETS:
        raise UsageError(f"{op} has no secret to vary; {', '.join(SECRETS)} have")
    if reason := cell.refusal(backend):
        raise UsageError(reason)
    if not variant.on_gpu or not (variant.algorithm_namespace or variant.field_template):
        raise UsageError(f"{variant.name} cannot be tested: it does not run the harness's kernels")
