"""Host memory for results, which a later call uses again once the caller has let go of it.

A fresh page costs a fault, and a fresh pinned page far more. Either is slower than the bus.
"""

import weakref
from collections import deque
from collections.abc import Callable
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

Bytes = NDArray[np.uint8]

_KEPT_BLOCKS = 8
"""The results of two calls: a loop holds one call's while it makes the next."""


class Recycler:
    def __init__(self, allocate: Callable[[int], Bytes]) -> None:
        self._allocate = allocate
        self._free: deque[Bytes] = deque(maxlen=_KEPT_BLOCKS)

    def take(self, size: int) -> Bytes:
        lease = _Lease(self._reused(size))
        weakref.finalize(lease, _give_back, weakref.ref(self), lease.block).atexit = False
        return np.asarray(lease)

    def _reused(self, size: int) -> Bytes:
        # A finalizer may append at any moment, so the blocks are not iterated over.
        with suppress(IndexError):
            for _ in range(len(self._free)):
                if (block := self._free.popleft()).size == size:
                    return block
                self._free.append(block)
        return self._allocate(size)


class _Lease:
    """Every view of the block that the caller makes keeps this alive."""

    def __init__(self, block: Bytes) -> None:
        self.block, self.__array_interface__ = block, block.__array_interface__


def _give_back(recycler: "weakref.ref[Recycler]", block: Bytes) -> None:
    if alive := recycler():
        alive._free.append(block)
