"""The GPUs, through the CUDA driver alone: what they are, reserving one, and a stopwatch."""

import ctypes as c
import os
import re
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from dataclasses import dataclass
from functools import cache
from operator import attrgetter
from uuid import UUID

from limbench.harness.abi import OutOfMemoryError
from limbench.harness.store.hardware import DEFAULT_ARCH, warps_that_fit
from limbench.harness.support import locks
from limbench.harness.support.errors import Status, UsageError, VariantError

_MULTIPROCESSORS, _COMPUTE_MODE, _THREADS, _MAJOR, _MINOR = 16, 20, 39, 75, 76
_SHARED_BYTES, _RESERVED_SHARED_BYTES = 81, 111
_EXCLUSIVE_PROCESS = 3
_OUT_OF_MEMORY = 2
_NON_BLOCKING = 1
_VISIBLE = "CUDA_VISIBLE_DEVICES"


@dataclass(frozen=True)
class Gpu:
    name: str
    arch: str
    multiprocessors: int
    memory_bytes: int
    uuid: str
    threads_per_multiprocessor: int
    exclusive: bool = False
    """In exclusive-process mode, the driver lets one process at a time use it."""
    driver_cuda: str = ""
    """The CUDA version of its driver, such as 13.0."""
    shared_bytes_per_multiprocessor: int = 0
    reserved_shared_bytes_per_block: int = 0
    """What the driver adds to each block's own."""

    def resident_threads(self, registers: int) -> int:
        threads = 4 * 32 * warps_that_fit(registers)
        return self.multiprocessors * min(self.threads_per_multiprocessor, threads)


def generation(arch: str) -> int:
    """sm_90a is 90."""
    return int(arch.removeprefix("sm_").rstrip("af"))


def slug(name: str) -> str:
    """A GPU's name as a directory."""
    return re.sub(r"[^a-z0-9]+", "-", name.lower().removeprefix("nvidia ")).strip("-") or "gpu"


@cache
def _driver() -> c.CDLL:
    return c.CDLL("libcuda.so.1")


def call(function: str, *arguments: object) -> None:
    if code := getattr(_driver(), function)(*arguments):
        text = c.c_char_p()
        _driver().cuGetErrorString(code, c.byref(text))
        cause = (text.value or b"unknown error").decode()
        if code == _OUT_OF_MEMORY:
            raise OutOfMemoryError(
                "too little GPU memory to start on it. Is something else running?"
            )
        raise VariantError(Status.CRASHED, cause)


def _describe(ordinal: int) -> Gpu:
    name, uuid, memory = c.create_string_buffer(256), c.create_string_buffer(16), c.c_size_t()
    call("cuDeviceGetName", name, len(name), ordinal)
    call("cuDeviceGetUuid", uuid, ordinal)
    call("cuDeviceTotalMem_v2", c.byref(memory), ordinal)
    call("cuDriverGetVersion", c.byref(version := c.c_int()))

    def attribute(number: int) -> int:
        value = c.c_int()
        call("cuDeviceGetAttribute", c.byref(value), number, ordinal)
        return value.value

    return Gpu(
        name.value.decode(),
        f"sm_{attribute(_MAJOR)}{attribute(_MINOR)}",
        attribute(_MULTIPROCESSORS),
        memory.value,
        f"GPU-{UUID(bytes=uuid.raw)}",
        attribute(_THREADS),
        attribute(_COMPUTE_MODE) == _EXCLUSIVE_PROCESS,
        f"{version.value // 1000}.{version.value % 1000 // 10}",
        attribute(_SHARED_BYTES),
        attribute(_RESERVED_SHARED_BYTES),
    )


@cache
def _probe() -> Gpu | str:
    """The first visible GPU, or why there is none."""
    try:
        call("cuInit", 0)
        return _describe(0)
    except OSError:
        return "the NVIDIA driver (libcuda.so.1) is not installed"
    except (VariantError, UsageError) as error:
        return f"the NVIDIA driver says: {error}"


def alike(gpu: Gpu) -> list[str]:
    """The UUIDs of this GPU and of the visible ones that can stand in for it.

    Another model cannot: what a run measures must not depend on which device was busy.
    """
    try:
        call("cuDeviceGetCount", c.byref(count := c.c_int()))
        others = [_describe(ordinal) for ordinal in range(1, count.value)]
    except (OSError, VariantError, UsageError):
        others = []
    model = attrgetter("name", "multiprocessors", "exclusive")
    same = (each.uuid for each in others if model(each) == model(gpu))
    return list(dict.fromkeys([gpu.uuid, *same]))


def find() -> Gpu | None:
    return found if isinstance(found := _probe(), Gpu) else None


def default_arch() -> str:
    """What to build for when nothing is said."""
    return found.arch if (found := find()) else DEFAULT_ARCH


def require(instead: str = "") -> Gpu:
    if isinstance(found := _probe(), str):
        raise UsageError(f"no GPU: {found}. {instead}".strip())
    return found


@contextmanager
def reserved(gpu: Gpu | None, *, alone: bool, times_cpu: bool = True) -> Iterator[None]:
    """Timing takes a device alone; checks share it, unless its mode forbids that.

    It holds across processes and checkouts. The device is the first free one of those `alike`,
    and workers started in the block use it.

    A timing also keeps the other GPUs' jobs off the cores, unless it has no CPU baseline.
    """
    if gpu is None:
        with locks.first_free(["cpu"], "the CPU", alone=alone):
            yield
        return
    # Always the GPU before the cores, so that no two commands can wait for each other.
    with _CHOICE.held(gpu, alone=alone or gpu.exclusive), _cores(alone=alone and times_cpu):
        yield


def sharing_cores(gpu: Gpu | None) -> AbstractContextManager[object]:
    """For heavy work outside a reservation, which would slow another GPU's CPU baseline."""
    return _cores(alone=False) if gpu else nullcontext()


def _cores(*, alone: bool) -> AbstractContextManager[str]:
    """Jobs to which a scheduler has given different cores do not wait for each other."""
    own = os.sched_getaffinity(0)
    return locks.first_free([f"cores-{min(own)}-{len(own)}"], "the CPU", alone=alone)


class _Choice:
    """Which GPU this process's workers use: the one that their environment shows them.

    Threads share that environment, so reservations that are open together are on the same GPU.
    """

    def __init__(self) -> None:
        self._guard = threading.Lock()
        self._open = 0
        self._uuid = ""
        self._shown_before: str | None = None

    @contextmanager
    def held(self, gpu: Gpu, *, alone: bool) -> Iterator[None]:
        with ExitStack() as stack:
            with self._guard:
                if first := self._open == 0:
                    free = locks.first_free(alike(gpu), "the GPU", alone=alone)
                    self._uuid = stack.enter_context(free)
                    self._shown_before = os.environ.get(_VISIBLE)
                    if self._uuid != gpu.uuid:
                        os.environ[_VISIBLE] = self._uuid
                self._open += 1
            stack.callback(self._close)
            if not first:
                stack.enter_context(locks.first_free([self._uuid], "the GPU", alone=alone))
            yield

    def _close(self) -> None:
        with self._guard:
            self._open -= 1
            if self._open == 0:
                os.environ.pop(_VISIBLE, None)
                if self._shown_before is not None:
                    os.environ[_VISIBLE] = self._shown_before


_CHOICE = _Choice()


@contextmanager
def profiled() -> Iterator[None]:
    """What a profiler sees, if it was told not to start by itself. It needs a current context."""
    call("cuProfilerStart")
    yield
    call("cuProfilerStop")


class Stopwatch:
    """A stream and two events in the primary context, which every CUDA runtime shares.

    They last as long as the worker process that makes them.
    """

    def __init__(self) -> None:
        context, stream = c.c_void_p(), c.c_void_p()
        self._start, self._stop = c.c_void_p(), c.c_void_p()
        require()
        call("cuDevicePrimaryCtxRetain", c.byref(context), 0)
        call("cuCtxSetCurrent", context)
        call("cuStreamCreate", c.byref(stream), _NON_BLOCKING)
        call("cuEventCreate", c.byref(self._start), 0)
        call("cuEventCreate", c.byref(self._stop), 0)
        self.stream = stream

    def start(self, enqueue: Callable[[], None]) -> None:
        call("cuEventRecord", self._start, self.stream)
        enqueue()
        call("cuEventRecord", self._stop, self.stream)

    def seconds(self) -> float:
        """Waits for what `start` enqueued."""
        milliseconds = c.c_float()
        call("cuEventSynchronize", self._stop)
        call("cuEventElapsedTime", c.byref(milliseconds), self._start, self._stop)
        return milliseconds.value / 1000

    def seconds_until_idle(self) -> float:
        """Waits for every stream. What runs on another one escapes the events."""
        start = time.perf_counter()
        call("cuCtxSynchronize")
        return time.perf_counter() - start
