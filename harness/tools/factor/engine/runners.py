"""One operation on the curves of a launch, by a library or by Python."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext
from dataclasses import dataclass, replace

import numpy as np

from limbench.harness.abi import Items, OutOfMemoryError, Words, to_words, words_for
from limbench.harness.device import gpu
from limbench.harness.operations.cases import unpack
from limbench.harness.operations.params import Params
from limbench.harness.operations.problems import Binding, Problem
from limbench.harness.operations.registry import operation
from limbench.harness.support import guards, locks
from limbench.harness.support.errors import Status, VariantError
from limbench.harness.support.progress import cores
from limbench.harness.tools.factor.engine.devices import STAGE_1, Compiled, Kit, Step
from limbench.harness.worker.process import Worker
from limbench.harness.worker.session import Session

_SECONDS_FOR_A_CALL = 3600
_THREADS_PER_SM = 256

Operands = Sequence[tuple[int, Sequence[Words]]]
"""For each number of a launch: the modulus, and its columns."""


@dataclass(frozen=True)
class Results:
    columns: list[list[Words]]
    """For each number, in its own width."""
    seconds: float


class Clock:
    """A device's time, which its lanes have in turns.

    Two processes could overlap their copies too, but a GPU loses more by switching between them.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()

    @contextmanager
    def turn(self) -> Iterator[Callable[[], float]]:
        """Yields what tells its seconds so far."""
        with self._lock:
            guards.raise_if_abandoned()  # the turn before may have left a call unanswered
            start = time.monotonic()
            yield lambda: time.monotonic() - start


class PythonRunner:
    def wave(self, kit: Kit) -> int:
        return 1

    def run(
        self, kit: Kit, op: str, with_bounds: Callable[[Params], Params], operands: Operands
    ) -> Results:
        start, results = time.thread_time(), []
        for modulus, columns in operands:
            guards.raise_if_abandoned()
            problem = Problem(operation(op), with_bounds(Params("n", modulus)), Binding.RUN)
            items = problem.cases(unpack(_items(columns))).expected
            _require_sound(items, "gmpy2")
            results.append(list(items.columns))
        return Results(results, time.thread_time() - start)


class LibraryRunner:
    """One worker process, which loads each library as it is needed, and lasts as the stack does."""

    def __init__(self, device: Compiled, uuid: str | None, clock: Clock, stack: ExitStack) -> None:
        self._device, self._uuid, self._clock, self._stack = device, uuid, clock, stack
        self._worker: Worker | None = None
        self._waves: dict[Kit, int] = {}

    def wave(self, kit: Kit) -> int | None:
        """How many curves keep the device busy. None until it is prepared for the kit."""
        return self._waves.get(kit)

    def prepare(self, kit: Kit) -> None:
        with self._clock.turn():
            kernel = self._loaded(kit.steps[STAGE_1]).call(Session.kernel, STAGE_1)
        found, threads = self._device.gpu, kernel.max_block_threads or _THREADS_PER_SM
        self._waves[kit] = -(-found.multiprocessors * threads // kernel.lanes) if found else cores()

    def run(
        self, kit: Kit, op: str, with_bounds: Callable[[Params], Params], operands: Operands
    ) -> Results:
        step = kit.steps[op]
        problem = replace(step.cell.problem, params=with_bounds(step.cell.problem.params))
        counts = [len(columns[0]) for _, columns in operands]
        widths = list(problem.columns.values())
        sides = zip(*(columns for _, columns in operands), strict=True)
        columns = [_joined(pieces, words) for pieces, words in zip(sides, widths, strict=False)]
        request = problem.request(sum(counts))
        if kit.each:
            columns.append(np.repeat(to_words([m for m, _ in operands], kit.words), counts, axis=0))
        else:
            ((modulus, _),) = operands
            request = replace(request, parameters={**request.parameters, "p": modulus})

        items, pieces = _items(columns), []
        with self._clock.turn() as elapsed:
            worker, size, done = self._loaded(step), len(items), 0
            while done < len(items):
                piece = items.at(slice(done, done + size))
                try:
                    fitted = replace(request, capacity=len(piece))
                    pieces += worker.call(Session.compute, fitted, [(piece, step.launch)])
                    _require_sound(pieces[-1], step.cell.configuration.label)
                    done += len(piece)
                except OutOfMemoryError:
                    if (size := len(piece) // 2) == 0:
                        raise
            seconds = elapsed()
        outputs = [
            _joined(each, kit.words) for each in zip(*(p.columns for p in pieces), strict=True)
        ]
        ends = np.cumsum(counts).tolist()
        return Results(
            [
                [column[end - count : end, : words_for(m.bit_length())] for column in outputs]
                for (m, _), count, end in zip(operands, counts, ends, strict=True)
            ],
            seconds,
        )

    def _loaded(self, step: Step) -> Worker:
        if self._worker is None:
            self._stack.enter_context(self._reserved())
            alone = ("env", f"CUDA_VISIBLE_DEVICES={self._uuid}") if self._uuid else ()
            worker = Worker(step.recipe, _SECONDS_FOR_A_CALL, alone)
            self._worker = self._stack.enter_context(worker)
        path = self._device.path(step.recipe)
        assert path
        self._worker.call(Session.load, path, step.recipe.preload)
        return self._worker

    @contextmanager
    def _reserved(self) -> Iterator[None]:
        """As gpu.reserved, but this very GPU, whichever others the job has."""
        found, uuid = self._device.gpu, self._uuid
        held = locks.first_free([uuid], "a GPU", alone=found.exclusive) if found and uuid else None
        with held or nullcontext(), gpu.sharing_cores(found):
            yield


Runner = PythonRunner | LibraryRunner


def _items(columns: Sequence[Words]) -> Items:
    return Items(list(columns), np.zeros(len(columns[0]), np.uint8))


def _joined(pieces: Sequence[Words], words: int) -> Words:
    """End to end, and padded to so many words."""
    if len(pieces) == 1 and pieces[0].shape[1] == words:
        return pieces[0]
    whole, at = np.zeros((sum(map(len, pieces)), words), np.uint32), 0
    for piece in pieces:
        whole[at : at + len(piece), : piece.shape[1]] = piece
        at += len(piece)
    return whole


def _require_sound(results: Items, title: str) -> None:
    if results.broken_contract or results.status.any():
        fault = results.broken_contract or "a point has left its curve"
        raise VariantError(Status.WRONG, f"{title}: {fault}")
