"""The GPU, through the CUDA driver alone: what it is, a lock on it, and a stopwatch."""

import ctypes as c
import fcntl
import os
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from uuid import UUID

from limbench.harness.abi import OutOfMemoryError
from limbench.harness.errors import Status, UsageError, VariantError
from limbench.harness.progress import say

_MULTIPROCESSORS, _THREADS, _MAJOR, _MINOR = 16, 39, 75, 76
_OUT_OF_MEMORY, _NOT_READY = 2, 600
_NON_BLOCKING = 1

# Not TMPDIR, which differs between users and between the jobs of a cluster.
_LOCKS = Path("/tmp")


@dataclass(frozen=True)
class Gpu:
    name: str
    arch: str
    multiprocessors: int
    memory_bytes: int
    uuid: str
    threads_per_multiprocessor: int

    def resident_threads(self, registers: int) -> int:
        """Each of four schedulers has 16,384 registers, and hands them out in eights."""
        warps = 16384 // (32 * -(-registers // 8) * 8)
        return self.multiprocessors * min(self.threads_per_multiprocessor, 4 * 32 * warps)


def slug(name: str) -> str:
    """A GPU's name as a directory."""
    return re.sub(r"[^a-z0-9]+", "-", name.lower().removeprefix("nvidia ")).strip("-") or "gpu"


@cache
def _driver() -> c.CDLL:
    return c.CDLL("libcuda.so.1")


def _call(function: str, *arguments: object) -> None:
    if code := getattr(_driver(), function)(*arguments):
        text = c.c_char_p()
        _driver().cuGetErrorString(code, c.byref(text))
        cause = (text.value or b"unknown error").decode()
        if code == _OUT_OF_MEMORY:
            raise OutOfMemoryError(
                "too little GPU memory to start on it. Is something else running?"
            )
        raise VariantError(Status.CRASHED, cause)


@cache
def _probe() -> Gpu | str:
    """The first visible GPU, or why there is none."""
    try:
        _call("cuInit", 0)
        name, uuid, memory = c.create_string_buffer(256), c.create_string_buffer(16), c.c_size_t()
        _call("cuDeviceGetName", name, len(name), 0)
        _call("cuDeviceGetUuid", uuid, 0)
        _call("cuDeviceTotalMem_v2", c.byref(memory), 0)
    except OSError:
        return "the NVIDIA driver (libcuda.so.1) is not installed"
    except (VariantError, UsageError) as error:
        return f"the NVIDIA driver says: {error}"

    def attribute(number: int) -> int:
        value = c.c_int()
        _call("cuDeviceGetAttribute", c.byref(value), number, 0)
        return value.value

    arch = f"sm_{attribute(_MAJOR)}{attribute(_MINOR)}"
    identity = f"GPU-{UUID(bytes=uuid.raw)}"
    return Gpu(
        name.value.decode(),
        arch,
        attribute(_MULTIPROCESSORS),
        memory.value,
        identity,
        attribute(_THREADS),
    )


def find() -> Gpu | None:
    return found if isinstance(found := _probe(), Gpu) else None


def default_arch() -> str:
    """What to build for when nothing is said."""
    return found.arch if (found := find()) else "sm_90"


def require(instead: str = "") -> Gpu:
    if isinstance(found := _probe(), str):
        raise UsageError(f"no GPU: {found}. {instead}".strip())
    return found


@contextmanager
def reserved(gpu: Gpu | None, *, alone: bool) -> Iterator[None]:
    """Timing takes a device alone; checks share it. It holds across processes and checkouts."""
    path = _LOCKS / f"limbench-{gpu.uuid if gpu else 'cpu'}.lock"
    with suppress(FileExistsError):
        path.touch(exist_ok=False)
        path.chmod(0o644)
    descriptor = os.open(path, os.O_RDONLY)
    mode = fcntl.LOCK_EX if alone else fcntl.LOCK_SH
    try:
        try:
            fcntl.flock(descriptor, mode | fcntl.LOCK_NB)
        except BlockingIOError:
            say(f"Waiting for another limbench to finish with the {'GPU' if gpu else 'CPU'}.")
            fcntl.flock(descriptor, mode)
        yield
    finally:
        os.close(descriptor)


@contextmanager
def profiled() -> Iterator[None]:
    """What a profiler sees, if it was told not to start by itself. It needs a current context."""
    _call("cuProfilerStart")
    yield
    _call("cuProfilerStop")


class Stopwatch:
    """A stream and two events in the primary context, which every CUDA runtime shares.

    They last as long as the worker process that makes them.
    """

    def __init__(self) -> None:
        context, stream = c.c_void_p(), c.c_void_p()
        self._start, self._stop = c.c_void_p(), c.c_void_p()
        require()
        _call("cuDevicePrimaryCtxRetain", c.byref(context), 0)
        _call("cuCtxSetCurrent", context)
        _call("cuStreamCreate", c.byref(stream), _NON_BLOCKING)
        _call("cuEventCreate", c.byref(self._start), 0)
        _call("cuEventCreate", c.byref(self._stop), 0)
        self.stream = stream

    def start(self, enqueue: Callable[[], None]) -> None:
        _call("cuEventRecord", self._start, self.stream)
        enqueue()
        _call("cuEventRecord", self._stop, self.stream)

    def running(self) -> bool:
        return bool(_driver().cuEventQuery(self._stop) == _NOT_READY)

    def seconds(self) -> float:
        """Waits for what `start` enqueued."""
        milliseconds = c.c_float()
        _call("cuEventSynchronize", self._stop)
        _call("cuEventElapsedTime", c.byref(milliseconds), self._start, self._stop)
        return milliseconds.value / 1000

    def seconds_until_idle(self) -> float:
        """Waits for every stream. What runs on another one escapes the events."""
        start = time.perf_counter()
        _call("cuCtxSynchronize")
        return time.perf_counter() - start
