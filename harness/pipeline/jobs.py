"""What the Snakefile needs to know: its jobs, their arguments and what each asks for."""

import re
import shlex
import sys
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from limbench.harness.build import sources, toolchain
from limbench.harness.build.recipes import HOST
from limbench.harness.catalog import experiments
from limbench.harness.catalog.cells import Cell
from limbench.harness.check import checker
from limbench.harness.device import gpu
from limbench.harness.pipeline import cluster, inputs
from limbench.harness.pipeline.cluster import Cluster
from limbench.harness.support.errors import UsageError, one_of

_PYTHON = shlex.quote(sys.executable).replace("{", "{{").replace("}", "}}")
SHELL_PREFIX = (
    "set -euo pipefail; "
    f'limbench() {{{{ {_PYTHON} -m limbench "$@"; }}}}; '
    f'limbench-step() {{{{ {_PYTHON} -m limbench.analysis.report.steps "$@"; }}}}; '
)
"""A rule's commands run in Snakemake's own Python, whatever is on PATH. Snakemake formats this."""

_LIBRARIES_FOR_A_CORE, _MOST_CORES = 4, 8
_THIS_MACHINE = "here"


@dataclass(frozen=True)
class Settings:
    """Those of `snakemake --config`."""

    experiments: list[str]
    parts: list[str]
    """Of the campaign. None at all means every part."""
    peers: list[str]
    gpu: list[str]
    """The directory of results to draw, if one is named."""
    arch: str
    """What builds and counts are for."""
    cluster: Cluster | None
    finished_counts: bool
    """Whether to draw the instruction counts that are there, and not wait for all."""

    @property
    def checks_on_host(self) -> bool:
        """A cluster's checks do not queue for a GPU, where bench checks each cell anyway."""
        return self.cluster is not None or gpu.find() is None

    @property
    def archs(self) -> dict[str, str]:
        """Of each kind of GPU that measures."""
        if self.cluster is None:
            return {_THIS_MACHINE: gpu.default_arch()}
        return {kind: nodes.arch for kind, nodes in self.cluster.gpus.items()}


def settings(config: Mapping[str, object]) -> Settings:
    """The items of a setting are separated by commas."""
    given = {"experiment": "quick", "peers": "", "gpu": "", "arch": "", "cluster": ""}
    given |= {"counts": "all", "parts": ""}
    for key, value in config.items():
        given[one_of("setting", key, given)] = "" if value is None else str(value)
    items = {key: list(dict.fromkeys(filter(None, text.split(",")))) for key, text in given.items()}
    if len(items["arch"]) > 1:
        raise UsageError("arch is one architecture. An experiment's `archs` may list several.")
    site = cluster.load(Path(given["cluster"])) if given["cluster"] else None
    arch = given["arch"] or (next(iter(site.gpus.values())).arch if site else gpu.default_arch())
    finished = one_of("value of counts", given["counts"], ["all", "finished"]) == "finished"
    return Settings(
        items["experiment"], items["parts"], items["peers"], items["gpu"], arch, site, finished
    )


def _escaped(experiment: str) -> str:
    """As a directory. It is also part of the name of a log, in which SLURM would expand a %."""
    return quote(experiment, safe="").replace("%", "+")


def experiment_of(wildcards: Any) -> str:
    return unquote(wildcards.experiment.replace("+", "%"))


@cache
def _cells(experiment: str, arch: str | None = None) -> tuple[dict[str, list[Cell]], list[str]]:
    declared = experiments.load(experiment, arch or gpu.default_arch())
    by_variant: dict[str, list[Cell]] = {}
    for cell in declared.cells:
        if not cell.refusal("cuda"):
            by_variant.setdefault(cell.configuration.variant.name, []).append(cell)
    return by_variant, declared.archs


def _sass_archs(experiment: str, given: Settings) -> list[str]:
    """A generation that is newer than the toolkit is left out: CUDA 12.4 has no sm_100."""
    wanted = _cells(experiment)[1]
    known = [a for a in wanted if _generation(a) <= _newest_generation() or toolchain.toolkit(a)]
    return known or wanted or [given.arch]


def _generation(text: str) -> int:
    """The newest that the text names."""
    return max(map(int, re.findall(r"sm_(\d+)", text)), default=0)


@cache
def _newest_generation() -> int:
    nvcc = toolchain.find_cuda_tool("nvcc")
    return max(map(_generation, toolchain.architectures(nvcc))) if nvcc else 0


def cells_digest(wildcards: Any) -> str:
    """An experiment may gain a cell, and no library."""
    return sources.digest(map(str, _cells(experiment_of(wildcards))[0][wildcards.variant]))


def counting_failed(since: float) -> bool:
    """Whether a `sass` job has started since then, and has left no counts."""
    logs = Path("build", "logs", "sass").glob("*/*.log")
    started = (log for log in logs if log.stat().st_mtime >= since)
    return any(not _counts_file(log.parent.name, log.stem).exists() for log in started)


def _counts_file(directory: str, variant: str) -> Path:
    return Path("build", "sass", directory, f"{variant}.json")


@cache
def _listing(path: Path, experiment: str, variant: str, *targets: str) -> Path:
    """A check on the host takes the defaults of this machine's GPU."""
    cells = {t: _cells(experiment, None if t == HOST else t)[0][variant] for t in targets}
    recipes = (
        recipe
        for target in targets
        for recipe, held in checker.by_library(cells[target], target).items()
        if not all(cell.refusal(checker.backend_of(target)) for cell in held)
    )
    inputs.refresh(path, dict.fromkeys(recipes))
    return path


@dataclass(frozen=True)
class Jobs:
    """The arguments, inputs, threads and resources of the rules, from each job's wildcards."""

    given: Settings
    cores: Callable[[], int]
    """Snakemake's --cores, which it does not have when it submits to a cluster."""
    is_main: bool = True
    """False on a cluster's node, which runs one job and decides nothing."""

    def validate(self, counted: Iterable[str]) -> None:
        """Snakemake would wrap an error from a rule's function in a traceback."""
        for name in (*self.given.experiments, *counted) if self.is_main else ():
            _cells(name)

    def checks(self) -> list[str]:
        return [
            f"build/check/{_escaped(name)}/{variant}.json"
            for name in self.given.experiments
            for variant in _cells(name)[0]
        ]

    def counts(self, wildcards: Any) -> list[Path]:
        name = experiment_of(wildcards)
        files = (
            _counts_file(_escaped(name), variant)
            for variant, cells in _cells(name)[0].items()
            if cells[0].configuration.variant.on_gpu
        )
        return [file for file in files if file.exists() or not self.given.finished_counts]

    def libraries(self, rule: str) -> Callable[[Any], Path]:
        """The input that stands for the sources of a job of `build`, `check` or `sass`."""

        def listing(wildcards: Any) -> Path:
            name, variant = experiment_of(wildcards), wildcards.variant
            path = Path("build", "libraries", rule, wildcards.experiment, f"{variant}.txt")
            if not self.is_main:
                return path
            if rule == "sass":
                return _listing(path, name, variant, *_sass_archs(name, self.given))
            checked_on = HOST if self.given.checks_on_host else gpu.default_arch()
            return _listing(path, name, variant, checked_on if rule == "check" else self.given.arch)

        return listing

    def gpu(self, _wildcards: Any) -> list[str]:
        """Which GPU's runs to draw."""
        if self.given.gpu:
            return [f"gpu={self.given.gpu[-1]}"]
        return [f"here={found.name}"] if (found := gpu.find()) else []

    def cells(self, wildcards: Any) -> list[str]:
        return [wildcards.variant, f"--experiment={experiment_of(wildcards)}"]

    def build(self, wildcards: Any) -> list[str]:
        return [*self.cells(wildcards), f"--arch={self.given.arch}"]

    def check(self, wildcards: Any) -> list[str]:
        return self.cells(wildcards) + ["--backend=host"] * (self.given.cluster is not None)

    def sass(self, wildcards: Any) -> list[str]:
        archs = _sass_archs(experiment_of(wildcards), self.given)
        return [*self.cells(wildcards), f"--arch={','.join(archs)}"]

    def prepare(self, wildcards: Any) -> list[str]:
        name = experiment_of(wildcards)
        on_gpu = any(each[0].configuration.variant.on_gpu for each in _cells(name)[0].values())
        return [f"--experiment={name}", f"--arch={wildcards.arch}"] + ["--probes"] * on_gpu

    def bench(self, wildcards: Any) -> list[str]:
        options = [f"--experiment={experiment_of(wildcards)}"]
        options += ["--profile"] * (wildcards.target == "profile")
        return options + [f"--peer={path}" for path in self.given.peers]

    @property
    def campaign(self) -> list[str]:
        """The options of `build` and `bench` for it."""
        parts = [f"--part={name}" for name in self.given.parts]
        return ["--all", *parts, *(f"--peer={path}" for path in self.given.peers)]

    def before_campaign(self, wildcards: Any) -> list[str]:
        """On a cluster it is built on the CPU nodes. Elsewhere it builds what it lacks."""
        arch = self.given.archs[wildcards.kind]
        return [f"build/prepare-all/{arch}.done"] if self.given.cluster else []

    def campaign_threads(self, wildcards: Any) -> int:
        """It times the CPU too, so it has all the cores."""
        return self.bench_threads(wildcards) if self.given.cluster else self.cores()

    @property
    def most_threads(self) -> int:
        return self.given.cluster.cpu.cores if self.given.cluster else _MOST_CORES

    def threads(self, wildcards: Any) -> int:
        """A job with few libraries would leave a second core idle, so it gets one."""
        by_variant, archs = _cells(experiment_of(wildcards))
        count = len(checker.by_library(by_variant[wildcards.variant], self.given.arch))
        libraries = count * max(1, len(archs))
        return min(self.most_threads, -(-libraries // _LIBRARIES_FOR_A_CORE))

    def bench_threads(self, wildcards: Any) -> int:
        """On one machine, each GPU's share of the cores: so many jobs run as there are GPUs."""
        if self.given.cluster:
            return self.given.cluster.gpus[wildcards.kind].cores
        return max(1, self.cores() // _local_gpus())

    @property
    def resources(self) -> Mapping[str, int | str]:
        return self.given.cluster.cpu.resources if self.given.cluster else {}

    @property
    def bench_resources(self) -> dict[str, Callable[[Any], int | str | None]]:
        kinds = self.given.cluster.gpus if self.given.cluster else {}

        def reader(name: str) -> Callable[[Any], int | str | None]:
            return lambda wildcards: kinds[wildcards.kind].resources.get(name)

        return {name: reader(name) for nodes in kinds.values() for name in nodes.resources}

    def timings(self, target: str) -> list[str]:
        """The output of each job of `measure` or `profile`."""
        return [
            f"build/{target}/{kind}/{_escaped(name)}.done"
            for kind in self.given.archs
            for name in self.given.experiments
        ]

    def bench_priority(self, wildcards: Any) -> int:
        """In the order given, since the report takes the newest measurement of a cell."""
        names, name = self.given.experiments, experiment_of(wildcards)
        return len(names) - names.index(name) if name in names else 0

    def before_bench(self, wildcards: Any) -> list[str]:
        if self.given.cluster is None and _local_gpus() == 1:
            return []
        # On one machine every experiment is built first, so that no compiler runs beside a timing.
        built = [experiment_of(wildcards)] if self.given.cluster else self.given.experiments
        arch = self.given.archs[wildcards.kind]
        return [f"build/prepare/{arch}/{_escaped(name)}.txt" for name in built]


def _local_gpus() -> int:
    """Without any, the CPU is the one device."""
    return len(gpu.alike(found)) if (found := gpu.find()) else 1
