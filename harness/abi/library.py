"""include/limbench.h through ctypes."""

import ctypes as c
import weakref
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from limbench.harness.abi.records import (
    POISON,
    Arrays,
    Description,
    Items,
    Kernel,
    Launch,
    OutOfMemoryError,
    Request,
    Result,
)
from limbench.harness.abi.words import Words, to_words, words_for
from limbench.harness.support.errors import Status, UsageError, VariantError

VERSION = 1

_u32, _u64, _i32, _address = c.c_uint32, c.c_uint64, c.c_int32, c.c_void_p


def _struct(**members: Any) -> Any:
    return type("Struct", (c.Structure,), {"_fields_": list(members.items())})


_Description = _struct(
    size=_u32, device=_u32, name=c.c_char_p, operations=c.c_char_p, limb_bits=_u32, radix_bits=_u32
)
_Parameter = _struct(name=c.c_char_p, words=_address, word_count=_u32)
_Request = _struct(
    size=_u32,
    parameter_count=_u32,
    operation=c.c_char_p,
    parameters=c.POINTER(_Parameter),
    input_count=_u32,
    output_count=_u32,
    input_words=_address,
    output_words=_address,
    capacity=_u64,
)
_Launch = _struct(size=_u32, chain=_u32, block_threads=_u32, blocks_per_sm=_u32)
_Arrays = _struct(
    size=_u32,
    memory=_u32,
    count=_u64,
    inputs=_address,
    input_status=_address,
    outputs=_address,
    output_status=_address,
)
_Kernel = _struct(
    size=_u32,
    lanes=_u32,
    max_block_threads=_u32,
    steps_per_loop=_u32,
    symbol=c.c_char_p,
    table_bytes=_u64,
    scratch_bytes=_u64,
    block_grain=_u32,
    shared_bytes_per_block=_u32,
    shared_bytes_per_thread=_u32,
)
_Table = _struct(
    abi_version=_u32,
    size=_u32,
    describe=c.CFUNCTYPE(_address),
    kernel_info=c.CFUNCTYPE(_address, c.c_char_p, _u32),
    create=c.CFUNCTYPE(_i32, _address, _address),
    upload=c.CFUNCTYPE(_i32, _address, _address, _u64, _address, _address),
    launch=c.CFUNCTYPE(_i32, _address, _address, _address),
    download=c.CFUNCTYPE(_i32, _address, _address, _address, _address),
    last_error=c.CFUNCTYPE(c.c_char_p),
    destroy=c.CFUNCTYPE(None, _address),
    create_guarded=c.CFUNCTYPE(_i32, _address, _address),
    inspect=c.CFUNCTYPE(_i32, _address, _address, _address, _address),
    compute=c.CFUNCTYPE(_i32, _address, _address, _address, _address),
    allocate_pinned=c.CFUNCTYPE(_i32, _u64, _address),
    free_pinned=c.CFUNCTYPE(None, _address),
)
_OPTIONAL = ("create_guarded", "inspect", "compute", "allocate_pinned", "free_pinned")


def _read(struct: Any, address: int) -> Any:
    """A copy, in which the members that lie past the writer's size are zero."""
    size = _u32.from_address(address + struct.size.offset).value
    members = (getattr(struct, name) for name, _ in struct._fields_)
    ends = [end for each in members if (end := each.offset + each.size) <= size]
    known = struct()
    c.memmove(c.byref(known), address, max(ends, default=struct.size.offset))
    return known


def _text(value: bytes | None) -> str:
    return (value or b"").decode(errors="replace")


def _array(kind: Any, values: Sequence[Any]) -> Any:
    return (kind * len(values))(*values)


def addresses(columns: Sequence[Words]) -> Any:
    return _array(_address, [column.ctypes.data for column in columns])


def _raw(launch: Launch) -> Any:
    shape = launch.chain, launch.block_threads, launch.blocks_per_sm
    return c.byref(_Launch(c.sizeof(_Launch), *shape))


def _unusable(reason: str) -> VariantError:
    return VariantError(Status.BUILD_FAILED, f"the library {reason}")


class Library:
    def __init__(self, path: Path) -> None:
        try:
            entry = c.CDLL(str(path)).limbench_variant
        except AttributeError:
            raise _unusable("does not export limbench_variant") from None
        except OSError as error:
            raise _unusable(f"cannot be loaded: {error}") from None
        entry.restype = _address
        if not (address := entry()):
            raise _unusable("returns no table")
        self.table = _read(_Table, address)
        if self.table.abi_version != VERSION:
            raise _unusable(
                f"has ABI version {self.table.abi_version}, and this limbench has version {VERSION}"
            )
        needed = (name for name, _ in _Table._fields_ if name not in _OPTIONAL)
        if missing := [name for name in needed if not getattr(self.table, name)]:
            raise _unusable(f"lacks {', '.join(missing)} in its table")

    def describe(self) -> Description:
        if not (address := self.table.describe()):
            raise _unusable("returns no description")
        raw = _read(_Description, address)
        operations = tuple(_text(raw.operations).split())
        return Description(raw.device, _text(raw.name), operations, raw.limb_bits, raw.radix_bits)

    def kernel(self, operation: str) -> Kernel:
        if not (address := self.table.kernel_info(operation.encode(), 0)):
            return Kernel()
        raw = _read(_Kernel, address)
        lanes = max(1, raw.lanes)
        memory = raw.table_bytes, raw.scratch_bytes
        block = raw.block_grain, raw.shared_bytes_per_block, raw.shared_bytes_per_thread
        symbol = _text(raw.symbol)
        return Kernel(lanes, raw.max_block_threads, raw.steps_per_loop, symbol, *memory, *block)

    def pinned_bytes(self, size: int) -> NDArray[np.uint8]:
        """Ordinary ones, from a library that cannot pin."""
        if not (size and self.table.allocate_pinned and self.table.free_pinned):
            return np.empty(size, np.uint8)
        self.require(self.table.allocate_pinned(size, c.byref(address := _address())))
        memory = (c.c_uint8 * size).from_address(address.value or 0)
        weakref.finalize(memory, self.table.free_pinned, address).atexit = False
        return np.ctypeslib.as_array(memory)

    def last_error(self) -> str:
        return _text(self.table.last_error())

    def require(self, code: int) -> None:
        if code == Result.OK:
            return
        cause = self.last_error() or f"error {code}"
        if code == Result.OUT_OF_MEMORY:
            raise OutOfMemoryError(f"too little memory: {cause}. Use a smaller batch.")
        if code == Result.NO_DEVICE:
            raise UsageError(f"no usable GPU: {cause}")
        if code == Result.UNSUPPORTED:
            raise VariantError(Status.UNSUPPORTED, cause)
        if code == Result.BAD_REQUEST:
            raise VariantError(Status.WRONG, f"it refused what its manifest offers: {cause}")
        raise VariantError(Status.CRASHED, cause)


class Job:
    def __init__(self, library: Library, request: Request, stream: int | None = None) -> None:
        self._library, self._request, self._stream = library, request, stream
        self._handle = _address()
        self._count = 0
        numbers = {
            name.encode(): self._lend(f"parameter {name}", to_words([n], words_for(n.bit_length())))
            for name, n in request.parameters.items()
        }
        parameters = [_Parameter(name, w.ctypes.data, w.size) for name, w in numbers.items()]
        inputs = self._lend("widths of inputs", np.array(request.input_words, np.uint32))
        outputs = self._lend("widths of results", np.array(request.output_words, np.uint32))
        raw = _Request(
            c.sizeof(_Request),
            len(parameters),
            request.operation.encode(),
            _array(_Parameter, parameters),
            len(request.input_words),
            len(request.output_words),
            inputs.ctypes.data,
            outputs.ctypes.data,
            request.capacity,
        )
        library.require(self._create()(c.byref(raw), c.byref(self._handle)))

    def _create(self) -> Any:
        return self._library.table.create

    def _lend(self, name: str, words: Words) -> Words:
        """The memory in which the library reads a part of the request."""
        return words

    def upload(self, items: Items) -> None:
        columns = [np.ascontiguousarray(column) for column in items.columns]
        status = np.ascontiguousarray(items.status)
        self._count = len(items)
        self._library.require(
            self._library.table.upload(
                self._handle, self._stream, self._count, addresses(columns), status.ctypes.data
            )
        )

    def launch(self, launch: Launch) -> None:
        self._library.require(self._library.table.launch(self._handle, self._stream, _raw(launch)))

    def compute(self, arrays: Arrays, launch: Launch, stream: int | None) -> str:
        """Returns the contract that the library broke, if any."""
        inputs, outputs = _array(_address, arrays.inputs), _array(_address, arrays.outputs)
        raw = _Arrays(
            *(c.sizeof(_Arrays), arrays.on_device, arrays.count),
            *(c.addressof(inputs), arrays.input_status, c.addressof(outputs), arrays.output_status),
        )
        table = self._library.table
        return self._broken(table.compute(self._handle, stream, c.byref(raw), _raw(launch)))

    def blank_results(self, count: int) -> Items:
        """For so many items. Poisoned, so that what a library leaves unwritten shows."""
        count = min(count, 1) if self._request.single_result else count
        columns = [
            np.full((count, words), POISON * 0x01010101, np.uint32)
            for words in self._request.output_words
        ]
        return Items(columns, np.full(count, POISON, np.uint8))

    def download(self, into: Items | None = None) -> Items:
        results = self.blank_results(self._count) if into is None else into
        code = self._library.table.download(
            self._handle, self._stream, addresses(results.columns), results.status.ctypes.data
        )
        return Items(results.columns, results.status, self._broken(code))

    def _broken(self, code: int) -> str:
        if code == Result.BROKEN_CONTRACT:
            return self._library.last_error()
        self._library.require(code)
        return ""

    def close(self) -> None:
        self._library.table.destroy(self._handle)
        self._handle = _address()
