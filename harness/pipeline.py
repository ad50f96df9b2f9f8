"""What the Snakefile needs to know: which steps an experiment has, and when each is out of date."""

import shlex
import sys
from collections.abc import Mapping
from functools import cache

from limbench.harness import check, experiments, gpu, sources
from limbench.harness.build import HOST
from limbench.harness.cells import Cell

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
    return f"build/{step}/{digest}/{experiment}/{variant}.{'txt' if step == 'build' else 'json'}"


def markers(step: str, names: list[str]) -> list[str]:
    return [
        marker(step, name, variant)
        for name in names
        for variant, cells in _cells(name)[0].items()
        if step != "sass" or cells[0].configuration.variant.on_gpu
    ]


def listed(config: Mapping[str, object], key: str, default: str = "") -> list[str]:
    """A setting of `snakemake --config`, whose items are separated by commas."""
    return [item for item in str(config.get(key) or default).split(",") if item]


def bench_commands(names: list[str], peers: list[str], *flags: str) -> str:
    """One stored run for each experiment, one after the other, whatever became of the last."""
    options = [*flags, *(f"--peer={path}" for path in peers)]
    commands = (shlex.join(["bench", f"--experiment={name}", *options]) for name in names)
    return (
        f"status=0; {''.join(f'{LIMBENCH} {each} || status=$?; ' for each in commands)}exit $status"
    )
