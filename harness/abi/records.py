"""What crosses the ABI, as Python values."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from limbench.harness.abi.words import Words
from limbench.harness.support.errors import UsageError

POISON = 0xA5


class ItemStatus(IntEnum):
    OK = 0
    INFINITY = 1
    INVALID = 0x80
    UNWRITTEN = 0xA5


class Result(IntEnum):
    OK = 0
    BAD_REQUEST = 1
    NO_DEVICE = 2
    OUT_OF_MEMORY = 3
    FAILED = 4
    BROKEN_CONTRACT = 5
    UNSUPPORTED = 6


class Device(IntEnum):
    CPU = 0
    CUDA = 1
    EMULATOR = 2
    OPENCL = 3


class OutOfMemoryError(UsageError):
    """A job of this capacity does not fit. A smaller one may."""


@dataclass(frozen=True)
class Description:
    device: int
    name: str
    operations: tuple[str, ...]
    limb_bits: int
    radix_bits: int

    @property
    def gpu_code_on_cpu(self) -> bool:
        """Lanes then take turns, and one item may take seconds."""
        through_opencl = self.device == Device.OPENCL and "device=cpu" in self.name
        return through_opencl or self.device == Device.EMULATOR


@dataclass(frozen=True)
class Kernel:
    lanes: int = 1
    max_block_threads: int = 0
    steps_per_loop: int = 0
    symbol: str = ""
    table_bytes: int = 0
    scratch_bytes: int = 0
    block_grain: int = 0
    shared_bytes_per_block: int = 0
    shared_bytes_per_thread: int = 0


@dataclass(frozen=True)
class Request:
    operation: str
    parameters: Mapping[str, int]
    input_words: Sequence[int]
    output_words: Sequence[int]
    capacity: int
    single_result: bool = False
    """Whether all the items give one result. The library knows this by the operation."""


@dataclass(frozen=True)
class Launch:
    chain: int = 1
    block_threads: int = 0
    blocks_per_sm: int = 0


@dataclass(frozen=True)
class Arrays:
    """A batch and the room for its results, by their addresses."""

    count: int
    inputs: Sequence[int]
    input_status: int | None
    outputs: Sequence[int]
    output_status: int
    on_device: bool = False


@dataclass(frozen=True)
class Items:
    """A batch, in either direction."""

    columns: Sequence[Words]
    status: NDArray[np.uint8]
    broken_contract: str = ""

    def __len__(self) -> int:
        return len(self.status)

    def at(self, rows: Any) -> "Items":
        columns = [column[rows] for column in self.columns]
        return Items(columns, self.status[rows], self.broken_contract)
