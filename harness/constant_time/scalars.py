"""Batches that differ in their secret operands, and in nothing else."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

from limbench.harness.abi import Items
from limbench.harness.operations.cases import Row, pack, unpack
from limbench.harness.operations.curves import curve_supply
from limbench.harness.operations.curves.params import CurveParams
from limbench.harness.operations.problems import Problem

SECRETS = {
    **dict.fromkeys(("add", "sub", "mul", "sqr", "inv"), ("a", "b")),
    "exp": ("a", "e", "m"),
    **dict.fromkeys(("point-mul", "base-mul", "ecdh", "ecdsa-sign", "sm2-sign"), ("d", "k")),
}
"""The operations that can be tested, and the columns that each may have and must hide."""
REFERENCE, CONTROL = "random", "random again"
"""Two batches of the same items. A count that differs between them can show nothing."""

_CHECKED = 4
_CHAIN = 5
"""It reaches every copy of the step in an unrolled loop."""


@dataclass(frozen=True)
class Probe:
    name: str
    problem: Problem
    rows: list[Row]

    @property
    def items(self) -> Items:
        return pack(self.rows, list(self.problem.columns.values()))

    @property
    def steps(self) -> int:
        """An inversion's chain would end early at 0, which only an item's status may show."""
        return _CHAIN if self.problem.op.chained and self.problem.op.name != "inv" else 1

    def require(self, results: Items) -> None:
        """A kernel that computed nothing would leak nothing, so its results must be right."""
        first = self.problem.cases(self.rows[:_CHECKED], self.steps)
        first.require(results.at(slice(_CHECKED)), f"the batch of secrets '{self.name}'")


def probes(problem: Problem, count: int) -> list[Probe]:
    """The reference comes first. What is public differs between items, not between batches."""
    params = problem.params
    n = params.curve.n if isinstance(params, CurveParams) else params.p
    rng, top = random.Random(count), 1 << n.bit_length() - 1
    if problem.op.points:
        supplied, _ = curve_supply.supply(problem, count)
        ordinary = list(filter(None, unpack(supplied.items(count))))
    else:
        ordinary = [tuple(rng.randrange(1, n) for _ in problem.columns) for _ in range(count)]
    rows = [dict(zip(problem.columns, row, strict=True)) for row in ordinary]

    def probe(name: str, values: Sequence[int] = ()) -> Probe:
        """An item's own modulus is random too, but another in each batch of chosen values."""
        moduli = random.Random(name if values else REFERENCE)

        def operand(item: int, column: str) -> int:
            if column == "m":
                return moduli.randrange(top) | top | 1
            secret = values and column in SECRETS[problem.op.name]
            value = values[item % len(values)] if secret else rows[item][column]
            return value % (1 << 32 * problem.columns[column])

        chosen = [tuple(operand(i, column) for column in problem.columns) for i in range(count)]
        return Probe(name, problem, chosen)

    # At these a window's last addition meets infinity, or its own operand, or a key is refused.
    exceptional = [0, n - 2, 2, n, n - top, -1, 6, n - 30, n + 1]
    return [
        probe(REFERENCE),
        probe(CONTROL),
        probe("all 1", [1]),
        probe("all n - 1", [n - 1]),
        probe("all sparse", [top >> 1]),
        probe("all dense", [top - 1]),
        probe("exceptional", exceptional),
    ]
