"""What an earlier `evaluate` chose and built, for as long as the files behind it are unchanged.

To choose a cell and find its library takes milliseconds, and for `best` much more. To see that
nothing has changed takes a hundred calls of stat.
"""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from limbench.harness.catalog.manifest import FILE_NAME
from limbench.harness.selection import best
from limbench.harness.support import forks, paths
from limbench.harness.tools.evaluate.evaluation import Evaluation
from limbench.harness.tools.evaluate.evaluator import Evaluator

_MOST_RECALLED = 64
_SETTLED_NANOSECONDS = 2 * 10**9
"""File systems keep coarse times. A file that is newer may have changed since it was read."""

_Stamp = tuple[int, int] | None


@dataclass(frozen=True)
class _Recalled:
    evaluator: Evaluator
    stamps: dict[str, _Stamp]


_recalled: dict[object, _Recalled] = {}


@contextmanager
def evaluator(asked: Evaluation) -> Iterator[Evaluator]:
    key, started = (asked, paths.cache(), *os.environ.items()), time.time_ns()
    known = _recalled.get(key)
    if known and any(_stamp(path) != stamp for path, stamp in known.stamps.items()):
        known = None
    with known.evaluator.again() if known else asked.evaluator() as opened:
        yield opened
    if known and opened.pool.libraries == known.evaluator.pool.libraries:
        return
    stamps = {path: _stamp(path) for path in map(str, _grounds(asked, opened))}
    if all(stamp[1] < started - _SETTLED_NANOSECONDS for stamp in stamps.values() if stamp):
        with forks.barred:
            _recalled[key] = _Recalled(opened, stamps)
            if len(_recalled) > _MOST_RECALLED:
                del _recalled[next(iter(_recalled))]


def _stamp(path: str) -> _Stamp:
    try:
        status = os.stat(path)  # noqa: PTH116 (pathlib would take most of the time)
    except (OSError, ValueError):
        return None
    return status.st_ino, status.st_ctime_ns


def _grounds(asked: Evaluation, used: Evaluator) -> Iterator[Path]:
    """The files that were read, and the places where a new one would have been."""
    for name in (asked.variant, asked.variant.rpartition(":")[0]):
        yield Path(name, FILE_NAME)
    for root in (paths.VARIANTS, Path("variants")):
        yield root
        yield from (directory / FILE_NAME for directory in root.glob("*"))
    if best.is_meant(asked.variant):
        for root in (asked.results, asked.results / best.TUNINGS):
            yield from (root, *root.glob("*"))
    for recipe, library in used.pool.libraries.values():
        yield from (root / name for name in library.files for root in recipe.include_dirs)
        for _, directory in recipe.mounts:
            yield from (directory / FILE_NAME, *directory.glob("**/"))
