"""Batches that are part of the way through a stage, each in a file beside the journal.

FILE.CURVES-NUMBER-B1-ID.unfinished holds one. CURVES is the seed, or s and a digest of the sigma,
or f and one of the resumed file. NUMBER is a digest, and B1 is where the batch was going. The name
may end after NUMBER, and such a batch belongs to the first job that can use it.
"""

import hashlib
import os
import re
import secrets
import zipfile
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from limbench.harness.abi import from_words, to_words
from limbench.harness.support import paths
from limbench.harness.support.progress import say
from limbench.harness.tools.factor.batch import Batch
from limbench.harness.tools.factor.plan import Source

# It has no dot of its own, so it never matches a checkpoint of the resume file FILE.2.
_SUFFIX = r"\.(\d+|[sf]\w{16})-(\w{16})(?:-(\d+)-\w+)?\.unfinished"


@dataclass(frozen=True)
class Checkpoint:
    path: Path
    n: int
    curves: str
    b1: int | None

    @property
    def seed(self) -> int | None:
        return int(self.curves) if self.curves.isdigit() else None

    def read(self) -> Batch | None:
        try:
            with self.path.open("rb") as file, np.load(file) as kept:
                # A file may end after `done`: it is then in stage 1, on the number itself.
                modulus = from_words(kept["modulus"])[0] if "modulus" in kept else self.n
                bounds = int(kept["done"]), int(kept.get("covered", 0))
                return Batch(modulus, kept["indices"], kept["numbers"], *bounds)
        except FileNotFoundError:
            return None
        except (ValueError, KeyError, EOFError, zipfile.BadZipFile):
            say(f"{self.path} is damaged, so its curves start again.")
            self.remove()
            return None

    def write(self, batch: Batch) -> None:
        """In place of the one before."""
        if not batch:
            self.remove()
            return
        with paths.replacing(self.path) as draft, draft.open("wb") as file:
            np.savez(
                file,
                modulus=to_words([batch.modulus], batch.numbers.shape[2]),
                indices=batch.indices,
                numbers=batch.numbers,
                done=batch.done,
                covered=batch.covered,
            )
            file.flush()
            os.fsync(file.fileno())

    def remove(self) -> None:
        self.path.unlink(missing_ok=True)


class Checkpoints:
    """Those that earlier jobs left beside a journal. The caller holds its lock."""

    def __init__(self, journal: Path) -> None:
        self._journal = journal
        self._of_number: dict[str, list[tuple[Path, str, int | None]]] = defaultdict(list)
        pattern = re.compile(re.escape(journal.name) + _SUFFIX, re.ASCII)
        found = {p: m for p in journal.parent.iterdir() if (m := pattern.fullmatch(p.name))}
        for path in sorted(found, key=lambda path: path.stat().st_mtime_ns):
            curves, number, b1 = found[path].groups()
            self._of_number[number].append((path, curves, int(b1) if b1 else None))

    def of(self, n: int, source: Source | None = None) -> list[Checkpoint]:
        """The oldest first. With a source, only those of its curves, but for any B1."""
        every = (Checkpoint(p, n, c, b1) for p, c, b1 in self._of_number.get(_digest(n), []))
        return [each for each in every if source is None or each.curves == _curves(source)]

    def new(self, n: int, source: Source, b1: int) -> Checkpoint:
        suffix = f".{_curves(source)}-{_digest(n)}-{b1}-{secrets.token_hex(4)}.unfinished"
        return Checkpoint(Path(f"{self._journal}{suffix}"), n, _curves(source), b1)


def _curves(source: Source) -> str:
    return str(source.value) if source.kind == "seed" else source.kind[0] + _digest(source.value)


def _digest(number: int) -> str:
    return hashlib.sha256(hex(number).encode()).hexdigest()[:16]
