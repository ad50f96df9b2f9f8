"""Python's rows as columns of words, where they are regular enough to be taken in bulk."""

import operator
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, SupportsIndex

import numpy as np

from limbench.harness.abi import to_words, words_for
from limbench.harness.inputs import numerals
from limbench.harness.inputs.numerals import Numerals


def cells_of(
    rows: Sequence[Any], names: Sequence[str], optional: Sequence[str]
) -> dict[str, Sequence[Any]] | None:
    """None unless the rows are all of one simple kind, and have just the cells that are needed."""
    kinds = set(map(type, rows))
    if kinds <= {tuple, list}:
        if set(map(len, rows)) == {len(names)}:
            return {name: _each(at, rows) for at, name in enumerate(names)}
    elif kinds == {dict}:
        labels = set().union(*rows)
        with suppress(KeyError):
            if "m" in names or "m" not in labels:
                return {n: _each(n, rows) for n in names if n in labels or n not in optional}
    elif len(names) == 1 and all(_is_integer(kind) or kind is str for kind in kinds):
        return {names[0]: rows}
    return None


def read(cells: Sequence[Any], usual_words: int, most_words: int) -> Numerals:
    kinds = set(map(type, cells))
    if kinds == {str}:
        return numerals.of_strings(cells, most_words)
    nothing = np.zeros(len(cells), np.bool_)
    if kinds == {int}:
        with suppress(OverflowError):
            return Numerals(to_words(cells, usual_words), ~nothing, nothing)
    integers = set(filter(_is_integer, kinds))
    values = [operator.index(cell) if type(cell) in integers else -1 for cell in cells]
    plain = [not value >> 32 * most_words for value in values]
    values = [value if fits else 0 for value, fits in zip(values, plain, strict=True)]
    return Numerals(to_words(values, words_for(max(values).bit_length())), np.array(plain), nothing)


def _each(key: int | str, rows: Sequence[Any]) -> list[Any]:
    return list(map(operator.itemgetter(key), rows))


def _is_integer(kind: type) -> bool:
    """An array has the method of an index too, though it is seldom one."""
    return issubclass(kind, SupportsIndex) and not issubclass(kind, np.ndarray)
