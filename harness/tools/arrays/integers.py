"""Between Python's integers and the arrays that a kernel takes."""

import operator
from collections.abc import Iterable
from typing import Any, SupportsIndex

from limbench.harness import abi
from limbench.harness.device import memory
from limbench.harness.operations.params import MAX_BITS
from limbench.harness.support.errors import UsageError
from limbench.harness.tools.arrays import arguments
from limbench.harness.tools.arrays.on_gpu import Caller


def to_words(values: Iterable[SupportsIndex], bits: int) -> abi.Words:
    """A uint32 array with a row for each value, of ceil(bits / 32) words, the lowest first."""
    if not isinstance(bits, SupportsIndex) or not 1 <= bits <= 2 * MAX_BITS:
        raise UsageError(f"bits is a whole number from 1 to {2 * MAX_BITS}, not {bits!r}")
    if not isinstance(values, Iterable) or isinstance(values, str | bytes):
        raise UsageError("values is a list of integers, even if there is only one")
    given, bits = list(values), operator.index(bits)
    try:
        numbers = list(map(operator.index, given))
    except TypeError:
        at = next(i for i, each in enumerate(given) if not _is_integer(each))
        raise UsageError(f"values[{at}] is a {type(given[at]).__name__}, not an integer") from None
    if numbers and (min(numbers) < 0 or max(numbers) >> bits):
        at = next(i for i, each in enumerate(numbers) if each >> bits)
        fault = "is negative" if numbers[at] < 0 else f"has more than {bits} bits"
        raise UsageError(f"values[{at}] {fault}")
    return abi.to_words(numbers, abi.words_for(bits))


def _is_integer(value: Any) -> bool:
    try:
        operator.index(value)
    except TypeError:
        return False
    return True


def from_words(words: Any) -> list[int]:
    """The integer in each row of a uint32 array, which may be on the GPU."""
    if (device := arguments.gpu_of({"words": words})) is None:
        array = arguments.in_numpy("words", words)
        arguments.require_words("words", array)
        return abi.from_words(array)
    with memory.on_device(device):
        caller = Caller([words], device, None)
        view = caller.view_of(words)
        arguments.require_words("words", view)
        return abi.from_words(caller.fetch(view))
