"""The GPU's evidence as a stored run. It goes stale with its cells' machine code."""

from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

from limbench.harness import store
from limbench.harness.build import toolchain
from limbench.harness.catalog.cells import Cell, Verdict
from limbench.harness.constant_time import profiles
from limbench.harness.constant_time.findings import Finding
from limbench.harness.device import gpu
from limbench.harness.measure import counters, recording, runs
from limbench.harness.measure.bench import Outcome
from limbench.harness.store.hardware import CONSTANT_TIME
from limbench.harness.support.errors import Status
from limbench.harness.worker.process import DEFAULT_TIME_LIMIT

NAME = "constant-time"


def make_run(
    cells: Sequence[Cell],
    results: Path,
    name: str = NAME,
    time_limit: float = DEFAULT_TIME_LIMIT,
    jobs: int | None = None,
) -> tuple[Path, list[Finding]]:
    """Its directory, and what was found. It has no measurements."""
    device, version = gpu.require(), toolchain.version_of(counters.profiler())
    runs.require_writable(results)
    profiles.build_all(cells, device.arch, jobs)
    built = [Verdict(cell, Status.OK) for cell in cells]
    code, started = recording.identify(built, device), datetime.now(UTC)
    findings = profiles.examine(cells, device, time_limit)
    rows = (
        {
            **finding.cell.key,
            "constant_time": finding.claimed,
            "verdict": finding.verdict,
            "secrets": batch,
            **{count.replace(" ", "_"): value for count, value in counts.items()},
        }
        for finding in findings
        for batch, counts in finding.counts.items()
    )
    files = {
        "measurements.csv": store.csv_text([], store.MEASUREMENT_COLUMNS),
        CONSTANT_TIME: store.csv_text(rows),
    }
    outcomes = list(map(Outcome, built))
    directory = recording.seal(results, name, outcomes, code, device, started, files, ncu=version)
    return directory, findings
