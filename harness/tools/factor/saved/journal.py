"""The file in which a job keeps its work, and beside it the batches that are under way.

With `--save` it is GMP-ECM's resume file, with a line for each curve that has finished stage 1.
Without, it has only the comments that history.py describes, and goes when the job has ended.
A thread of its own writes it, in order, while the next launch runs.
"""

import hashlib
import itertools
import os
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path

import numpy as np

from limbench.harness.support import locks, paths
from limbench.harness.support.errors import UsageError
from limbench.harness.support.processes import across_cores
from limbench.harness.support.progress import say
from limbench.harness.tools.factor import indices
from limbench.harness.tools.factor.batch import Batch
from limbench.harness.tools.factor.finds import Find
from limbench.harness.tools.factor.plan import Bounds, Source
from limbench.harness.tools.factor.saved import history, residues
from limbench.harness.tools.factor.saved.checkpoints import Checkpoint, Checkpoints

_MOST_UNWRITTEN_CURVES = 1 << 19
_SECONDS_BETWEEN_SYNCS = 5


class BusyError(UsageError):
    """Another job has the file."""


class Journal:
    """No other job can have the file as long as the stack lasts."""

    def __init__(self, path: Path, stack: ExitStack, *, keeps_residues: bool = True) -> None:
        def refuse() -> None:
            raise BusyError(f"another job is saving to {path}")

        if path.exists() and not path.is_file():
            raise UsageError(f"--save needs a plain file, which {path} is not")
        stack.enter_context(locks.exclusive(path, if_held=refuse))
        self.path, self.keeps_residues = path, keeps_residues
        self.history = history.History()
        self.checkpoints = Checkpoints(path)
        self._file = stack.enter_context(path.open("a+b", buffering=0))
        self._synced = time.monotonic()
        self._read()
        self._writer = stack.enter_context(ThreadPoolExecutor(1))
        self._writes: deque[tuple[Future[None], int]] = deque()
        self._unwritten, self._counting, self._waiting = 0, threading.Lock(), threading.Lock()

    @classmethod
    def of_job(cls, description: str, stack: ExitStack) -> "Journal":
        """For a job without `--save`. The same job finds the same file, unless that is in use."""
        name = hashlib.sha256(description.encode(errors="replace")).hexdigest()[:16]
        directory = paths.cache() / "factor"
        try:
            directory.mkdir(parents=True, exist_ok=True)
            for twin in itertools.count(1):
                with suppress(BusyError):
                    return cls(directory / f"job-{name}-{twin}", stack, keeps_residues=False)
        except OSError as error:
            say(f"{directory}: {error.strerror}. The job cannot go on later without --save FILE.")
        return cls(stack.enter_context(paths.scratch()) / "job", stack, keeps_residues=False)

    def seed(self, n: int, b1: int | None) -> int | None:
        """That of the last job on this number and B1; else on this number; else on any."""
        jobs: list[tuple[int | None, int | None]] = [*self.history.seed_at_b1[n].items()]
        jobs += [(each.b1, each.seed) for each in self.checkpoints.of(n) if each.seed is not None]
        alike = [job for job in jobs if job[0] in (b1, None)] or jobs
        return alike[-1][1] if alike else self.history.last_seed

    def take_up(
        self, n: int, source: Source, b1: int, wanted: list[range]
    ) -> Iterator[tuple[Batch, Checkpoint]]:
        """The wanted curves that earlier jobs left on the way to B1, the furthest first.

        They get a checkpoint of this job's. Other curves stay in theirs, and so do all of a job
        with another B1, which this one may pass.
        """
        kept = [(batch, each) for each in self.checkpoints.of(n, source) if (batch := each.read())]
        for batch, theirs in sorted(kept, key=lambda pair: (-pair[0].done, -pair[0].covered)):
            taken = indices.among(batch.indices, wanted)
            if batch.modulus == n and batch.done <= b1 and taken.any():
                ours = self.checkpoints.new(n, source, b1)
                ours.write(batch.at(taken))
                if theirs.b1 in (b1, None):
                    theirs.write(batch.at(~taken))
                wanted = indices.without(wanted, indices.runs(batch.indices))
                yield batch.at(taken), ours

    def add_finds(self, n: int, finds: Sequence[Find]) -> None:
        self._later(lambda: self._append("".join(history.find_line(n, each) for each in finds)))

    def add_residues(self, source: Source, batch: Batch) -> None:
        """Of the curves that the file did not have at this B1."""

        def write() -> None:
            known = self.history.residues[batch.modulus][source]
            old = [index for index, each in known.items() if each.b1 >= batch.done]
            new = batch.at(~np.isin(batch.indices, old))
            seed = source.value if source.kind == "seed" else None
            calls = [(piece, seed) for piece in new.pieces()]
            self._append("".join(across_cores(residues.lines_of, calls)))

        if self.keeps_residues:
            self._later(write, len(batch))

    def add_finished(self, n: int, source: Source, curves: list[range], bounds: Bounds) -> None:
        text = "".join(history.finished_line(n, source, each, bounds) for each in curves)
        self._later(lambda: self._append(text))

    def keep(self, checkpoint: Checkpoint, batch: Batch) -> None:
        self._later(lambda: checkpoint.write(batch), len(batch))

    def drop(self, checkpoint: Checkpoint) -> None:
        """Only once the lines that take its place are on the disk."""
        self._later(self._sync)
        self._later(checkpoint.remove)

    def drop_overtaken(self, n: int, source: Source, lately: history.Finished) -> None:
        """Removes the checkpoints whose curves have gone as far as they were going to."""
        for each in self.checkpoints.of(n, source):
            if batch := each.read():
                goal = Bounds(each.b1 or batch.done, batch.covered)
                reached = [*self.history.reached(n, source), *lately]
                passed = [run for run, bounds in reached if bounds.covers(goal)]
                if not indices.without(indices.runs(batch.indices), passed):
                    self.drop(each)

    def catch_up(self, *, wholly: bool = False) -> None:
        """Waits while much is unwritten, and raises what a write has met."""
        with self._waiting:
            while self._writes and (
                wholly or self._writes[0][0].done() or self._unwritten > _MOST_UNWRITTEN_CURVES
            ):
                self._writes[0][0].result()
                with self._counting:
                    self._unwritten -= self._writes.popleft()[1]

    def end(self) -> None:
        """The job is complete."""
        self._later(self._sync if self.keeps_residues else self._remove)
        self.catch_up(wholly=True)

    def _later(self, write: Callable[[], None], curves: int = 0) -> None:
        def unless_failed() -> None:
            """Or a checkpoint might go, though its residues were never written."""
            if earlier:
                earlier.result()
            write()

        with self._counting:
            earlier = self._writes[-1][0] if self._writes else None
            self._writes.append((self._writer.submit(unless_failed), curves))
            self._unwritten += curves

    def _remove(self) -> None:
        for file in (*self.path.parent.glob(f"{self.path.name}.*.unfinished"), self.path):
            file.unlink(missing_ok=True)

    def _read(self) -> None:
        whole = 0
        with self.path.open("rb") as file:
            for number, raw in enumerate(file, 1):
                line = raw.decode(errors="replace").strip()
                if not raw.endswith(b"\n") and history.is_torn(line):
                    self._file.truncate(whole)  # the job that wrote it was killed
                    return
                if line and not line.startswith(("METHOD=", "#")):
                    raise UsageError(
                        f"{self.path}, line {number}: this is no resume file, so it is left alone"
                    )
                self.history.note(line)
                whole += len(raw)
                if not raw.endswith(b"\n"):
                    self._append("\n")
                    return

    def _append(self, text: str) -> None:
        """All of it or none, even if the disk fills."""
        size, data = self._file.seek(0, os.SEEK_END), memoryview(text.encode())
        try:
            while data:
                data = data[self._file.write(data) :]
            if time.monotonic() - self._synced > _SECONDS_BETWEEN_SYNCS:
                self._sync()
        except OSError as error:
            self._file.truncate(size)
            error.filename = self.path
            raise

    def _sync(self) -> None:
        os.fsync(self._file.fileno())
        self._synced = time.monotonic()
