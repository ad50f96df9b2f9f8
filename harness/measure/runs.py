"""Making a stored run: build, reserve the device, measure, count, and seal."""

import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import TypeVar

from limbench.harness import store
from limbench.harness.build import toolchain
from limbench.harness.build.recipes import HOST
from limbench.harness.catalog.cells import Cell, Verdict, require_supported
from limbench.harness.catalog.measures import Measures
from limbench.harness.check import checker, warming
from limbench.harness.device import gpu
from limbench.harness.device.gpu import Gpu
from limbench.harness.measure import (
    bench,
    blocks,
    counters,
    pipes,
    recording,
    sustain,
)
from limbench.harness.measure.bench import Guest, Outcome
from limbench.harness.measure.plans import OPENSSL, Lineup
from limbench.harness.sass.counts import stored
from limbench.harness.staleness import recompile
from limbench.harness.store import Record, listings
from limbench.harness.store.hardware import SUSTAINED
from limbench.harness.support.errors import Status, UsageError, VariantError
from limbench.harness.support.progress import in_parallel, say

Item = TypeVar("Item")
Prober = Callable[[str], Sequence[Record]]
"""What measures the pipes of an architecture."""


@dataclass(frozen=True)
class NewRun:
    verdicts: list[Verdict]
    directory: Path
    backend: str
    short_of_memory: bool


def prepare(cells: Mapping[Cell, Measures], arch: str, jobs: int | None = None) -> list[Verdict]:
    """Does all that a run of these cells can do without a GPU, and leaves it in the cache."""
    built = checker.build_all(list(cells), arch, jobs)
    ready = [Outcome(verdict) for verdict in built if verdict.status is Status.OK]
    recipes = checker.by_library((each.cell for each in ready), arch)
    in_parallel("Taking fingerprints", recompile.fingerprint, recipes, jobs)
    if _with_sass(ready):
        _extra("pipe rates", [], lambda: [pipes.prepare(arch)])
        count_instructions(ready, arch, [])
    batches = {each.cell: max(cells[each.cell].batches) for each in ready}
    warming.warm(batches, arch, batches, jobs)
    return built


def make_run(lineup: Lineup, results: Path, probe: Prober = pipes.measure) -> NewRun:
    plan, cells = lineup.plan, list(lineup.cells)
    method, block_sizes = plan.method, plan.block_sizes
    require_supported(list(plan.cells), "cuda")
    require_distinct(cells)
    device = device_for(
        cells, "Only variants for the CPU, such as gmp, can be timed here; check needs no GPU."
    )
    _require_same_gpu(lineup.figures, device)
    require_writable(results)

    target = device.arch if device else HOST
    probing = any(_has_kernel(cell) for cell in cells if cell not in block_sizes)
    notes = [f"The peer {name} was not given: see --peer." for name in lineup.absent]
    with gpu.sharing_cores(device):
        built = checker.build_all(cells, target)
        code = recording.identify(built, device)
        probing = probing and bool(_extra("pipe rates", notes, lambda: [pipes.prepare(target)]))
    timed = [Outcome(v, method, lineup.cells[v.cell]) for v in built if v.cell not in block_sizes]
    guests = [Guest(program, method, measures) for program, measures in lineup.programs.items()]
    applied = [verdict for verdict in built if verdict.cell in block_sizes]
    times_cpu = any(cell.configuration.device != "gpu" or cell in block_sizes for cell in cells)
    times_cpu |= any(program.on_cpu for program in lineup.programs)
    if device and device.exclusive:
        notes.append("The GPU is in exclusive-process mode, so the cells did not take turns.")
    with gpu.reserved(device, alone=True, times_cpu=times_cpu):
        started = datetime.now(UTC)
        bench.measure(timed, device, guests)
        in_blocks, block_times = blocks.measure(applied, block_sizes, target, method)
        outcomes = [*timed, *in_blocks]
        _require_something_to_store(outcomes)
        tables: dict[str, Sequence[Record]] = {
            "pipes.csv": _pipe_rates(probe, target, notes) if probing else [],
            "counters.csv": _counters(timed, target, notes) if plan.profile else [],
            "blocks.csv": [each.as_row() for each in block_times],
            SUSTAINED: [row for outcome in timed for row in _sustained_rows(outcome)],
        }
    if plan.with_openssl and not any(each.manifest.label == OPENSSL for each in lineup.programs):
        notes.append("No OpenSSL baseline: it has none of this run's operations on these curves.")
    notes += dict.fromkeys(filter(None, (program.note for program in lineup.programs)))
    notes += _energy_notes(timed)
    with gpu.sharing_cores(device):
        sass = count_instructions(timed, target, notes)

    figures, samples = list(lineup.figures), [r for each in block_times for r in each.sample_rows()]
    for guest in guests:
        rows = guest.program.rows(recording.name_of(device))
        figures += ({**row, "heat": guest.heat} for row in rows)
        samples += guest.program.sample_rows()
    files = {name: store.csv_text(rows) for name, rows in tables.items() if rows}
    files |= recording.files(outcomes, device, figures, samples)
    files["sass.json"] = recording.sass_text([record for record, _ in sass])
    files |= listings.files(sass)
    directory = recording.seal(
        results, plan.name, outcomes, code, device, started, files, notes=notes
    )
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


def _pipe_rates(probe: Prober, arch: str, notes: list[str]) -> Sequence[Record]:
    rows = _extra("pipe rates", notes, lambda: probe(arch))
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


def _energy_notes(outcomes: Sequence[Outcome]) -> list[str]:
    metered = [each for each in outcomes if each.ok and each.measures.energy]
    if metered and not any(each.ops_per_joule for each in metered):
        return ["No energy figures: they need a GPU with NVML's energy counter."]
    lacking = [each.cell for each in _with_sass(metered) if not each.ops_per_joule]
    return [f"No energy figure for {cell}: NVML's counter gave no reading." for cell in lacking]


def _sustained_rows(outcome: Outcome) -> Iterator[Record]:
    for batch, stretches in outcome.sustained.items():
        yield from sustain.rows(outcome.cell, batch, stretches)


def count_instructions(
    outcomes: Sequence[Outcome], arch: str, notes: list[str]
) -> list[tuple[Record, str | None]]:
    """Each cell's counts, and its packed listing."""

    def counts(outcome: Outcome) -> Sequence[tuple[Record, str | None]]:
        cell, kernel = outcome.cell, outcome.kernel if outcome.kernel.symbol else None
        return _extra(f"instruction counts for {cell}", notes, lambda: [stored(cell, arch, kernel)])

    counted = in_parallel("Counting instructions", counts, _with_sass(outcomes))
    return [pair for each in counted for pair in each]


def _with_sass(outcomes: Sequence[Outcome]) -> list[Outcome]:
    return [each for each in outcomes if each.ok and each.cell.configuration.variant.on_gpu]
