"""Batches to time. They are too large to send, so the worker makes them from a description."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from limbench.harness.abi import Items
from limbench.harness.judge import pack
from limbench.harness.numbers import Words, to_words
from limbench.harness.problems import Problem, Row

SAMPLE_ITEMS = 48


@dataclass(frozen=True)
class Load:
    """Random items, with known ones at known rows."""

    count: int
    rows: Sequence[int]
    sample: Items
    keep_bits: Sequence[Words]
    set_bits: Sequence[Words]
    """For each column, the masks that shape a random number."""
    files: Mapping[int, Path] = field(default_factory=dict)
    """The columns that cannot be random, such as points, as .npy files of `count` rows or more."""
    all_valid: bool = False
    """Whether every item outside the sample must come out OK."""

    def items(self) -> Items:
        generator = np.random.PCG64(self.count)
        columns = []
        for i, known in enumerate(self.sample.columns):
            if i in self.files:
                column = np.array(np.load(self.files[i], mmap_mode="r")[: self.count])
            else:
                size, keep, force = self.count * known.shape[1], self.keep_bits[i], self.set_bits[i]
                words = generator.random_raw(size // 2 + 1).view(np.uint32)[:size]
                column = words.reshape(self.count, -1)
                for word in np.flatnonzero(~keep[0] | force[0]):
                    column[:, word] = column[:, word] & keep[0, word] | force[0, word]
            column[list(self.rows)] = known
            columns.append(column)
        status = np.zeros(self.count, np.uint8)
        status[list(self.rows)] = self.sample.status
        return Items(columns, status)


Known = tuple[Load, tuple[Row, ...]]
"""A load, and the operands of its known items."""


def places(batch: int) -> list[int]:
    """The rows of the known items, spread from the first to the last."""
    size = min(batch, SAMPLE_ITEMS)
    return sorted({i * (batch - 1) // max(1, size - 1) for i in range(size)})


def is_edgy(index: int, known: int) -> bool:
    """Every other known item has edge operands. The first and the last are ordinary."""
    return index % 2 == 1 and index + 1 < known


def around(
    problem: Problem, batch: int, rows: Sequence[Row], bits: int, forced: Mapping[str, int] = {}
) -> Load:
    """The known rows among random numbers of so many bits, with some bits of some columns set."""
    columns = problem.columns
    return Load(
        batch,
        places(batch),
        pack(rows, list(columns.values())),
        [to_words([(1 << bits) - 1], words) for words in columns.values()],
        [to_words([forced.get(name, 0)], words) for name, words in columns.items()],
    )


def random_numbers(
    problem: Problem, edges: Sequence[int], batch: int, forced: Mapping[str, int] = {}
) -> Known:
    """Every item has its own operands, as long as the modulus."""
    bits, rng, known = problem.params.bits, random.Random(batch), len(places(batch))

    def operand(name: str, edgy: bool) -> int:
        value = rng.choice(edges) if edgy else rng.getrandbits(bits)
        return value % (1 << bits) | forced[name] if name in forced else value

    rows = tuple(
        tuple(operand(name, is_edgy(i, known)) for name in problem.columns) for i in range(known)
    )
    return around(problem, batch, rows, bits, forced), rows
