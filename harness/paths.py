"""Where the package keeps its data, and where commands write."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

PACKAGE = Path(__file__).parent.parent
VARIANTS = (PACKAGE / "variants").resolve()
CONFIGS = (PACKAGE / "configs").resolve()
INCLUDE = (PACKAGE / "harness" / "include").resolve()

RESULTS = Path("results")


def cache() -> Path:
    """The directory of built libraries. It may be copied to another machine, or deleted."""
    return Path(os.environ.get("LIMBENCH_CACHE") or "build/cache").resolve()


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """A scratch path that becomes `target` in one step, if the block ends well."""
    target.parent.mkdir(parents=True, exist_ok=True)
    scratch = target.with_name(f".{uuid4().hex}-{target.name}")
    try:
        yield scratch
        scratch.replace(target)
    finally:
        scratch.unlink(missing_ok=True)


def write_text(target: Path, text: str) -> None:
    with replacing(target) as scratch:
        scratch.write_text(text, encoding="utf-8")
