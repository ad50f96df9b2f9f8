"""How stage 1 is checked and timed."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from limbench.harness.abi import Launch
from limbench.harness.operations.cases import Row, Trials
from limbench.harness.operations.ecm import ecm_operands, edwards
from limbench.harness.operations.ecm.common import Stage
from limbench.harness.operations.ecm.params import DEFAULT_B1, MAX_SPAN, bounded, bounds_of, named
from limbench.harness.operations.params import Params
from limbench.harness.operations.problems import Problem, Representation
from limbench.harness.operations.trials import awkward_batches

_REHEARSAL_B1 = 512
_LONG_SPAN = 100


def _bounded(problem: Problem, b1: int, done: int = 1) -> Problem:
    return replace(problem, params=bounded(problem.params, b1, done))


class StageOne(Stage):
    header = "ecm.cuh"
    examples = ("ecm280",)
    options = ("b1",)

    def params_named(self, text: str, resolve: Callable[[str], Params]) -> Params | None:
        return named(text, resolve)

    def params_for(self, params: Params, **options: int) -> Params:
        return bounded(params, options["b1"]) if "b1" in options else bounds_of(params)

    def refusal(self, problem: Problem) -> str | None:
        bounds = bounds_of(problem.params)
        if bounds.b1 - bounds.done >= MAX_SPAN:
            return f"one job of ecm takes B1 up to {MAX_SPAN}; `limbench factor` goes further"
        return None

    def effort(self, params: Params) -> float:
        return max(1.0, bounds_of(params).b1 / DEFAULT_B1) * super().effort(params)

    def trials(self, problem: Problem, form: Representation, *, emulated: bool) -> list[Trials]:
        """A library takes any B1 and any modulus of its width, so short scalars do most of it."""
        bits = problem.params.bits
        made = replace(problem, params=Params("composite", ecm_operands.composite(bits)))
        given = made if ecm_operands.has_tiny_factor(problem.params.p) else problem

        def trial(base: Problem, count: int, b1: int, done: int = 1) -> Trials:
            short = _bounded(base, b1, done)
            rows = ecm_operands.edge_rows(short, form, count)
            if b1 - done >= _LONG_SPAN:
                rows = [row for row in rows if ecm_operands.has_one_answer(short, row)] or rows
            return [(short.cases(rows), Launch())]

        if emulated:
            return [trial(made, 2, 2), trial(made, 6, 7), trial(given, 1, 19, done=11)]
        short = _bounded(given, 23)
        wide = problem.params.words > 17
        batches = awkward_batches(
            short, ecm_operands.edge_rows(short, form, 41), 33 if wide else 263
        )
        return [
            trial(made, 12, 2),
            trial(made, 12, 3),
            trial(made, 24 if wide else 96, 101),
            batches,
            trial(given, 3, 127, done=120),
            trial(given, 1, 1000 if wide else DEFAULT_B1),
        ]

    def timed_rows(
        self, problem: Problem, indices: Sequence[int], form: Representation | None
    ) -> list[Row]:
        return [ecm_operands.timed_row(problem, index, form) for index in indices]

    def rehearsal(self, problem: Problem) -> tuple[Problem, float]:
        b1 = min(bounds_of(problem.params).b1, _REHEARSAL_B1)
        return _bounded(problem, b1), bounds_of(problem.params).b1 / b1

    def cells(self, result: Row) -> list[str]:
        """No curve has the point (0, 0). It stands for a Z that has no inverse."""
        return super().cells(result) if any(result[1:]) else [hex(result[0]), "", ""]


def _arguments(problem: Problem, row: Row) -> tuple[int, Row, int, int]:
    bounds = bounds_of(problem.params)
    return ecm_operands.modulus_of(problem, row), row[:4], bounds.b1, bounds.done


def answer(problem: Problem, row: Row, _steps: int) -> Row | None:
    arguments = _arguments(problem, row)
    if not ecm_operands.is_valid(*arguments[:2]):
        return None
    return edwards.stage_1(*arguments)
