"""Making a stored run: build, reserve the device, measure, count, and seal."""

import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import TypeVar

from limbench.harness import store
from limbench.harness.build import toolchain
from limbench.harness.build.recipes import HOST
from limbench.harness.catalog.cells import Cell, Verdict, require_supported
from limbench.harness.catalog.measures import Measures
from limbench.harness.check import checker
from limbench.harness.device import gpu
from limbench.harness.device.gpu import Gpu
from limbench.harness.measure import (
    bench,
    blocks,
    counters,
    openssl,
    peers,
    pipes,
    recording,
    sustain,
)
from limbench.harness.measure.bench import Outcome, TimingOptions
from limbench.harness.sass.counts import count
from limbench.harness.store import Record
from limbench.harness.store.hardware import SUSTAINED
from limbench.harness.support.errors import Status, UsageError, VariantError
from limbench.harness.support.progress import in_parallel, say

Item = TypeVar("Item")


@dataclass(frozen=True)
class Plan:
    """What a run is to hold."""

    name: str
    cells: Mapping[Cell, Measures]
    method: TimingOptions = field(default_factory=TimingOptions)
    profile: bool = False
    with_openssl: bool = False
    block_sizes: Mapping[Cell, Sequence[int]] = field(default_factory=dict)
    """These cells are timed in the application, and not by their launches."""


@dataclass(frozen=True)
class NewRun:
    verdicts: list[Verdict]
    directory: Path
    backend: str
    short_of_memory: bool


def make_run(plan: Plan, results: Path, peer_paths: Sequence[Path] = ()) -> NewRun:
    name, method, block_sizes = plan.name, plan.method, plan.block_sizes
    profile, with_openssl = plan.profile, plan.with_openssl
    cells = list(plan.cells)
    require_supported(cells, "cuda")
    beside = [c for path in peer_paths if path.is_dir() for c in peers.cells_beside(path, cells)]
    figures = [row for path in peer_paths if not path.is_dir() for row in peers.read_figures(path)]
    measures = {**dict.fromkeys(beside, next(iter(plan.cells.values()))), **plan.cells}
    cells = [*cells, *beside]
    require_distinct(cells)
    device = device_for(
        cells, "Only variants for the CPU, such as gmp, can be timed here; check needs no GPU."
    )
    _require_same_gpu(figures, device)
    require_writable(results)

    target = device.arch if device else HOST
    probing = any(_has_kernel(cell) for cell in cells if cell not in block_sizes)
    notes: list[str] = []
    with gpu.sharing_cores(device):
        built = checker.build_all(cells, target)
        code = recording.identify(built, device)
        probing = probing and bool(_extra("pipe rates", notes, lambda: [pipes.prepare(target)]))
    timed = [Outcome(v, method, measures[v.cell]) for v in built if v.cell not in block_sizes]
    applied = [verdict for verdict in built if verdict.cell in block_sizes]
    times_cpu = with_openssl or bool(applied) or any(c.configuration.device != "gpu" for c in cells)
    if device and device.exclusive:
        notes.append("The GPU is in exclusive-process mode, so the cells did not take turns.")
    with gpu.reserved(device, alone=True, times_cpu=times_cpu):
        started = datetime.now(UTC)
        bench.measure(timed, device)
        in_blocks, block_times = blocks.measure(applied, block_sizes, target, method)
        outcomes = [*timed, *in_blocks]
        _require_something_to_store(outcomes)
        if with_openssl:
            problems = [cell.problem for cell in cells]
            figures += _extra("figures of OpenSSL", notes, lambda: openssl.measure(problems, notes))
        tables: dict[str, Sequence[Record]] = {
            "pipes.csv": _pipe_rates(target, notes) if probing else [],
            "counters.csv": _counters(timed, target, notes) if profile else [],
            "blocks.csv": [each.as_row() for each in block_times],
            SUSTAINED: [row for outcome in timed for row in _sustained_rows(outcome)],
        }
    if any(each.energy for each in measures.values()) and not any(
        outcome.ops_per_joule for outcome in outcomes
    ):
        notes.append("No energy figures: they need a GPU with NVML's energy counter.")
    with gpu.sharing_cores(device):
        sass = count_instructions(timed, target, notes)

    block_samples = [row for each in block_times for row in each.sample_rows()]
    files = {name: store.csv_text(rows) for name, rows in tables.items() if rows}
    files |= recording.files(outcomes, device, figures, block_samples)
    files["sass.json"] = recording.sass_text(sass)
    directory = recording.seal(results, name, outcomes, code, device, started, files, notes=notes)
    for note in notes:
        say(note)
    return NewRun(
        [outcome.verdict for outcome in outcomes],
        directory,
        checker.backend_of(target),
        any(outcome.shortage for outcome in outcomes),
    )


def device_for(cells: Sequence[Cell], instead: str) -> Gpu | None:
    """The GPU that a run is filed under. If the cells need one and there is none, say `instead`."""
    if not any(map(_has_kernel, cells)):
        return gpu.find()
    device = gpu.require(instead)
    toolchain.require_runnable(device.arch, device.driver_cuda)
    return device


def _has_kernel(cell: Cell) -> bool:
    return cell.configuration.variant.on_gpu and not cell.refusal()


def require_distinct(cells: Sequence[Cell]) -> None:
    homes: dict[str, Path] = {}
    for variant in (cell.configuration.variant for cell in cells):
        if homes.setdefault(variant.name, variant.directory) != variant.directory:
            raise UsageError(
                f"{homes[variant.name]} and {variant.directory} are both called {variant.name}, "
                "so their rows could not be told apart. Rename one directory."
            )


def require_writable(results: Path) -> None:
    """Before the measuring, not after it."""
    nearest = next(place for place in (results, *results.absolute().parents) if place.exists())
    try:
        tempfile.TemporaryFile(dir=nearest).close()
    except OSError as error:
        raise UsageError(f"cannot store a run under {results}: {error.strerror}") from None


def _require_same_gpu(figures: Sequence[Record], device: Gpu | None) -> None:
    ours = recording.name_of(device)
    if other := next((row["gpu"] for row in figures if row.get("gpu", ours) != ours), None):
        raise UsageError(f"a peer's figure is from {other}, and this run's GPU is {ours}")


def _require_something_to_store(outcomes: Sequence[Outcome]) -> None:
    """A failure is worth storing. That the request does not fit this machine is not."""
    shortage = next((outcome.shortage for outcome in outcomes if outcome.shortage), "")
    if shortage and not any(outcome.ok or outcome.verdict.status.failed for outcome in outcomes):
        raise UsageError(shortage)
    if all(outcome.verdict.status is Status.UNSUPPORTED for outcome in outcomes):
        raise UsageError(outcomes[0].verdict.detail)


def _extra(what: str, notes: list[str], work: Callable[[], Sequence[Item]]) -> Sequence[Item]:
    """What is read beside the timings. However it fails, that costs a note and not the run."""
    try:
        return work()
    except (UsageError, VariantError) as error:
        notes.append(f"No {what}: {error}.")
    except Exception as error:
        notes.append(f"No {what}: {error!r}.")
    return []


def _pipe_rates(arch: str, notes: list[str]) -> Sequence[Record]:
    rows = _extra("pipe rates", notes, lambda: pipes.measure(arch))
    if unproved := [f"{row['mix']} ({row['figure']})" for row in rows if not row["verified"]]:
        listed = ", ".join(unproved)
        notes.append(f"On {arch} these probes hold other instructions, and are not used: {listed}.")
    return rows


def _counters(outcomes: Sequence[Outcome], arch: str, notes: list[str]) -> Sequence[Record]:
    if not (kernels := _with_sass(outcomes)):
        notes.append("No counters: no CUDA kernel was timed.")
        return []
    subjects = map(counters.Subject.of, kernels)
    if rows := _extra("counters", notes, lambda: counters.profile(list(subjects), arch)):
        notes += counters.gaps(rows, arch, counters.METRICS)
    return rows


def _sustained_rows(outcome: Outcome) -> Iterator[Record]:
    for batch, stretches in outcome.sustained.items():
        yield from sustain.rows(outcome.cell, batch, stretches)


def count_instructions(outcomes: Sequence[Outcome], arch: str, notes: list[str]) -> list[Record]:
    def records(outcome: Outcome) -> Sequence[Record]:
        cell, kernel = outcome.cell, outcome.kernel if outcome.kernel.symbol else None
        return _extra(
            f"instruction counts for {cell}", notes, lambda: [count(cell, arch, kernel)[0]]
        )

    counted = in_parallel("Counting instructions", records, _with_sass(outcomes))
    return [record for each in counted for record in each]


def _with_sass(outcomes: Sequence[Outcome]) -> list[Outcome]:
    return [each for each in outcomes if each.ok and each.cell.configuration.variant.on_gpu]
