"""How stage 2 is checked and timed."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count

from limbench.harness.abi import Launch
from limbench.harness.operations import kept
from limbench.harness.operations.cases import Row, Trials
from limbench.harness.operations.ecm import ecm_operands, edwards, stage_two
from limbench.harness.operations.ecm.common import Stage
from limbench.harness.operations.ecm.params import MAX_SPAN, range_of, ranged, stage_2_products
from limbench.harness.operations.params import Params
from limbench.harness.operations.problems import Problem, Representation
from limbench.harness.operations.trials import awkward_batches

_USUAL_PRODUCTS = 100_000
_REHEARSAL_SPAN = 1 << 16
_NEXT_TRY = 1000
"""Past the index of any timed curve."""


def _ranged(problem: Problem, done: int, b2: int, giant: int | None = None) -> Problem:
    params = ranged(problem.params, done, b2)
    return replace(problem, params=replace(params, giant=giant or params.giant))


def _products(params: Params) -> float:
    return stage_2_products(range_of(params).done, range_of(params).b2)


class StageTwo(Stage):
    options = ("b1", "b2")

    def params_for(self, params: Params, **options: int) -> Params:
        if not options:
            return range_of(params)
        return ranged(params, options.get("b1", range_of(params).done), options.get("b2"))

    def refusal(self, problem: Problem) -> str | None:
        bounds = range_of(problem.params)
        if bounds.b2 - bounds.done > MAX_SPAN:
            return (
                f"one job of ecm-stage2 takes B2 up to B1 + {MAX_SPAN}; "
                "`limbench factor` goes further"
            )
        return None

    def effort(self, params: Params) -> float:
        return max(1.0, _products(params) / _USUAL_PRODUCTS) * super().effort(params)

    def trials(self, problem: Problem, form: Representation, *, emulated: bool) -> list[Trials]:
        """Short ranges with each giant step: from 1, past 2^32, and over several blocks."""
        bits = problem.params.bits
        made = replace(problem, params=Params("composite", ecm_operands.composite(bits)))
        given = made if ecm_operands.has_tiny_factor(problem.params.p) else problem

        def rows_for(short: Problem, wanted: int) -> list[Row]:
            rows = ecm_operands.edge_rows(short, form, wanted)
            rows += [_after_stage_1(short, row) for row in rows[::2]]
            return [row for row in rows if _has_one_answer(short, row)]

        def trial(short: Problem, wanted: int) -> Trials:
            return [(short.cases(rows_for(short, wanted)), Launch())]

        if emulated:
            return [trial(_ranged(made, 1, 13, 6), 2), trial(_ranged(given, 40, 50, 6), 1)]
        short = _ranged(given, 7, 31, 6)
        wide = problem.params.words > 17
        return [
            trial(_ranged(made, 1, 2), 12),
            trial(_ranged(made, 1, 400, 30), 12),
            trial(_ranged(made, 11, 1700, 6), 12 if wide else 64),
            awkward_batches(short, rows_for(short, 41), 33 if wide else 263),
            trial(_ranged(given, 2**32 - 500, 2**32 + 500, 210), 4),
            trial(_ranged(given, 2, 6000, 2310), 3),
        ]

    def timed_rows(
        self, problem: Problem, indices: Sequence[int], form: Representation | None
    ) -> list[Row]:
        return kept.each(_with_one_answer, [(problem, index, form) for index in indices])

    def rehearsal(self, problem: Problem) -> tuple[Problem, float]:
        bounds = range_of(problem.params)
        quick = _ranged(problem, bounds.done, min(bounds.b2, bounds.done + _REHEARSAL_SPAN))
        return quick, _products(bounds) / _products(quick.params)


def _arguments(problem: Problem, row: Row) -> tuple[int, Row, int, int, int]:
    bounds = range_of(problem.params)
    return ecm_operands.modulus_of(problem, row), row[:4], bounds.done, bounds.b2, bounds.giant


def _after_stage_1(problem: Problem, row: Row) -> Row:
    """Without its small primes, a point's order modulo 65539 is often one that stage 2 finds."""
    m = ecm_operands.modulus_of(problem, row)
    if not ecm_operands.is_valid(m, row):
        return row
    return row[0], *edwards.stage_1(m, row[:4], 32)[1:], *row[3:]


def _has_one_answer(problem: Problem, row: Row) -> bool:
    arguments = _arguments(problem, row)
    return not ecm_operands.is_valid(*arguments[:2]) or stage_two.has_one_answer(*arguments)


def _with_one_answer(problem: Problem, index: int, form: Representation | None) -> Row:
    rows = (ecm_operands.timed_row(problem, i, form) for i in count(index, _NEXT_TRY))
    return next(row for row in rows if _has_one_answer(problem, row))


def answer(problem: Problem, row: Row, _steps: int) -> Row | None:
    arguments = _arguments(problem, row)
    if not ecm_operands.is_valid(*arguments[:2]):
        return None
    return stage_two.stage_2(*arguments)
