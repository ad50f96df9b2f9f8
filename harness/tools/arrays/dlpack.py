"""Arrays on the GPU, as DLPack describes them. The structs are those of dlpack.h, version 0.8."""

import ctypes as c
from dataclasses import dataclass
from typing import Any

import numpy as np

CPU, CUDA, PINNED, MANAGED = 1, 2, 3, 13
_KINDS = {0: "int", 1: "uint", 2: "float", 4: "bfloat", 5: "complex", 6: "bool"}


class _Tensor(c.Structure):
    _fields_ = (
        ("data", c.c_size_t),
        ("device_type", c.c_int32),
        ("device_id", c.c_int32),
        ("ndim", c.c_int32),
        ("code", c.c_uint8),
        ("bits", c.c_uint8),
        ("lanes", c.c_uint16),
        ("shape", c.POINTER(c.c_int64)),
        ("strides", c.POINTER(c.c_int64)),
        ("byte_offset", c.c_uint64),
    )


_pointer_in = c.PYFUNCTYPE(c.c_void_p, c.py_object, c.c_char_p)(
    ("PyCapsule_GetPointer", c.pythonapi)
)


@dataclass(frozen=True)
class View:
    """Its owner keeps the memory alive."""

    address: int
    shape: tuple[int, ...]
    strides: tuple[int, ...] | None
    """In elements. None for rows that follow each other."""
    dtype: str
    owner: object

    @property
    def is_contiguous(self) -> bool:
        if self.strides is None:
            return True
        dense = (*self.shape[1:], 1)  # of one or two dimensions
        return all(n < 2 or a == b for n, a, b in zip(self.shape, self.strides, dense, strict=True))


def view_of(array: Any, stream: int) -> View:
    """What is queued on the stream from now on finds the array's values in place."""
    capsule = array.__dlpack__(stream=stream)
    tensor = _Tensor.from_address(_pointer_in(capsule, b"dltensor"))
    return View(
        tensor.data + tensor.byte_offset,
        tuple(tensor.shape[: tensor.ndim]),
        tuple(tensor.strides[: tensor.ndim]) if tensor.strides else None,
        f"{_KINDS.get(tensor.code, 'an unknown type of ')}{tensor.bits}",
        capsule,
    )


class DeviceArray:
    """A finished result on the GPU, for any library's `from_dlpack`."""

    def __init__(self, view: View, device: int) -> None:
        self._view, self._device = view, device
        self.shape, self.dtype = view.shape, np.dtype(view.dtype)

    def __dlpack_device__(self) -> tuple[int, int]:
        return CUDA, self._device

    def __dlpack__(self, **_how: object) -> object:
        """NumPy makes the capsule, with its deleter, of an array whose memory it never reads."""
        capsule = np.asarray(_Described(self._view)).__dlpack__()
        tensor = _Tensor.from_address(_pointer_in(capsule, b"dltensor"))
        tensor.device_type, tensor.device_id = self.__dlpack_device__()
        return capsule


class _Described:
    def __init__(self, view: View) -> None:
        self._view = view
        self.__array_interface__ = {
            "version": 3,
            "data": (view.address, False),
            "shape": view.shape,
            "typestr": np.dtype(view.dtype).str,
        }
