"""Modular exponentiation."""

from dataclasses import replace

import gmpy2

from limbench.harness import loads, operands
from limbench.harness.abi import Launch
from limbench.harness.judge import Cases, Trials, awkward_batches
from limbench.harness.params import Params
from limbench.harness.problems import (
    Binding,
    Family,
    Form,
    Operation,
    Problem,
    Row,
    require_unsigned,
)

MAX_EXPONENT_BITS = 8192


class Powers(Family):
    def columns(self, problem: Problem) -> dict[str, int]:
        return super().columns(problem) | {"e": problem.exponent_words or problem.params.words}

    def trials(self, problem: Problem, form: Form, *, frugal: bool) -> list[Trials]:
        words = problem.params.words
        # An exponent of one word meets every edge of the field at a fraction of the cost.
        short, odd = replace(problem, exponent_words=1), replace(problem, exponent_words=5)
        rows = operands.exp_rows(short, form, 154 if words <= 32 else 77)
        batches = awkward_batches(short, rows, 33 if words > 8 else 263)
        full = operands.exp_rows(problem, form, 2 if words > 32 else 11)
        return [
            [(Cases.of(short, rows), Launch()), *batches],
            [(Cases.of(odd, operands.exp_rows(odd, form, 11)), Launch())],
            [(Cases.of(problem, full), Launch())],
        ]

    def load(self, problem: Problem, form: Form, batch: int) -> loads.Known:
        """Exponents and moduli are of full length."""
        top = 1 << problem.params.bits - 1
        edges = operands.extremes(problem, form)
        return loads.random_numbers(problem, edges, batch, {"e": top, "m": top | 1})

    def admit(self, op: Operation, params: Params, values: dict[str, int]) -> Row:
        require_unsigned("e", values["e"], MAX_EXPONENT_BITS, "an exponent")
        return tuple((values | {"a": params.fit(values["a"])}).values())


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
        header="exp.cuh",
        chained=False,
        bindings=(Binding.ITEM, Binding.RUN),
    ),
)
