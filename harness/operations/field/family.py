"""The operations of a field, which are timed as chains."""

import operator
from collections.abc import Callable
from typing import Any

import gmpy2

from limbench.harness.abi import Launch
from limbench.harness.operations import kept, operands
from limbench.harness.operations.cases import Row, Trials
from limbench.harness.operations.field import progressions
from limbench.harness.operations.loads import PERIOD, Cycle, Load
from limbench.harness.operations.params import Params
from limbench.harness.operations.problems import (
    Family,
    Operation,
    Problem,
    Representation,
    require_unsigned,
)
from limbench.harness.operations.trials import awkward_batches, cycle_of, edgy_rows, random_rows

_SMALL_LIMB_BITS, _FEW_ROWS = 16, 200
"""With an emulated lane for each such limb, a product takes most of a millisecond."""
_SHORT_PERIOD = 251
"""For chains that keep no progression, so that GMP must follow each to its end."""


class Chains(Family):
    header = "field_chains.cuh"

    def output_words(self, problem: Problem) -> tuple[int, ...]:
        return (problem.params.words * (1 if problem.op.reduces else 2),)

    def trials(self, problem: Problem, form: Representation, *, emulated: bool) -> list[Trials]:
        """Wider numbers get fewer, being slower."""
        budget = max(1500, 30_000 * 64 // max(8, problem.params.words) ** 2)
        rows = operands.field_rows(problem, form, budget)
        if emulated and 0 < form.limb_bits < _SMALL_LIMB_BITS:
            rows = rows[:: len(rows) // _FEW_ROWS + 1]
            chain = problem.cases(rows[-8:], 3), Launch(3)
            return [[(problem.cases(rows), Launch()), chain, *awkward_batches(problem, rows, 33)]]
        spread = rows[:: max(1, len(rows) * 30 // budget)]
        # Longer chains reach every copy of the step in an unrolled loop, and each way out of it.
        chains = [(problem.cases(spread, steps), Launch(steps)) for steps in (2, 5)]
        return [[(problem.cases(rows), Launch()), *chains, *awkward_batches(problem, rows)]]

    def timed_operands(self, problem: Problem, batch: int) -> Load:
        if problem.op.name in progressions.LAWS:
            return Load(batch, Cycle(kept.once(progressions.operands, problem, min(batch, PERIOD))))
        rows = random_rows(problem, min(batch, _SHORT_PERIOD), problem.params.bits)
        return cycle_of(problem, batch, rows)

    def timed_results(
        self, problem: Problem, form: Representation, batch: int, steps: int
    ) -> Load | None:
        if problem.op.name not in progressions.LAWS:
            return None
        period = kept.once(progressions.results, problem, min(batch, PERIOD), steps)
        return Load(batch, Cycle(period))

    def timed_edges(self, problem: Problem, form: Representation, count: int) -> list[Row]:
        return edgy_rows(problem, operands.extremes(problem, form), count)

    def plain_bits(self, op: Operation, params: Params) -> dict[str, int]:
        return dict.fromkeys(op.inputs, 32 * params.words)

    def admit(self, op: Operation, params: Params, values: dict[str, int]) -> Row:
        if op.reduces:
            return tuple(params.fit(value) for value in values.values())
        for name, value in values.items():
            require_unsigned(name, value, 32 * params.words, f"an operand of {op.name} here")
        return tuple(values.values())


def _binary(step: Callable[[Any, Any], Any]) -> Callable[[Problem, Row, int], Row]:
    def answer(problem: Problem, row: Row, steps: int) -> Row:
        p, a, b = map(gmpy2.mpz, (problem.params.p, *row))
        for _ in range(steps):
            a, b = b, step(a, b) % p
        return (int(b),)

    return answer


def _square(problem: Problem, row: Row, steps: int) -> Row:
    return (int(gmpy2.powmod(row[0], 1 << steps, problem.params.p)),)


def _invert(problem: Problem, row: Row, steps: int) -> Row | None:
    inverse = row[0] - 1
    try:
        for _ in range(steps):
            inverse = gmpy2.invert(inverse + 1, problem.params.p)
    except ZeroDivisionError:
        return None
    return (int(inverse),)


def _wide(problem: Problem, row: Row, steps: int) -> Row:
    """Serves both products: the row has one operand for a square."""
    bits = 32 * problem.params.words
    a, b = gmpy2.mpz(row[0]), gmpy2.mpz(row[-1])
    for _ in range(steps):
        product = a * b
        high, low = gmpy2.f_divmod_2exp(product, bits)
        a, b = (b if len(row) == 2 else low ^ high), low ^ high
    return (int(product),)


_CHAINS = Chains()
OPERATIONS = (
    Operation("add", ("a", "b"), _binary(operator.add), "sums", _CHAINS),
    Operation("sub", ("a", "b"), _binary(operator.sub), "sums", _CHAINS),
    Operation("mul", ("a", "b"), _binary(operator.mul), "products", _CHAINS),
    Operation("sqr", ("a",), _square, "products", _CHAINS),
    Operation("inv", ("a",), _invert, "sums", _CHAINS),
    Operation("wide-mul", ("a", "b"), _wide, "wide", _CHAINS, reduces=False),
    Operation("wide-sqr", ("a",), _wide, "wide", _CHAINS, reduces=False),
)
