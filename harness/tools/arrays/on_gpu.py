"""A call whose arrays are on the GPU: whose stream it uses, and whose memory."""

import math
import sys
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from limbench.harness.device import memory
from limbench.harness.tools.arrays import dlpack
from limbench.harness.tools.arrays.dlpack import DeviceArray, View

_DEFAULT_STREAM = 1
"""CUDA's and DLPack's number for the stream that CuPy and PyTorch call 0."""


class Caller:
    """The library that a call's arrays come from. The device's context must be current.

    CuPy and PyTorch reuse memory in the order of their current stream, so work that is queued
    there need not be waited for. Of any other library or stream, that cannot be known.
    """

    def __init__(self, arrays: Sequence[Any], device: int, stream: int | None) -> None:
        self._first, self._device = arrays[0], device
        self._torch, self._cupy = (
            _owner(arrays, "torch", "Tensor"),
            _owner(arrays, "cupy", "ndarray"),
        )
        current = None
        if self._torch:
            current = self._torch.cuda.current_stream(device).cuda_stream
        elif self._cupy:
            current = self._cupy.cuda.get_current_stream(device).ptr
        self._must_wait = current is None or stream not in (None, current)
        self.stream: int = (current if stream is None else stream) or _DEFAULT_STREAM

    def view_of(self, array: Any) -> View:
        return dlpack.view_of(array, self.stream)

    def empty(self, shape: tuple[int, ...], dtype: str) -> tuple[Any, View]:
        """An array of the caller's kind."""
        if self._torch:
            array = self._first.new_empty(shape, dtype=getattr(self._torch, dtype))
            return array, View(array.data_ptr(), shape, None, dtype, array)
        if self._cupy:
            with self._cupy.cuda.Device(self._device):
                array = self._cupy.empty(shape, dtype)
            return array, View(array.data.ptr, shape, None, dtype, array)
        block = memory.Block(self._device, math.prod(shape) * np.dtype(dtype).itemsize)
        view = View(block.address, shape, None, dtype, block)
        return DeviceArray(view, self._device), view

    def contiguous(self, view: View) -> View:
        if view.strides is None or view.is_contiguous or 0 in view.shape:
            return view
        dense = self.empty(view.shape, view.dtype)[1]
        size = np.dtype(view.dtype).itemsize
        (rows, columns, *_), (down, across, *_) = (*view.shape, 1), (*view.strides, 0)
        strides = size * down, size * across
        memory.gather(dense.address, view.address, (rows, columns), strides, size, self.stream)
        return replace(dense, owner=(dense.owner, view.owner))

    def fetch(self, view: View) -> NDArray[Any]:
        """A copy in host memory."""
        dense, copy = self.contiguous(view), np.empty(view.shape, view.dtype)
        memory.copy(copy.ctypes.data, dense.address, copy.nbytes, self.stream)
        return copy

    def put(self, view: View, values: NDArray[Any]) -> None:
        memory.copy(view.address, values.ctypes.data, values.nbytes, self.stream)

    def finished(self, results: Sequence[Any]) -> tuple[Any, ...]:
        """After the last work is queued. A library of the array API standard gets its own type."""
        if self._must_wait:
            memory.wait(self.stream)
        if self._torch or self._cupy or not hasattr(self._first, "__array_namespace__"):
            return tuple(results)
        return tuple(map(self._first.__array_namespace__().from_dlpack, results))


def _owner(arrays: Sequence[Any], module: str, kind: str) -> Any:
    """The module, if all the arrays are its own. Nothing is imported."""
    loaded = sys.modules.get(module)
    return loaded if loaded and all(isinstance(a, getattr(loaded, kind)) for a in arrays) else None
