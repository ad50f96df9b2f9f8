"""Any number of items through a library, in a job that is kept from call to call."""

import ctypes as c
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from limbench.harness.abi.library import Job, Library
from limbench.harness.abi.records import POISON, Arrays, Items, Launch, OutOfMemoryError, Request

_PIECE_BYTES = 96 << 20
"""Of a piece's columns. A job holds two pieces on the GPU, and two in pinned memory."""
_ITEMS_PER_MULTIPROCESSOR = {True: 1024, False: 4096}
"""In a piece, by whether the operation is a chain. One step of that waits only for the copies,
which overlap best in short pieces. Longer work needs several full waves of threads."""


class Engine:
    def __init__(self, library: Library, request: Request, multiprocessors: int = 0) -> None:
        """The request's capacity is not used. Without multiprocessors it computes on the CPU."""
        self._library, self.request = library, replace(request, capacity=0)
        self._job: Job | None = None
        self._capacity = 0
        row_bytes = 4 * sum([*request.input_words, *request.output_words])
        chained = library.kernel(request.operation).steps_per_loop > 0
        units = multiprocessors or 64
        each = min(_ITEMS_PER_MULTIPROCESSOR[chained], _PIECE_BYTES // row_bytes // units)
        self._piece = units * (1 << max(each, 32).bit_length() - 1)

    def run(self, items: Items, launch: Launch) -> Items:
        """In host memory. A result that the library leaves unwritten has the status UNWRITTEN."""
        results = self.results(len(items), lambda size: np.empty(size, np.uint8))
        results.status.fill(POISON)
        columns = [np.ascontiguousarray(column) for column in items.columns]
        arrays = in_host_memory(len(items), columns, np.ascontiguousarray(items.status), results)
        return replace(results, broken_contract=self.compute(arrays, launch))

    def results(self, count: int, allocate: Callable[[int], NDArray[np.uint8]]) -> Items:
        """Room for those of so many items."""
        rows = min(count, 1) if self.request.single_result else count
        columns = [
            allocate(4 * rows * words).view(np.uint32).reshape(rows, words)
            for words in self.request.output_words
        ]
        return Items(columns, allocate(rows))

    def compute(self, arrays: Arrays, launch: Launch, stream: int | None = None) -> str:
        """Returns the contract that the library broke, if any. Short of memory, pieces shrink."""
        if arrays.count == 0:
            return ""
        single = self.request.single_result
        wanted = arrays.count if single else min(1 << (arrays.count - 1).bit_length(), self._piece)
        while True:
            try:
                job = self._job_for(wanted)
                if self._library.table.compute:
                    return job.compute(arrays, launch, stream)
                return self._by_uploads(job, arrays, launch)
            except OutOfMemoryError:
                self.close()
                if single or wanted == 1:
                    raise
                self._piece = wanted = wanted // 2

    def close(self) -> None:
        if self._job:
            self._job.close()
        self._job, self._capacity = None, 0

    def _job_for(self, capacity: int) -> Job:
        if self._job is None or self._capacity < capacity:
            self.close()
            self._job = Job(self._library, replace(self.request, capacity=capacity))
            self._capacity = capacity
        return self._job

    def _by_uploads(self, job: Job, arrays: Arrays, launch: Launch) -> str:
        """For a library that has only the ABI's required functions. It takes host memory alone."""
        count, request = arrays.count, self.request
        given = _view(arrays.inputs, request.input_words, arrays.input_status, count)
        rows = 1 if request.single_result else count
        results = _view(arrays.outputs, request.output_words, arrays.output_status, rows)
        for first in range(0, count, self._capacity):
            piece = slice(first, first + self._capacity)
            job.upload(given.at(piece))
            job.launch(launch)
            if broken := job.download(results.at(piece)).broken_contract:
                return broken
        return ""


def in_host_memory(
    count: int, columns: Sequence[NDArray[Any]], status: NDArray[Any] | None, results: Items
) -> Arrays:
    """All are contiguous, and the caller keeps them alive."""
    return Arrays(
        count,
        [column.ctypes.data for column in columns],
        None if status is None else status.ctypes.data,
        [column.ctypes.data for column in results.columns],
        results.status.ctypes.data,
    )


def _view(columns: Sequence[int], words: Sequence[int], status: int | None, rows: int) -> Items:
    def at(address: int, kind: Any, *shape: int) -> Any:
        return np.ctypeslib.as_array(c.cast(address, c.POINTER(kind)), shape)

    viewed = [at(each, c.c_uint32, rows, n) for each, n in zip(columns, words, strict=True)]
    return Items(viewed, at(status, c.c_uint8, rows) if status else np.zeros(rows, np.uint8))
