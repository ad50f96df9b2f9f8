"""The suites of `limbench time`: whole tasks, done as a user would do them.

A suite is a module here, and is found by being here. It has

    def timings(setting: tasks.Setting) -> Iterable[tasks.Timing]

which verifies whatever it times, and raises VariantError on a wrong result. The tools that it
drives take their own share of the GPU, so it holds no lock while they run.
"""

import pkgutil
from datetime import UTC, datetime
from importlib import import_module
from pathlib import Path

from limbench.harness.device import gpu
from limbench.harness.measure import runs, tasks
from limbench.harness.support.errors import one_of


def names() -> list[str]:
    return [each.name for each in pkgutil.iter_modules(__path__)]


def measure(name: str, results: Path, *, quick: bool = False, program: Path | None = None) -> Path:
    """Returns the directory of the stored run."""
    suite = import_module(f"{__name__}.{one_of('suite', name, names())}")
    runs.require_writable(results)
    setting, started = tasks.Setting(gpu.find(), quick, program), datetime.now(UTC)
    timings = list(suite.timings(setting))
    return tasks.seal(results, f"time-{name}", timings, setting.gpu, started)
