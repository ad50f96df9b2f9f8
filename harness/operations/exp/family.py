"""Modular exponentiation."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import gmpy2

from limbench.harness.abi import Launch
from limbench.harness.operations import loads, operands
from limbench.harness.operations.cases import Cases, Row, Trials
from limbench.harness.operations.params import Params
from limbench.harness.operations.problems import (
    Binding,
    Family,
    Operation,
    Problem,
    Representation,
    require_unsigned,
)
from limbench.harness.operations.trials import awkward_batches, random_numbers
from limbench.harness.support.progress import in_parallel

MAX_EXPONENT_BITS = 8192


@dataclass(frozen=True)
class PowerParams(Params):
    """With exponents that are not as wide as the modulus."""

    exponent_words: int

    @property
    def modulus(self) -> Params:
        return Params(self.name, self.p)


def with_exponents(problem: Problem, words: int) -> Problem:
    return replace(problem, params=PowerParams(problem.params.name, problem.params.p, words))


class Powers(Family):
    header = "exp.cuh"

    def params_for(self, params: Params, **options: int) -> Params:
        return params if isinstance(params, PowerParams) else params.modulus

    def columns(self, problem: Problem) -> dict[str, int]:
        params = problem.params
        own = {"e": params.exponent_words} if isinstance(params, PowerParams) else {}
        return super().columns(problem) | own

    def fitted(self, problem: Problem, words: Mapping[str, int]) -> Problem:
        return with_exponents(problem, words["e"])

    def trials(self, problem: Problem, form: Representation, *, emulated: bool) -> list[Trials]:
        words = problem.params.words
        # An exponent of one word meets every edge of the field at a fraction of the cost.
        short, odd = with_exponents(problem, 1), with_exponents(problem, 5)
        count, largest = 154 if words <= 32 else 77, 33 if words > 8 else 263
        if emulated and words > 128:  # a whole exponent would take a minute
            problem, count, largest = with_exponents(problem, 16), 22, 1
        rows = operands.exp_rows(short, form, count)
        batches = awkward_batches(short, rows, largest)
        full = operands.exp_rows(problem, form, 2 if words > 32 else 11)
        return [
            [(short.cases(rows), Launch()), *batches],
            [(odd.cases(operands.exp_rows(odd, form, 11)), Launch())],
            [(problem.cases(full), Launch())],
        ]

    def load(self, problem: Problem, form: Representation, batch: int) -> loads.TimedLoad:
        """Exponents and moduli are of full length."""
        top = 1 << problem.params.bits - 1
        edges = operands.extremes(problem, form)
        return random_numbers(problem, edges, batch, {"e": top, "m": top | 1})

    def timed_cases(
        self, problem: Problem, load: loads.Load, rows: Sequence[Row], steps: int
    ) -> Cases:
        """A wide power takes GMP a tenth of a second, so every core helps."""

        def answer(row: Row) -> Row | None:
            with gmpy2.context(allow_release_gil=True):
                return problem.answer(row)

        return problem.answered(rows, in_parallel(None, answer, rows))

    def plain_bits(self, op: Operation, params: Params) -> dict[str, int]:
        return {"a": 32 * params.words, "e": MAX_EXPONENT_BITS}

    def admit(self, op: Operation, params: Params, values: dict[str, int]) -> Row | None:
        """Kernels take no sign, so a negative power is a positive one of the inverse."""
        a, e = params.fit(values["a"]), values["e"]
        require_unsigned("e", abs(e), MAX_EXPONENT_BITS, "an exponent")
        if e < 0:
            if gmpy2.gcd(a, params.p) != 1:
                return None
            a = int(gmpy2.invert(a, params.p))
        return tuple((values | {"a": a, "e": abs(e)}).values())


def _power(problem: Problem, row: Row, _steps: int) -> Row | None:
    modulus = row[2] if problem.binding is Binding.ITEM else problem.params.p
    return (int(gmpy2.powmod(row[0], row[1], modulus)),) if modulus % 2 else None


OPERATIONS = (
    Operation(
        "exp",
        ("a", "e"),
        _power,
        "exp",
        Powers(),
        chained=False,
        bindings=(Binding.ITEM, Binding.RUN),
    ),
)
