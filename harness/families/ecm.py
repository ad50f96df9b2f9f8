"""Stage 1 of the elliptic curve method."""

from dataclasses import replace

from limbench.harness import loads
from limbench.harness.abi import Launch
from limbench.harness.ecm import edwards
from limbench.harness.errors import Status, VariantError
from limbench.harness.families import ecm_operands
from limbench.harness.judge import Cases, Trials, awkward_batches, pack
from limbench.harness.params import DEFAULT_B1, Params
from limbench.harness.problems import Binding, Family, Form, Operation, Problem, Row
from limbench.harness.processes import across_cores

MAX_SPAN = 1 << 28
"""How far one job can take B1."""

_REHEARSAL_B1 = 512
_FEWEST_KNOWN = 6
_LONG_SPAN = 100

_answers: dict[tuple[int, Row, int, int], Row] = {}
"""Those that took long, and were worked out on every core."""


def _bounded(problem: Problem, b1: int, done: int = 1) -> Problem:
    return replace(problem, params=replace(problem.params.with_b1(b1), done=done))


class StageOne(Family):
    widths = (9, 16, 24, 32)

    def params_for(self, params: Params) -> Params:
        return params.field if params.curve else params

    def refusal(self, problem: Problem) -> str | None:
        if problem.params.b1 - problem.params.done > MAX_SPAN:
            return f"one job of ecm takes B1 up to {MAX_SPAN}; `limbench factor` goes further"
        return None

    def shared(self, problem: Problem) -> dict[str, int]:
        bounds = {"b1": problem.params.b1, "done": problem.params.done}
        return super().shared(problem) | bounds

    def trials(self, problem: Problem, form: Form, *, frugal: bool) -> list[Trials]:
        """A library takes any B1 and any modulus of its width, so short scalars do most of it."""
        bits = problem.params.bits
        made = replace(problem, params=Params("composite", ecm_operands.composite(bits)))
        given = made if ecm_operands.has_tiny_factor(problem.params.p) else problem

        def trial(base: Problem, count: int, b1: int, done: int = 1) -> Trials:
            bounded = _bounded(base, b1, done)
            rows = ecm_operands.edge_rows(bounded, form, count)
            if b1 - done >= _LONG_SPAN:
                rows = [row for row in rows if ecm_operands.has_one_answer(bounded, row)] or rows
            return [(Cases.of(bounded, rows), Launch())]

        if frugal:
            return [trial(made, 2, 2), trial(made, 6, 7), trial(given, 1, 19, done=11)]
        short = _bounded(given, 23)
        batches = awkward_batches(short, ecm_operands.edge_rows(short, form, 41))
        wide = problem.params.words > 17
        return [
            trial(made, 12, 2),
            trial(made, 12, 3),
            trial(made, 24 if wide else 96, 101),
            batches[: 4 if wide else None],
            trial(given, 3, 127, done=120),
            trial(given, 1, 1000 if wide else DEFAULT_B1),
        ]

    def load(self, problem: Problem, form: Form, batch: int) -> loads.Known:
        """GMP takes seconds for a curve at the largest B1, so fewer items are known there."""
        if problem.binding is Binding.RUN and ecm_operands.has_tiny_factor(problem.params.p):
            raise VariantError(
                Status.UNSUPPORTED,
                "this modulus has a tiny factor, which leaves some curves no point to verify; "
                f"time ecm on ecm{max(40, problem.params.bits)}",
            )
        places = loads.places(batch)
        wanted = max(_FEWEST_KNOWN, len(places) * DEFAULT_B1 // problem.params.b1)
        if wanted < len(places):
            places = [i * (batch - 1) // (wanted - 1) for i in range(wanted)]
        rows = tuple(
            ecm_operands.known_row(problem, i, form if loads.is_edgy(i, len(places)) else None)
            for i in range(len(places))
        )
        if problem.params.b1 > _REHEARSAL_B1:
            calls = [call for row in rows if (call := _arguments(problem, row)) not in _answers]
            _answers.update(zip(calls, across_cores(edwards.stage_1, calls), strict=True))
        sample = pack(rows, list(problem.columns.values()))
        files = ecm_operands.timed_columns(problem, batch)
        return loads.Load(batch, places, sample, [], [], files, all_valid=True), rows

    def rehearsal(self, problem: Problem) -> tuple[Problem, float]:
        b1 = min(problem.params.b1, _REHEARSAL_B1)
        return _bounded(problem, b1), problem.params.b1 / b1

    def admit(self, op: Operation, params: Params, values: dict[str, int]) -> Row | None:
        if params.p < 3:
            return None
        return tuple(value if name == "m" else params.fit(value) for name, value in values.items())

    def cells(self, result: Row) -> list[str]:
        """No curve has the point (0, 0). It stands for a Z that has no inverse."""
        return super().cells(result) if any(result[1:]) else [hex(result[0]), "", ""]


def _arguments(problem: Problem, row: Row) -> tuple[int, Row, int, int]:
    m = row[4] if problem.binding is Binding.ITEM else problem.params.p
    return m, row[:4], problem.params.b1, problem.params.done


def _stage_1(problem: Problem, row: Row, _steps: int) -> Row | None:
    m, (d, x, y, a), *_ = arguments = _arguments(problem, row)
    if m < 3 or m % 2 == 0 or not edwards.on_curve(m, a, d, x, y):
        return None
    return _answers.get(arguments) or edwards.stage_1(*arguments)


OPERATIONS = (
    Operation(
        "ecm",
        ("d", "x", "y", "a"),
        _stage_1,
        "ecm",
        StageOne(),
        header="ecm.cuh",
        chained=False,
        bindings=(Binding.RUN, Binding.ITEM),
        outputs=("gcd", "rx", "ry"),
        defaults=(("a", 1),),
    ),
)
