"""Batches that suit any family: awkward ones to check, and ordinary ones to time."""

import random
from collections.abc import Callable, Sequence
from functools import cache
from itertools import islice

from limbench.harness.abi import Launch, to_words
from limbench.harness.operations.cases import INFINITY, Row, Trials, pack
from limbench.harness.operations.loads import Cycle, Load, Random, sampled_rows
from limbench.harness.operations.problems import Problem

# Sizes around a warp, and a prime beyond a block, each with a block size and an occupancy.
# A whole warp leaves no lane spare, and so no excuse for a write past the end.
_BATCHES = ((0, 0, 0), (1, 0, 0), (31, 32, 0), (32, 0, 0), (33, 64, 1), (263, 256, 2))


def awkward_batches(problem: Problem, rows: Sequence[Row], largest: int = 263) -> Trials:
    """Batches of awkward sizes: with items uploaded as invalid among them, and then without.

    Every position holds an item with a finite result at least once. Where an operation gives only
    a verdict, every position also holds an item that it rejects.
    """
    answer = cache(lambda row: None if row is None else problem.answer(row))

    def some(wanted: Callable[[Row | None], bool]) -> list[Row]:
        return list(islice((row for row in reversed(rows) if wanted(answer(row))), largest))

    valid = some(lambda result: result not in (None, INFINITY))
    rejected = [] if problem.op.outputs else some(lambda result: result is None)
    kinds = [kind for kind in (valid, rejected) if kind]
    trials = []
    for size, threads, blocks in (batch for batch in _BATCHES if batch[0] <= largest):
        batches = [[None if i % 7 == 3 else rows[-(size + 5 * i) % len(rows)] for i in range(size)]]
        for turn in range(len(kinds) if size else 0):
            # The kinds take turns without a period, so a verdict in another item's place shows.
            drawn = (kinds[(i.bit_count() + turn) % len(kinds)] for i in range(size))
            batches.append([kind[(size + i) % len(kind)] for i, kind in enumerate(drawn)])
        launch = Launch(1, threads, blocks)
        trials += [(problem.answered(each, list(map(answer, each))), launch) for each in batches]
    return trials


def random_numbers(problem: Problem, batch: int, bits: int) -> Load:
    """Every item has its own operands, of so many bits. Those to compare are listed."""
    widths, rows = list(problem.columns.values()), sampled_rows(batch)
    keep, force = ([to_words([mask], words) for words in widths] for mask in ((1 << bits) - 1, 0))
    listed = pack(random_rows(problem, len(rows), bits), widths)
    return Load(batch, Random(keep, force)).overlaid(rows, listed)


def random_rows(problem: Problem, count: int, bits: int) -> list[Row]:
    """A longer list begins with a shorter one."""
    rng, columns = random.Random(bits), problem.columns
    return [tuple(rng.getrandbits(bits) for _ in columns) for _ in range(count)]


def edgy_rows(problem: Problem, edges: Sequence[int], count: int) -> list[Row]:
    rng = random.Random(0)
    return [tuple(rng.choice(edges) for _ in problem.columns) for _ in range(count)]


def cycle_of(problem: Problem, batch: int, rows: Sequence[Row]) -> Load:
    return Load(batch, Cycle(pack(rows, list(problem.columns.values()))))
