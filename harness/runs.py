"""Making a stored run: build, reserve the device, measure, count, and seal."""

import json
import re
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from limbench.harness import (
    bench,
    blocks,
    check,
    counters,
    gpu,
    openssl,
    peers,
    pipes,
    recording,
    store,
    sustain,
)
from limbench.harness.bench import Method, Outcome
from limbench.harness.build import HOST
from limbench.harness.cells import Cell, Verdict, require_supported
from limbench.harness.errors import Status, UsageError, VariantError
from limbench.harness.progress import in_parallel, say
from limbench.harness.sass.counts import count
from limbench.harness.store import Record


@dataclass(frozen=True)
class Made:
    verdicts: list[Verdict]
    directory: Path
    backend: str
    short_of_memory: bool


def make_run(
    cells: Sequence[Cell],
    results: Path,
    name: str,
    method: Method,
    *,
    peer_paths: Sequence[Path] = (),
    profile: bool = False,
    with_openssl: bool = False,
    block_sizes: Mapping[Cell, Sequence[int]] = {},
) -> Made:
    """A cell that has block sizes is timed in the application, and not by its launches."""
    require_supported(cells, "cuda")
    beside = [c for path in peer_paths if path.is_dir() for c in peers.cells_beside(path, cells)]
    figures = [row for path in peer_paths if not path.is_dir() for row in peers.read_figures(path)]
    cells = [*cells, *beside]
    require_distinct(cells)
    on_gpu = any(cell.configuration.variant.on_gpu and not cell.refusal() for cell in cells)
    instead = "Only variants for the CPU, such as gmp, can be timed here; check needs no GPU."
    device = gpu.require(instead) if on_gpu else gpu.find()
    gpu_name = device.name if device else store.NO_GPU
    if other := next((row["gpu"] for row in figures if row.get("gpu", gpu_name) != gpu_name), None):
        raise UsageError(f"a peer's figure is from {other}, and this run's GPU is {gpu_name}")
    require_writable(results)

    target = device.arch if device else HOST
    built = check.build_all(cells, target)
    notes: list[str] = []
    files: dict[str, str] = {}
    launched = [verdict for verdict in built if verdict.cell not in block_sizes]
    applied = [verdict for verdict in built if verdict.cell in block_sizes]
    probing = on_gpu and bool(launched)
    if probing:
        pipes.prepare(target)
    with gpu.reserved(device, alone=True):
        started = datetime.now(UTC)
        timed = bench.measure(launched, device, method)
        in_blocks, block_times = blocks.measure(applied, block_sizes, target, method)
        outcomes = [*timed, *in_blocks]
        shortage = next((outcome.shortage for outcome in outcomes if outcome.shortage), "")
        if shortage and not any(outcome.ok for outcome in outcomes):
            raise UsageError(shortage)
        if all(outcome.verdict.status is Status.UNSUPPORTED for outcome in outcomes):
            raise UsageError(outcomes[0].verdict.detail)
        if with_openssl:
            figures += openssl.measure((cell.problem for cell in cells), notes)
        if probing:
            try:
                files["pipes.csv"] = store.csv_text(pipes.measure(target))
            except (UsageError, VariantError) as error:
                notes.append(f"No pipe rates: {error}.")
        if profile:
            try:
                if rows := counters.profile(timed, target):
                    files["counters.csv"] = store.csv_text(rows)
            except UsageError as error:
                notes.append(f"No counters: {error}.")
    if method.energy and not any(outcome.ops_per_joule for outcome in outcomes):
        notes.append("No energy figures: they need a GPU with NVML's energy counter.")

    sass = _count_instructions(timed, target, notes)
    own = [row for outcome in outcomes for row in recording.measurement_rows(outcome, device)]
    measurements = [*own, *({**row, "gpu": gpu_name} for row in figures)]
    samples = [row for outcome in outcomes for row in recording.sample_rows(outcome)]
    if block_times:
        files["blocks.csv"] = store.csv_text(each.as_row() for each in block_times)
        samples += [row for each in block_times for row in each.sample_rows()]
    if loads := [(each.cell, *load) for each in timed for load in each.sustained.items()]:
        files[sustain.FILE_NAME] = store.csv_text(row for x in loads for row in sustain.rows(*x))
    verdicts = [outcome.verdict for outcome in outcomes]
    backend = check.backend_of(target)
    files |= {
        "measurements.csv": store.csv_text(measurements, store.MEASUREMENT_COLUMNS),
        "samples.csv": store.csv_text(samples, store.KEY),
        "cells.csv": store.csv_text(verdict.as_row(backend) for verdict in verdicts),
        "sass.json": "[\n" + ",\n".join(map(json.dumps, sass)) + "\n]\n",
    }
    for note in notes:
        say(note)
    manifest = {"name": name, "notes": notes, **recording.manifest(outcomes, sass, device, started)}
    leaf = f"{started:%Y%m%dT%H%M%SZ}-{re.sub(r'[^A-Za-z0-9]+', '-', name)}"
    directory = results / (gpu.slug(device.name) if device else "cpu") / leaf
    return Made(verdicts, store.seal(directory, manifest, files), backend, bool(shortage))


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


def _count_instructions(outcomes: Sequence[Outcome], arch: str, notes: list[str]) -> list[Record]:
    def record(outcome: Outcome) -> Record | None:
        try:
            return count(outcome.cell, arch, outcome.kernel)[0]
        except UsageError as error:
            notes.append(f"No instruction counts for {outcome.cell}: {error}.")
            return None

    kernels = [each for each in outcomes if each.ok and each.cell.configuration.variant.on_gpu]
    return [each for each in in_parallel("Counting instructions", record, kernels) if each]
