"""Right answers take long, so they are worked out in child processes, once, and kept in the cache.

They are filed under a digest of the code that makes them, so an edit never meets an old answer.
"""

import hashlib
import os
import pickle
import shutil
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import fields, is_dataclass
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, TypeVarTuple

import numpy as np

from limbench.harness import abi
from limbench.harness.operations.problems import Operation
from limbench.harness.support import locks, paths
from limbench.harness.support.processes import across_cores

Arguments = TypeVarTuple("Arguments")
Outcome = TypeVar("Outcome")

_DAY = 24 * 3600
_IDLE_CODE, _IDLE_ANSWER = _DAY, 7 * _DAY
"""The seconds without use after which they go: all that other code has kept, and one answer."""


def once(function: Callable[[*Arguments], Outcome], *arguments: *Arguments) -> Outcome:
    """The function may do nothing but compute, from its arguments alone."""
    return each(function, [arguments])[0]


def each(function: Callable[..., Outcome], calls: Sequence[tuple[Any, ...]]) -> list[Outcome]:
    """As `once`, for several calls on every core. Whoever wants the same meanwhile waits."""
    file = path_for(function.__module__, function.__qualname__, calls)
    if (outcomes := _read(file)) is None:
        with locks.exclusive(file.with_suffix(".lock")):
            if (outcomes := _read(file)) is None:
                outcomes = across_cores(function, calls, always=True)
                with paths.replacing(file) as draft:
                    draft.write_bytes(pickle.dumps(outcomes))
    return outcomes


def _read(file: Path) -> list[Any] | None:
    try:
        return list(pickle.loads(file.read_bytes())) if is_kept(file) else None
    except (FileNotFoundError, EOFError, pickle.UnpicklingError):  # removed, or copied in part
        return None


def is_kept(file: Path) -> bool:
    """To ask counts as a use."""
    with suppress(OSError):
        os.utime(file)
    return file.exists()


def path_for(*key: object) -> Path:
    directory = _directory(paths.cache())
    directory.mkdir(parents=True, exist_ok=True)  # the cache may be deleted at any time
    return directory / hashlib.sha256(_spelled(key).encode()).hexdigest()[:32]


def _spelled(key: object) -> str:
    if isinstance(key, Operation):
        return key.name
    if is_dataclass(key):
        return type(key).__name__ + _spelled([getattr(key, each.name) for each in fields(key)])
    if isinstance(key, list | tuple):
        return f"({','.join(map(_spelled, key))})"
    return hex(key) if isinstance(key, int) else repr(key)


@cache
def _directory(root: Path) -> Path:
    """A cache that cannot be written, as on another user's node, keeps them for one command."""
    directory = root / ".answers" / _code_digest()
    try:
        directory.mkdir(parents=True, exist_ok=True)
        os.utime(directory)
    except OSError:
        return paths.temporary_directory()
    _remove_idle(directory.parent, _IDLE_CODE, shutil.rmtree)
    _remove_idle(directory, _IDLE_ANSWER, Path.unlink)
    return directory


def _remove_idle(directory: Path, seconds: float, remove: Callable[[Path], None]) -> None:
    for entry in directory.iterdir():
        with suppress(OSError):  # another process may be removing it too
            if time.time() - entry.stat().st_mtime > seconds:
                remove(entry)


def _code_digest() -> str:
    """With the versions that random draws and pickles depend on."""
    versions = f"{sys.version_info[:2]} {np.__version__}".encode()
    packages = Path(__file__).parent, Path(abi.__file__).parent
    sources = (file.read_bytes() for each in packages for file in sorted(each.rglob("*.py")))
    return hashlib.sha256(b"".join([versions, *sources])).hexdigest()[:16]
