"""The main job: Snakemake on the package's Snakefile, in the present directory."""

import os
import shutil
import signal
import subprocess
import time
from collections.abc import Mapping, Sequence
from importlib.util import find_spec
from pathlib import Path

from limbench.harness.catalog import experiments
from limbench.harness.pipeline import cluster as clusters
from limbench.harness.pipeline.jobs import counting_failed
from limbench.harness.support import guards, paths
from limbench.harness.support.errors import UsageError, one_of
from limbench.harness.support.processes import python_running
from limbench.harness.support.progress import cores

SNAKEFILE = paths.PACKAGE / "Snakefile"


def run(
    names: Sequence[str],
    *,
    measure: bool,
    parts: Sequence[str] | None = None,
    peers: Sequence[Path] = (),
    gpu: str | None = None,
    jobs: int | None = None,
    arguments: Sequence[str] = (),
    arch: str | None = None,
    profile: str | None = None,
    cluster: Path | None = None,
) -> bool:
    """Whether every step succeeded. What is stored is drawn even if measuring failed.

    With `parts`, those of the campaign are measured, or all if it is empty.
    With a profile or a cluster file, the jobs are submitted, and `jobs` is how many at a time.
    If Snakemake's `arguments` name targets, those stand in the place of `all`.
    """
    _require_snakemake()
    settings = {"experiment": names, "peers": list(map(str, peers)), "gpu": [gpu] if gpu else []}
    settings |= {"arch": [arch] if arch else [], "parts": parts or []}
    if listed := next((v for values in settings.values() for v in values if "," in v), None):
        raise UsageError(f"'{listed}' has a comma, which Snakemake's settings cannot hold")
    for name in names:
        experiments.load(name)
    if peers and not measure:
        raise UsageError("--peer adds to a new run, and nothing is being measured")
    if profile or cluster:
        where = ["--profile", str(_profile_directory(profile or "slurm"))]
        where += ["--jobs", str(jobs)] if jobs else []
        clusters.load(cluster := cluster or clusters.DEFAULT)
        settings["cluster"] = [str(cluster)]
        unsaid = ["host", "reason"]  # with "rules" a failed job's log would not be shown
    else:
        where = ["--cores", str(jobs or cores())]
        unsaid = ["host", "rules"]
    snakemake, environment = python_running("snakemake", **_caches())
    targets = targets_in(arguments)
    options = [each for each in arguments if each not in (*targets, "--")]

    command = [*snakemake, "--snakefile", str(SNAKEFILE), *where, "--quiet", *unsaid]
    command += ["--workflow-profile", str(paths.PACKAGE / "profiles" / "default"), *options]
    # Snakemake keeps only the last --config, so that one has the arguments' settings too.
    config = [f"{key}={','.join(values)}" for key, values in settings.items() if values]
    config += _values_of("config", arguments)

    def make(*wanted: str, counts: str = "") -> bool:
        given = [*config, *[f"counts={counts}"] * bool(counts)]
        whole = [*command, *["--config"] * bool(given), *given, "--", *wanted]
        return _finished(whole, environment) == 0

    started = time.time()
    succeeded = [make("measure" if parts is None else "measure_all")] if measure else []
    succeeded.append(make(*targets or ["all"]))
    if not targets and counting_failed(started):
        # Snakemake holds back all that needs the missing counts, and with it the other variants'.
        make("draw", counts="finished")
    return all(succeeded)


def submit(snakefile: Path, profile: str, settings: Mapping[str, object]) -> bool:
    """Another Snakefile through a profile, and whether it succeeded. The caller holds a lock."""
    _require_snakemake()
    snakemake, environment = python_running("snakemake", **_caches())
    command = [*snakemake, "--snakefile", str(snakefile), "--nolock", "--rerun-incomplete"]
    command += ["--profile", str(_profile_directory(profile)), "--quiet", "host", "reason"]
    command += ["--config", *(f"{key}={value}" for key, value in settings.items())]
    return _finished(command, environment) == 0


def targets_in(arguments: Sequence[str]) -> list[str]:
    return _values_of("targets", arguments)


def _values_of(name: str, arguments: Sequence[str]) -> list[str]:
    """Only Snakemake knows which of its arguments are the values of options."""
    if not arguments:
        return []
    _require_snakemake()
    from snakemake.cli import get_argument_parser  # type: ignore[import-untyped]

    return list(getattr(get_argument_parser().parse_args(arguments), name) or [])


def _require_snakemake() -> None:
    if find_spec("snakemake") is None:
        raise UsageError("Snakemake is not installed here: pip install snakemake")


def profiles() -> dict[str, Path]:
    """The package's profiles and those under ./configs, which win where both have a name."""
    roots = (paths.CONFIGS, Path("configs"))
    files = (file for root in roots for file in sorted(root.glob("profiles/*/config.yaml")))
    return {file.parent.name: file.parent for file in files}


def _profile_directory(name: str) -> Path:
    """By its name, or by its path."""
    if "/" in name and not Path(name).is_dir():
        raise UsageError(f"there is no directory {name}, to hold a profile")
    if name == "slurm" and find_spec("snakemake_executor_plugin_slurm") is None:
        raise UsageError(
            "Snakemake's SLURM plugin is not installed here: install the `slurm` extra, "
            "or pip install snakemake-executor-plugin-slurm"
        )
    if name == "slurm" and shutil.which("sbatch") is None:
        raise UsageError("sbatch was not found. The slurm profile runs on a cluster's login node.")
    return Path(name) if "/" in name else profiles()[one_of("profile", name, profiles())]


def _caches() -> dict[str, str]:
    """Snakemake, Matplotlib and the CUDA driver would keep their caches in the home directory."""
    caches = Path("build", "tools").absolute()
    return {
        "MPLCONFIGDIR": os.environ.get("MPLCONFIGDIR", str(caches / "matplotlib")),
        "CUDA_CACHE_PATH": os.environ.get("CUDA_CACHE_PATH", str(caches / "cuda")),
        "XDG_CACHE_HOME": str(caches),
    }


def _finished(command: list[str], environment: dict[str, str]) -> int:
    """Snakemake and its jobs end with this process. On Ctrl-C it may first cancel a cluster's."""
    with guards.process_group() as group:
        process = subprocess.Popen(
            command, env=environment, stdin=subprocess.DEVNULL, process_group=group
        )
        try:
            return process.wait()
        except KeyboardInterrupt:
            os.killpg(group, signal.SIGINT)
            process.wait()
            raise
