"""What the Snakefile needs to know: which steps an experiment has, and when each is out of date."""

import shlex
import sys
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from limbench.harness import catalog, check, experiments, gpu, paths, sources, store
from limbench.harness.build import HOST
from limbench.harness.cells import Cell
from limbench.harness.errors import one_of

LIMBENCH = f"{shlex.quote(sys.executable)} -m limbench"


@cache
def _cells(experiment: str) -> tuple[dict[str, list[Cell]], list[str]]:
    declared = experiments.load(experiment)
    by_variant: dict[str, list[Cell]] = {}
    for cell in declared.cells:
        if not cell.refusal("cuda"):
            by_variant.setdefault(cell.configuration.variant.name, []).append(cell)
    return by_variant, declared.archs


def marker(step: str, experiment: str, variant: str) -> str:
    """The file that records one variant's `build`, `check` or `sass`.

    Its path holds a digest of the cells and of their libraries. So it is missing, and the step
    runs, exactly when something that the variant includes has changed.
    """
    by_variant, archs = _cells(experiment)
    targets = {
        "build": [gpu.default_arch()],
        "check": [gpu.default_arch() if gpu.find() else HOST],
        "sass": archs or [gpu.default_arch()],
    }[step]
    cells = by_variant[variant]
    libraries = [
        recipe.path.name for target in targets for recipe in check.by_library(cells, target)
    ]
    digest = sources.digest([*map(str, cells), *libraries])
    name = f"{variant}.{'txt' if step == 'build' else 'json'}"
    return f"build/{step}/{digest}/{quote(experiment, safe='')}/{name}"


def arguments(wildcards: Any) -> list[str]:
    """What selects the cells of a marker on the command line."""
    return [wildcards.variant, f"--experiment={unquote(wildcards.experiment)}"]


def build_marker(wildcards: Any) -> str:
    return marker("build", unquote(wildcards.experiment), wildcards.variant)


def drawing_inputs() -> list[Path]:
    """The stored runs, the analysis, and the sources, since an edit makes rows stale."""
    code = [paths.PACKAGE / "analysis", paths.INCLUDE, *catalog.directories().values()]
    files = (f for root in [*code, *store.directories(paths.RESULTS)] for f in root.rglob("*"))
    found = [file for file in files if file.is_file() and file.suffix != ".pyc"]
    return sorted([*found, paths.CONFIGS / "colours.yaml"])


def markers(step: str, names: list[str]) -> list[str]:
    return [
        marker(step, name, variant)
        for name in names
        for variant, cells in _cells(name)[0].items()
        if step != "sass" or cells[0].configuration.variant.on_gpu
    ]


def settings(config: Mapping[str, object]) -> dict[str, list[str]]:
    """Those of `snakemake --config`, whose items are separated by commas."""
    given = {"experiment": "quick", "peers": "", "gpu": ""}
    given |= {one_of("setting", key, given): str(value) for key, value in config.items()}
    return {key: list(filter(None, text.split(","))) for key, text in given.items()}


def bench_commands(names: list[str], peers: list[str], *flags: str) -> str:
    """One stored run for each experiment, one after the other, whatever became of the last."""
    options = [*flags, *(f"--peer={path}" for path in peers)]
    commands = (shlex.join(["bench", f"--experiment={name}", *options]) for name in names)
    return (
        f"status=0; {''.join(f'{LIMBENCH} {each} || status=$?; ' for each in commands)}exit $status"
    )
