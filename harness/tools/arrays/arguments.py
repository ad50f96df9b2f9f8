"""What a call was given: which array is which column, where they lie, and whether they fit."""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from limbench.harness.support.errors import UsageError
from limbench.harness.tools.arrays import dlpack

STATUS = "status"


class Shaped(Protocol):
    @property
    def shape(self) -> tuple[int, ...]: ...
    @property
    def dtype(self) -> object: ...


def by_name(
    op: str, names: Sequence[str], in_order: Sequence[Any], named: Mapping[str, Any]
) -> dict[str, Any]:
    """In the order of `names`."""
    takes = f"{op} takes the array{'s' * (len(names) > 1)} {', '.join(names)}"
    if len(in_order) > len(names):
        raise UsageError(f"{takes}, and was given {len(in_order)}")
    given = dict(zip(names, in_order, strict=False))
    for name in named:
        if name in given or name not in names:
            raise UsageError(f"{name} is {'given twice' if name in given else 'unknown'}: {takes}")
    given |= named
    if missing := [name for name in names if name not in given]:
        raise UsageError(f"{missing[0]} is missing: {takes}")
    return {name: given[name] for name in names}


def gpu_of(arrays: Mapping[str, Any]) -> int | None:
    """The number of the GPU that holds them all, or None for host memory."""
    places = {name: _gpu_of(name, array) for name, array in arrays.items()}
    first, place = next(iter(places.items()))
    for name, other in places.items():
        if other != place:
            raise UsageError(f"{name} is {where(other)}, and {first} is {where(place)}")
    return place


def where(gpu: int | None) -> str:
    return "in host memory" if gpu is None else f"on GPU {gpu}"


def _gpu_of(name: str, array: Any) -> int | None:
    if isinstance(array, np.ndarray):
        return None
    if not hasattr(array, "__dlpack_device__"):
        raise UsageError(
            f"{name} is a {type(array).__name__}, not an array. "
            "limbench.to_words makes one of integers"
        )
    kind, number = array.__dlpack_device__()
    if kind not in (dlpack.CPU, dlpack.PINNED, dlpack.CUDA, dlpack.MANAGED):
        raise UsageError(f"{name} is on a device that is neither the CPU nor a CUDA GPU")
    return int(number) if kind in (dlpack.CUDA, dlpack.MANAGED) else None


def in_numpy(name: str, array: Any) -> NDArray[Any]:
    """Of an array in host memory, without a copy."""
    if np.ma.is_masked(array):
        raise UsageError(f"{name} has masked values")
    try:
        return np.asarray(array) if isinstance(array, np.ndarray) else np.from_dlpack(array)
    except (BufferError, RuntimeError) as error:
        raise UsageError(f"{name} cannot be read: {error}") from None


def require_words(name: str, array: Shaped) -> None:
    if str(array.dtype) != "uint32":
        raise UsageError(f"{name} has the type {array.dtype}, and must be uint32")
    if len(array.shape) != 2 or array.shape[1] == 0:
        raise UsageError(f"{name} has the shape {array.shape}, and must have (items, words)")


def count_of(arrays: Mapping[str, Shaped], words: Mapping[str, int]) -> int:
    """How many items they hold. Their types have been checked, but for the statuses'."""
    first = next(iter(words))
    count = arrays[first].shape[0]
    for name, array in arrays.items():
        if name == STATUS and str(array.dtype) != "uint8":
            raise UsageError(f"{name} has the type {array.dtype}, and must be uint8")
        wanted = (count,) if name == STATUS else (count, words[name])
        if array.shape != wanted:
            reason = f", since {first} has {count} items" * (array.shape[:1] != (count,))
            raise UsageError(f"{name} has the shape {array.shape}, and must have {wanted}{reason}")
    return count
