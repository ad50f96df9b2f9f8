"""From measured outcomes to the rows and the manifest of a stored run."""

import json
import os
import platform
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from statistics import median

from limbench.harness import store
from limbench.harness.build.recipes import HOST, recipe_for
from limbench.harness.catalog.cells import Cell, Verdict
from limbench.harness.catalog.measures import Metric
from limbench.harness.check.checker import backend_of
from limbench.harness.device.gpu import Gpu, slug
from limbench.harness.device.telemetry import Sensors
from limbench.harness.measure import samples
from limbench.harness.measure.bench import Outcome
from limbench.harness.measure.timing import Timer
from limbench.harness.staleness import fingerprints, recompile
from limbench.harness.staleness.fingerprints import Fingerprint
from limbench.harness.store import KEY, MEASUREMENT_COLUMNS, Record, csv_text
from limbench.harness.store import NO_GPU as NO_GPU
from limbench.harness.support import paths, processes
from limbench.harness.support.errors import Status
from limbench.harness.support.progress import cores, in_parallel
from limbench.harness.support.version import __version__


def name_of(gpu: Gpu | None) -> str:
    return gpu.name if gpu else NO_GPU


def place(results: Path, gpu: Gpu | None, started: datetime, subject: str) -> Path:
    leaf = f"{started:%Y%m%dT%H%M%SZ}-{re.sub(r'[^A-Za-z0-9]+', '-', subject)}"
    return results / (slug(gpu.name) if gpu else "cpu") / leaf


def files(
    outcomes: Sequence[Outcome],
    gpu: Gpu | None,
    peer_figures: Sequence[Record] = (),
    more_samples: Sequence[Record] = (),
) -> dict[str, str]:
    """Those that every run and every tuning has."""
    measurements = [row for outcome in outcomes for row in measurement_rows(outcome, gpu)]
    measurements += [{**row, "gpu": name_of(gpu)} for row in peer_figures]
    rounds = [row for outcome in outcomes for row in sample_rows(outcome)]
    backend = backend_of(gpu.arch if gpu else HOST)
    return {
        "measurements.csv": csv_text(measurements, MEASUREMENT_COLUMNS),
        "samples.csv": csv_text([*rounds, *more_samples], KEY),
        "cells.csv": csv_text(outcome.verdict.as_row(backend) for outcome in outcomes),
    }


def sass_text(records: Sequence[Record]) -> str:
    return "[\n" + ",\n".join(map(json.dumps, records)) + "\n]\n"


def measurement_rows(outcome: Outcome, gpu: Gpu | None) -> Iterator[Record]:
    """None for a cell that failed: it has no speed."""
    cell, variant = outcome.cell, outcome.cell.configuration.variant
    largest = max((timer.batch for timer in outcome.timers_of(Metric.THROUGHPUT)), default=0)
    for timer in outcome.timers_of(Metric.THROUGHPUT):
        single, whole = (
            next((median(_rates(each)) for each in outcome.timers_of(figure)), None)
            for figure in (Metric.LATENCY, Metric.END_TO_END)
        )
        yield {
            **cell.key,
            "bits": cell.problem.params.bits,
            "gpu": name_of(gpu),
            "batch": timer.batch,
            **samples.summary(timer.samples, timer.operations),
            "verified": True,
            "constant_time": cell.configuration.constant_time(cell.problem.op.name),
            "origin": "peer" if variant.peer_version else "own",
            "device": cell.configuration.device,
            "version": variant.peer_version,
            "latency_s": single and 1 / single,
            "end_to_end_ops_per_s": whole if timer.batch == largest else None,
            "ops_per_joule": outcome.ops_per_joule.get(timer.batch),
            "lanes": outcome.kernel.lanes,
            "table_bytes": outcome.kernel.table_bytes or None,
            "scratch_bytes": outcome.kernel.scratch_bytes or None,
            **asdict(timer.launch),
            "heat": outcome.heat,
            "compared": timer.compared,
        }


def sample_rows(outcome: Outcome) -> Iterator[Record]:
    for timer in outcome.timers:
        launch = {"figure": timer.figure, "batch": timer.batch, "chain": timer.launch.chain}
        yield from samples.rows(timer.samples, {**outcome.cell.key, **launch})


def _rates(timer: Timer) -> list[float]:
    return [timer.operations / sample.seconds for sample in timer.samples]


def identify(built: Sequence[Verdict], gpu: Gpu | None) -> dict[Cell, Fingerprint]:
    """Before the timing, so that an edit meanwhile makes the rows stale and not the reverse."""
    target = gpu.arch if gpu else HOST
    recipes = {v.cell: recipe_for(v.cell, target) for v in built if v.status is Status.OK}
    distinct = list(dict.fromkeys(recipes.values()))
    taken = dict(zip(distinct, in_parallel(None, recompile.fingerprint, distinct), strict=True))
    return {cell: taken[recipe] for cell, recipe in recipes.items()}


def seal(
    results: Path,
    name: str,
    outcomes: Sequence[Outcome],
    code: Mapping[Cell, Fingerprint],
    gpu: Gpu | None,
    started: datetime,
    files: Mapping[str, str],
    /,
    **facts: object,
) -> Path:
    """Stores the files as a run, with what identifies the machine and each cell's code."""
    code = {each.cell: code[each.cell] for each in outcomes if each.ok}
    recipes = (recipe_for(cell, gpu.arch if gpu else HOST) for cell in code)
    manifest = {
        **{"name": name, "notes": [], **facts},
        **_circumstances(outcomes, gpu, started),
        "toolkit": next((each.toolkit for each in code.values() if each.toolkit), None),
        "flags": {recipe.name: " ".join(recipe.all_flags) for recipe in recipes},
        "configurations": [recompile.as_stored(*each) for each in code.items()],
    }
    own = (each for cell, each in code.items() if not cell.configuration.variant.peer_version)
    files = {**files, fingerprints.FILE_NAME: fingerprints.as_text(own)}
    return store.seal(place(results, gpu, started, name), manifest, files)


def _circumstances(
    outcomes: Sequence[Outcome], gpu: Gpu | None, started: datetime
) -> dict[str, object]:
    moduli = {outcome.cell.problem.params for outcome in outcomes}
    return {
        "created": started.isoformat(timespec="milliseconds"),
        "limbench": __version__,
        "commit": _commit(),
        "gpu": name_of(gpu),
        "arch": gpu and gpu.arch,
        "multiprocessors": gpu and gpu.multiprocessors,
        "threads_per_multiprocessor": gpu and gpu.threads_per_multiprocessor,
        "shared_bytes_per_multiprocessor": gpu and gpu.shared_bytes_per_multiprocessor,
        "reserved_shared_bytes_per_block": gpu and gpu.reserved_shared_bytes_per_block,
        "driver": gpu and Sensors().driver_version(),
        "cpu": _cpu(),
        "cores": cores(),
        "moduli": {each.name: hex(each.p) for each in sorted(moduli, key=lambda each: each.p)},
    }


def _commit() -> str | None:
    """LIMBENCH_COMMIT names it for a copy of the tree that has no git history."""
    root = paths.PACKAGE.parent
    if given := os.environ.get("LIMBENCH_COMMIT"):
        return given
    if not (root / ".git").exists():
        return None
    try:
        # `git describe --dirty` takes the index's lock, which would stay if it were killed.
        head = processes.run(["git", "rev-parse", "HEAD"], cwd=root)
        changed = processes.run(["git", "--no-optional-locks", "status", "-suno"], cwd=root).stdout
        return None if head.returncode else head.stdout.strip() + "-dirty" * bool(changed)
    except OSError:
        return None


def _cpu() -> str:
    match = re.search(r"model name\s*:\s*(.+)", Path("/proc/cpuinfo").read_text())
    return match[1] if match else platform.machine()
