"""Check, time and disassemble big modular arithmetic on GPUs."""

from importlib import import_module
from typing import TYPE_CHECKING

from limbench.harness.support.version import __version__ as __version__

_HOMES = {
    **dict.fromkeys(("bench", "check", "evaluate", "export", "load_runs", "run"), "api"),
    **dict.fromkeys(("UsageError", "VariantError"), "harness.support.errors"),
    **dict.fromkeys(("from_words", "to_words"), "harness.tools.arrays.integers"),
    "INFINITY": "harness.operations.cases",
    "ItemStatus": "harness.abi",
    "kernel": "harness.tools.arrays.choosing",
}

__all__ = [
    "INFINITY",
    "ItemStatus",
    "UsageError",
    "VariantError",
    "bench",
    "check",
    "evaluate",
    "export",
    "from_words",
    "kernel",
    "load_runs",
    "run",
    "to_words",
]

if TYPE_CHECKING:
    from limbench.api import bench, check, evaluate, export, load_runs, run
    from limbench.harness.abi import ItemStatus
    from limbench.harness.operations.cases import INFINITY
    from limbench.harness.support.errors import UsageError, VariantError
    from limbench.harness.tools.arrays.choosing import kernel
    from limbench.harness.tools.arrays.integers import from_words, to_words
else:

    def __getattr__(name: str) -> object:
        """Each name loads only what it needs. The command line should not wait for pandas."""
        if name not in _HOMES:
            raise AttributeError(f"module 'limbench' has no attribute '{name}'")
        return getattr(import_module(f"limbench.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
