"""Hardware counters of the timed kernels, through the Nsight Compute CLI."""

import csv
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from limbench.harness import toolchain
from limbench.harness.bench import Outcome
from limbench.harness.build import recipe_for
from limbench.harness.check import form_of
from limbench.harness.errors import UsageError, VariantError
from limbench.harness.judge import request_for
from limbench.harness.progress import bar
from limbench.harness.session import Session
from limbench.harness.timing import Figure, load_for
from limbench.harness.worker import Worker

STALLS = (
    *("math_pipe_throttle", "wait", "not_selected", "dispatch_stall", "no_instruction"),
    *("short_scoreboard", "long_scoreboard", "mio_throttle", "lg_throttle", "barrier"),
    "branch_resolving",
)
_BUSY = "avg.pct_of_peak_sustained_active"
METRICS = {
    "warp_instructions": "smsp__inst_executed.sum",
    "fma_instructions": "sm__inst_executed_pipe_fma.sum",
    "alu_instructions": "sm__inst_executed_pipe_alu.sum",
    "fp64_instructions": "sm__inst_executed_pipe_fp64.sum",
    "multiplier_cycles": "sm__pipe_fmaheavy_cycles_active.sum",
    "issue_pct": f"smsp__issue_active.{_BUSY}",
    "multiplier_pct": f"sm__pipe_fmaheavy_cycles_active.{_BUSY}",
    "fma_pct": f"sm__pipe_fma_cycles_active.{_BUSY}",
    "alu_pct": f"sm__pipe_alu_cycles_active.{_BUSY}",
    "fp64_pct": f"sm__pipe_fp64_cycles_active.{_BUSY}",
    "occupancy_pct": f"sm__warps_active.{_BUSY}",
    "l2_hit_pct": "lts__t_sector_hit_rate.pct",
    "dram_bytes": "dram__bytes.sum",
    **{
        f"stall_{reason}": f"smsp__average_warps_issue_stalled_{reason}_per_issue_active.ratio"
        for reason in STALLS
    },
}
_WITHOUT_HEAVY_PIPE = ("sm_75", "sm_80")
_TIME_LIMIT = 600.0
_MIN_CHAIN = 512
"""Long enough that loading and storing an item are under 1% of what is counted."""

MISSING = (
    "Nsight Compute (ncu) was not found. It comes with NVIDIA's CUDA toolkit: "
    "put it on PATH, or set CUDA_HOME"
)
FORBIDDEN = (
    "the driver forbids this user to read counters (ERR_NVGPUCTRPERM). Run as root, or have the "
    "nvidia module loaded with NVreg_RestrictProfilingToAdminUsers=0; in a container, add the "
    "SYS_ADMIN capability"
)


def profiler() -> Path:
    if (ncu := toolchain.find_cuda_tool("ncu")) is None:
        raise UsageError(MISSING)
    return ncu


def command(metrics: Sequence[str], log: Path) -> list[str]:
    """What to start a worker under, for a log that `kernels_in` reads."""
    return [
        *(str(profiler()), "--clock-control", "none", "--cache-control", "none"),
        *("--metrics", ",".join(metrics), "--csv", "--page", "raw", "--print-units", "base"),
        *("--print-kernel-base", "mangled", "--log-file", str(log)),
    ]


def profile(outcomes: Sequence[Outcome], arch: str) -> list[dict[str, object]]:
    """The rows of counters.csv. A UsageError says why there can be none, and how to mend it."""
    timed = [o for o in outcomes if o.ok and o.cell.configuration.variant.on_gpu]
    if not timed:
        return []
    metrics = [m for m in METRICS.values() if arch not in _WITHOUT_HEAVY_PIPE or "heavy" not in m]
    with tempfile.TemporaryDirectory(prefix="limbench-") as scratch:
        log = Path(scratch, "counters.csv")
        under = command(metrics, log)
        operations: list[int] = []
        try:
            operations = _launch_each(timed, arch, under)
        except VariantError as error:
            failure = f"Nsight Compute failed: {error}"
        else:
            failure = ""
        launches = iter(parse(log.read_text(errors="replace") if log.exists() else "", failure))

    rows: list[dict[str, object]] = []
    for outcome, count in zip(timed, operations, strict=True):
        found = next((values for name, values in launches if outcome.kernel.symbol in name), None)
        if not found or "warp_instructions" not in found:
            raise UsageError(f"Nsight Compute reported no instruction count for {outcome.cell}")
        executed = 32 * found["warp_instructions"] / count
        rows.append({**outcome.cell.key, "operations": count, "executed": executed, **found})
    return rows


def _launch_each(outcomes: Sequence[Outcome], arch: str, under: list[str]) -> list[int]:
    """One launch of each cell, in its timed shape. They are verified, so they share a process."""
    operations = []
    with (
        Worker(recipe_for(outcomes[0].cell, arch), _TIME_LIMIT, under) as worker,
        bar("Reading counters", len(outcomes)) as advance,
    ):
        for outcome in outcomes:
            worker.load(recipe_for(outcome.cell, arch))
            timer = max(outcome.timers_of(Figure.THROUGHPUT), key=lambda each: each.batch)
            # The profiler runs it about ten times, so it gets the fewer waves of the round trip.
            # A cell whose launches are very long has none.
            batch = next(iter(outcome.timers_of(Figure.END_TO_END)), timer).batch
            load, _ = load_for(timer.problem, form_of(worker), batch)
            job = worker.call(Session.open, request_for(timer.problem, batch), load)
            chain = max(timer.launch.chain, _MIN_CHAIN) if timer.problem.op.chained else 1
            worker.call(Session.time_launch, job, replace(timer.launch, chain=chain))
            worker.call(Session.close, job)
            operations.append(batch * chain)
            advance(1)
        worker.finish()
    return operations


def kernels_in(log: str, failure: str = "") -> list[dict[str, str]]:
    """The log's row for each kernel that ran."""
    if "ERR_NVGPUCTRPERM" in log:
        raise UsageError(FORBIDDEN)
    lines = log.splitlines()
    errors = [line.removeprefix("==ERROR==").strip() for line in lines if "==ERROR==" in line]
    table = list(csv.DictReader(line for line in lines if line.startswith('"')))
    if errors or failure or not table or "Kernel Name" not in table[0]:
        said = f"Nsight Compute says: {' '.join(errors)}" if errors else failure
        raise UsageError(said or "Nsight Compute's output is empty, or in an unknown format")
    return [row for row in table if row["Kernel Name"]]  # the first row holds the units


def parse(log: str, failure: str = "") -> list[tuple[str, dict[str, float]]]:
    """Each launch's kernel and counters. One that this GPU lacks is left out."""
    launches = []
    for row in kernels_in(log, failure):
        texts = {name: (row.get(metric) or "").replace(",", "") for name, metric in METRICS.items()}
        values = {name: float(text) for name, text in texts.items() if text[:1].isdigit()}
        launches.append((row["Kernel Name"], values))
    return launches
