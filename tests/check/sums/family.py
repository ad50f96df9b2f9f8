"""The sum of a batch, modulo p."""

from limbench.harness.abi import Launch
from limbench.harness.operations import operands
from limbench.harness.operations.problems import Family, Operation
from limbench.harness.operations.trials import awkward_batches, edgy_rows, random_numbers


class Sums(Family):
    header = "sum.cuh"

    def largest_batch(self, problem):
        return 1 << 12

    def trials(self, problem, form, *, emulated):
        rows = [(value,) for value in operands.extremes(problem, form)]
        return [[(problem.cases(rows), Launch()), *awkward_batches(problem, rows)]]

    def timed_operands(self, problem, batch):
        return random_numbers(problem, batch, problem.params.bits)

    def timed_edges(self, problem, form, count):
        return edgy_rows(problem, operands.extremes(problem, form), count)

    def admit(self, op, params, values):
        return (params.fit(values["a"]),)


def _total(problem, terms):
    return (sum(term for (term,) in terms) % problem.params.p,)


OPERATIONS = (
    Operation(
        "sum", ("a",), lambda _, row, _steps: row, "sum", Sums(), chained=False, total=_total
    ),
)
