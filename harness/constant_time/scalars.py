"""Batches that differ in their secret scalars or powers, and in nothing else."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

from limbench.harness.abi import Items, from_words
from limbench.harness.operations.cases import Row, pack
from limbench.harness.operations.curves import curve_supply
from limbench.harness.operations.curves.params import curve_of
from limbench.harness.operations.problems import Problem

OPERATIONS = ("exp", "point-mul", "base-mul", "ecdh", "ecdsa-sign", "sm2-sign")
REFERENCE, CONTROL = "random", "random again"
"""Two batches of the same items. A count that differs between them can show nothing."""

_CHECKED = 4


@dataclass(frozen=True)
class Probe:
    name: str
    problem: Problem
    rows: list[Row]

    @property
    def items(self) -> Items:
        return pack(self.rows, list(self.problem.columns.values()))

    def require(self, results: Items) -> None:
        """A kernel that computed nothing would leak nothing, so its results must be right."""
        first = self.problem.cases(self.rows[:_CHECKED])
        first.require(results.at(slice(_CHECKED)), f"the batch of scalars '{self.name}'")


def probes(problem: Problem, count: int) -> list[Probe]:
    """The reference comes first. What is public differs between items, not between batches."""
    op, words = problem.op, problem.params.words
    is_power = op.name == "exp"
    n = problem.params.p if is_power else curve_of(problem.params).n
    rng, top = random.Random(count), 1 << n.bit_length() - 1

    def drawn() -> list[int]:
        return [rng.randrange(1, n) for _ in range(count)]

    columns = {name: drawn() for name in problem.columns}
    if "m" in columns:
        columns["m"] = [m | top | 1 for m in columns["m"]]
    if op.points:
        *_, columns["x"], columns["y"] = map(
            from_words, curve_supply.supply(problem, count)[0].items(count).columns
        )
    secret = ("a", "e") if is_power else ("d", "k")

    def probe(name: str, scalars: Sequence[int] = ()) -> Probe:
        repeated = (list(scalars) * count)[:count]
        chosen = [
            repeated if scalars and column in secret else values
            for column, values in columns.items()
        ]
        return Probe(name, problem, list(zip(*chosen, strict=True)))

    # At these a window's last addition meets infinity, or its own operand, or a key is refused.
    exceptional = [0, n - 2, 2, n, n - top, (1 << 32 * words) - 1, 6, n - 30, n + 1]
    return [
        probe(REFERENCE),
        probe(CONTROL),
        probe("all 1", [1]),
        probe("all n - 1", [n - 1]),
        probe("all sparse", [top >> 1]),
        probe("all dense", [top - 1]),
        probe("exceptional", [k % (1 << 32 * words) for k in exceptional]),
    ]
