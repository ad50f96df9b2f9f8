"""The callable: one cell's library, loaded into this process, on the caller's arrays."""

import ctypes
import threading
import weakref
from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from limbench.harness import abi
from limbench.harness.abi import Arrays, Items, Launch, engine
from limbench.harness.abi.engine import Engine
from limbench.harness.build.libraries import build
from limbench.harness.build.recipes import recipe_for
from limbench.harness.catalog.cells import Cell
from limbench.harness.device import gpu, memory
from limbench.harness.operations.problems import Problem, Representation
from limbench.harness.operations.trials import random_rows
from limbench.harness.support.errors import Status, UsageError, VariantError
from limbench.harness.tools.arrays import arguments
from limbench.harness.tools.arrays.arguments import STATUS, Shaped
from limbench.harness.tools.arrays.on_gpu import Caller
from limbench.harness.tools.arrays.recycling import Recycler

_SINGLE_STEP = "-DLIMBENCH_SINGLE_STEP"
_EDGY_ITEMS, _RANDOM_ITEMS = 23, 44
_MAX_WORDS = 256
"""Of a column whose width the caller chooses."""

_Engines = dict[tuple[int | None, tuple[int, ...]], Engine]
"""By the GPU's number, and the widths of the columns."""


class Kernel:
    """Call it with an array for each of `inputs`. It returns one for each of `outputs`, and then
    the statuses. Both map a column's name to its width in words."""

    def __init__(self, cell: Cell, target: str, launch: Launch) -> None:
        self.cell, self._launch = cell, replace(launch, chain=1)
        problem = cell.problem
        self.inputs = dict(problem.columns)
        self.outputs = dict(zip(problem.op.outputs, problem.output_words, strict=True))
        recipe = recipe_for(cell, target)
        single_step = problem.op.chained and bool(cell.configuration.variant.field_template)
        if single_step:
            recipe = replace(recipe, flags=(*recipe.flags, _SINGLE_STEP))
        for dependency in recipe.preload:
            ctypes.CDLL(str(dependency))
        self._library = abi.Library(build(recipe))
        self._on_cuda = self._library.describe().device == abi.Device.CUDA
        self._lock = threading.Lock()
        self._engines: _Engines = {}
        self._close = weakref.finalize(self, _close, self._engines)
        self._close.atexit = False  # CUDA may have left by then
        self._recyclers = {
            False: Recycler(lambda size: np.empty(size, np.uint8)),
            True: Recycler(self._library.pinned_bytes),
        }
        if single_step:
            self._try_on_edges()

    def __repr__(self) -> str:
        return f"<limbench.kernel {self.cell}>"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Frees its memory. Results that it has returned stay as they are."""
        with self._lock:
            self._close()
            self._recyclers.clear()

    def pinned(self, array: Any) -> NDArray[Any]:
        """A copy of an array in pinned host memory, from which the GPU reads it directly."""
        if arguments.gpu_of({"array": array}) is not None:
            raise UsageError("array is on the GPU already")
        given = arguments.in_numpy("array", array)
        if given.dtype.kind != "u":
            raise UsageError(f"array has the type {given.dtype}, and must be uint32")
        copy = self._library.pinned_bytes(given.nbytes).view(given.dtype).reshape(given.shape)
        copy[...] = given
        return copy

    def __call__(
        self, *columns: Any, status: Any = None, stream: int | None = None, **named: Any
    ) -> tuple[Any, ...]:
        op = self.cell.problem.op.name
        given = arguments.by_name(op, list(self.inputs), columns, named)
        given |= {} if status is None else {STATUS: status}
        device, first = arguments.gpu_of(given), next(iter(given))
        if device is not None and not self._on_cuda:
            raise UsageError(f"{first} is on the GPU, and {self.cell} takes only host memory here")
        if stream is not None and (device is None or not isinstance(stream, int)):
            raise UsageError("stream is the address of a CUDA stream, for arrays on the GPU")
        with self._lock:
            if not self._close.alive:
                raise UsageError("this kernel is closed: call it inside its `with` block")
            if device is not None:
                with memory.on_device(device):
                    return self._on_gpu(given, device, Caller([*given.values()], device, stream))
            device = memory.current_device() if self._on_cuda else None
            with _context(device):
                arrays = {name: arguments.in_numpy(name, each) for name, each in given.items()}
                results = self._on_host(arrays, device)
            return (*results.columns, results.status)

    def _on_host(self, given: Mapping[str, NDArray[Any]], device: int | None) -> Items:
        count, chosen = self._engine_for(given, device)
        arrays = {name: np.ascontiguousarray(each) for name, each in given.items()}
        status, columns = arrays.pop(STATUS, None), list(arrays.values())
        pinned = self._on_cuda and all(memory.is_pinned(each.ctypes.data) for each in columns)
        results = chosen.results(count, self._recyclers[pinned].take)
        self._compute(chosen, engine.in_host_memory(count, columns, status, results))
        return results

    def _on_gpu(self, given: Mapping[str, Any], device: int, caller: Caller) -> tuple[Any, ...]:
        views = {name: caller.view_of(each) for name, each in given.items()}
        count, chosen = self._engine_for(views, device)
        rows = min(count, 1) if chosen.request.single_result else count
        made = [caller.empty((rows, words), "uint32") for words in chosen.request.output_words]
        results, targets = zip(*made, caller.empty((rows,), "uint8"), strict=True)
        if self._library.table.compute:
            dense = {name: caller.contiguous(view) for name, view in views.items()}
            inputs = [dense[name].address for name in self.inputs]
            status = dense[STATUS].address if STATUS in dense else None
            *outputs, verdicts = (each.address for each in targets)
            arrays = Arrays(count, inputs, status, outputs, verdicts, on_device=True)
            self._compute(chosen, arrays, caller.stream)
        else:
            got = self._on_host({name: caller.fetch(view) for name, view in views.items()}, device)
            for target, column in zip(targets, got.columns, strict=False):
                caller.put(target, column)
            caller.put(targets[-1], got.status)
        return caller.finished(results)

    def _engine_for(self, arrays: Mapping[str, Shaped], device: int | None) -> tuple[int, Engine]:
        """And the number of items, if the arrays fit."""
        for name in self.inputs:
            arguments.require_words(name, arrays[name])
        widths = tuple(arrays[name].shape[1] for name in self.inputs)
        problem = _fitted(self.cell.problem, widths)
        count = arguments.count_of(arrays, problem.columns)
        if (device, widths) not in self._engines:
            multiprocessors = gpu.require().multiprocessors if self._on_cuda else 0
            made = Engine(self._library, problem.request(0), multiprocessors)
            self._engines[device, widths] = made
        return count, self._engines[device, widths]

    def _compute(self, chosen: Engine, arrays: Arrays, stream: int | None = None) -> None:
        if broken := chosen.compute(arrays, self._launch, stream):
            raise VariantError(Status.WRONG, f"{self.cell}: {broken}")

    def _try_on_edges(self) -> None:
        """`check` knows only the library that `bench` times, and this one has other kernels.

        These answers are not kept in the cache, since a caller's modulus may be a secret.
        """
        problem, described = self.cell.problem, self._library.describe()
        form = Representation(described.limb_bits, described.radix_bits)
        edges = problem.op.family.timed_edges(problem, form, _EDGY_ITEMS)
        cases = problem.cases([*edges, *random_rows(problem, _RANDOM_ITEMS, problem.params.bits)])
        *columns, status = self(*cases.inputs.columns)
        cases.require(Items(columns, status), "single steps")


def _fitted(problem: Problem, widths: tuple[int, ...]) -> Problem:
    """With those widths where the operation leaves them free, as it does an exponent's."""
    words = {name: min(n, _MAX_WORDS) for name, n in zip(problem.op.inputs, widths, strict=False)}
    return problem.op.family.fitted(problem, words)


def _context(device: int | None) -> AbstractContextManager[None]:
    return nullcontext() if device is None else memory.on_device(device)


def _close(engines: _Engines) -> None:
    for (device, _), each in engines.items():
        with _context(device):
            each.close()
