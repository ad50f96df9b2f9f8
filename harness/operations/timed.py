"""What a timed launch is given, and what it must give: its family's ordinary items, with edges
among them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from limbench.harness.abi import Items
from limbench.harness.operations import kept, loads
from limbench.harness.operations.cases import Row, pack, unpack
from limbench.harness.operations.loads import Cycle, Load
from limbench.harness.operations.problems import Problem, Representation


def operands(problem: Problem, form: Representation, batch: int) -> Load:
    rows, edges = _edges(problem.shareable, form, batch)
    listed = pack(edges, list(problem.columns.values()))
    return _ordinary(problem.shareable, batch).overlaid(rows, listed)


def results(problem: Problem, form: Representation, batch: int, steps: int) -> Load:
    return _results(problem.shareable, form, batch, steps)


def answers(problem: Problem, rows: Sequence[Row | None], steps: int = 1) -> list[Row | None]:
    """GMP's, a row at a time."""
    if not rows:
        return []
    if problem.op.family.slow_answers:
        found = kept.each(_answers, [(problem, [row], steps) for row in rows])
        return [answer for (answer,) in found]
    return kept.once(_answers, problem, rows, steps)


def _answers(problem: Problem, rows: Sequence[Row | None], steps: int) -> list[Row | None]:
    return [row and problem.answer(row, steps) for row in rows]


@lru_cache(maxsize=64)
def _results(problem: Problem, form: Representation, batch: int, steps: int) -> Load:
    def answered(rows: Sequence[Row | None]) -> Items:
        return pack(answers(problem, rows, steps), problem.output_words)

    known = problem.op.family.timed_results(problem, form, batch, steps)
    if problem.op.total:
        if known:
            return known
        every = unpack(operands(problem, form, batch).items())
        return Load(1, Cycle(problem.cases(every, steps).expected))
    if known is None:
        load = _ordinary(problem, batch)
        known = Load(batch, None, load.rows, load.listed and answered(unpack(load.listed)))
        if isinstance(load.filler, Cycle):
            known = replace(known, filler=Cycle(answered(unpack(load.filler.period))))
    rows, edges = _edges(problem, form, batch)
    return known.overlaid(rows, answered(edges))


@lru_cache(maxsize=64)
def _ordinary(problem: Problem, batch: int) -> Load:
    return problem.op.family.timed_operands(problem, batch)


def _edges(problem: Problem, form: Representation, batch: int) -> tuple[list[int], list[Row]]:
    wanted = len(loads.edge_rows(batch, loads.EDGES))
    edges = problem.op.family.timed_edges(problem, form, wanted) if wanted else []
    return loads.edge_rows(batch, len(edges)), edges
