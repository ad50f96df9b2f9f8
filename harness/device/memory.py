"""A GPU's memory through the CUDA driver, for arrays that stay there."""

import ctypes as c
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from limbench.harness.device.gpu import call, require
from limbench.harness.support.errors import VariantError

_MEMORY_TYPE, _HOST = 2, 1
_BLOCK_THREADS = 256

# target[i] = source[i / columns * down + i % columns * across], in elements of one or four bytes.
# The driver compiles it for whichever GPU it meets, so no toolkit is needed.
_GATHER = b"""
.version 7.0
.target sm_70
.address_size 64
.visible .entry gather(.param .u64 target, .param .u64 source, .param .u64 count,
                       .param .u64 columns, .param .u64 down, .param .u64 across,
                       .param .u64 size) {
  .reg .pred outside, wide;
  .reg .u32 block, threads, thread, value;
  .reg .u64 i, row, column, from, to, x;
  mov.u32 block, %ctaid.x;  mov.u32 threads, %ntid.x;  mov.u32 thread, %tid.x;
  cvt.u64.u32 i, thread;
  mad.wide.u32 i, block, threads, i;
  ld.param.u64 x, [count];    setp.ge.u64 outside, i, x;  @outside ret;
  ld.param.u64 x, [columns];  div.u64 row, i, x;  rem.u64 column, i, x;
  ld.param.u64 from, [source];
  ld.param.u64 x, [down];     mad.lo.u64 from, row, x, from;
  ld.param.u64 x, [across];   mad.lo.u64 from, column, x, from;
  ld.param.u64 to, [target];
  ld.param.u64 x, [size];     mad.lo.u64 to, i, x, to;  setp.eq.u64 wide, x, 4;
  @wide ld.u32 value, [from];  @!wide ld.u8 value, [from];
  @wide st.u32 [to], value;    @!wide st.u8 [to], value;
  ret;
}
"""


@cache
def _primary_context(device: int) -> c.c_void_p:
    """The one that every CUDA runtime in the process shares."""
    require()
    call("cuDevicePrimaryCtxRetain", c.byref(context := c.c_void_p()), device)
    return context


@contextmanager
def on_device(device: int) -> Iterator[None]:
    call("cuCtxPushCurrent_v2", _primary_context(device))
    try:
        yield
    finally:
        call("cuCtxPopCurrent_v2", c.byref(c.c_void_p()))


def current_device() -> int:
    """The one that this thread has chosen, through CuPy or PyTorch say, or else the first."""
    context, device = c.c_void_p(), c.c_int()
    call("cuCtxGetCurrent", c.byref(context))
    if context:
        call("cuCtxGetDevice", c.byref(device))
    return device.value


def is_pinned(address: int) -> bool:
    try:
        call(
            "cuPointerGetAttribute", c.byref(kind := c.c_uint()), _MEMORY_TYPE, c.c_size_t(address)
        )
    except VariantError:  # the driver knows nothing of pageable memory
        return False
    return kind.value == _HOST


class Block:
    """Memory on the current device, for as long as this object lives."""

    def __init__(self, device: int, size: int) -> None:
        call("cuMemAlloc_v2", c.byref(address := c.c_size_t()), c.c_size_t(max(size, 1)))
        self.address = address.value
        weakref.finalize(self, _free, device, address).atexit = False


def _free(device: int, address: c.c_size_t) -> None:
    with on_device(device):
        call("cuCtxSynchronize")  # any stream may still read it
        call("cuMemFree_v2", address)


def wait(stream: int) -> None:
    call("cuStreamSynchronize", c.c_void_p(stream))


def copy(target: int, source: int, size: int, stream: int) -> None:
    """In either direction. It waits."""
    if size:
        call("cuMemcpyAsync", *map(c.c_size_t, (target, source, size)), c.c_void_p(stream))
        wait(stream)


@cache
def _gather_kernel(_device: int) -> c.c_void_p:
    call("cuModuleLoadData", c.byref(module := c.c_void_p()), _GATHER)
    call("cuModuleGetFunction", c.byref(function := c.c_void_p()), module, b"gather")
    return function


def gather(
    target: int,
    source: int,
    shape: tuple[int, int],
    strides: tuple[int, int],
    size: int,
    stream: int,
) -> None:
    """Queues a dense copy of a matrix. Strides are in bytes, and may be negative or zero."""
    count = shape[0] * shape[1]
    values = [c.c_uint64(each) for each in (target, source, count, shape[1], *strides, size)]
    pointers = (c.c_void_p * len(values))(*map(c.addressof, values))
    grid, block = (-(-count // _BLOCK_THREADS), 1, 1), (_BLOCK_THREADS, 1, 1)
    kernel = _gather_kernel(current_device())
    call("cuLaunchKernel", kernel, *grid, *block, 0, c.c_void_p(stream), pointers, None)
