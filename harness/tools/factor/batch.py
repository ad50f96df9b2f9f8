"""Curves of one number that go through the stages together, in the columns that a variant takes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from limbench.harness.abi import Words, from_words, to_words, words_for
from limbench.harness.operations.ecm.suyama import Curve
from limbench.harness.tools.factor.indices import Indices

_PIECE = 1 << 12


@dataclass(frozen=True)
class Batch:
    modulus: int
    indices: Indices
    numbers: Words
    """The columns d, x, y, a and sigma. A curve that is not Suyama's has the sigma 0."""
    done: int = 1
    """The bound of stage 1 that the points have reached."""
    covered: int = 0
    """That of stage 2, which leaves the points as they are."""

    @classmethod
    def of(cls, modulus: int, curves: Mapping[int, Curve], done: int = 1) -> "Batch":
        rows = [(*each.row, each.sigma) for each in curves.values()]
        words = words_for(modulus.bit_length())
        columns = [to_words([row[i] for row in rows], words) for i in range(5)]
        return cls(modulus, np.array(list(curves), np.int64), np.stack(columns), done)

    @classmethod
    def joined(cls, pieces: Sequence["Batch"]) -> "Batch":
        indices = np.concatenate([each.indices for each in pieces])
        numbers = np.concatenate([each.numbers for each in pieces], axis=1)
        return replace(pieces[0], indices=indices, numbers=numbers)

    def __len__(self) -> int:
        return len(self.indices)

    def at(self, rows: slice | NDArray[np.bool_]) -> "Batch":
        if not isinstance(rows, slice) and rows.all():
            return self
        return replace(self, indices=self.indices[rows], numbers=self.numbers[:, rows])

    def pieces(self) -> list["Batch"]:
        return [self.at(slice(first, first + _PIECE)) for first in range(0, len(self), _PIECE)]

    def row(self, index: int) -> tuple[int, ...]:
        """(d, x, y, a) of the curve with that index."""
        return tuple(from_words(self.numbers[:4, int(np.argmax(self.indices == index))]))

    def modulo(self, divisor: int) -> "Batch":
        """The same curves, for a divisor of the modulus."""
        if divisor == self.modulus:
            return self
        words = words_for(divisor.bit_length())
        columns = [to_words([x % divisor for x in from_words(c)], words) for c in self.numbers]
        return replace(self, modulus=divisor, numbers=np.stack(columns))
