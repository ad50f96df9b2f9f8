"""What the families of ECM have in common."""

from abc import abstractmethod
from collections.abc import Sequence

import gmpy2

from limbench.harness.operations.cases import Row
from limbench.harness.operations.ecm import ecm_operands
from limbench.harness.operations.loads import EDGES, Load
from limbench.harness.operations.params import Params
from limbench.harness.operations.problems import Family, Operation, Problem, Representation
from limbench.harness.operations.trials import cycle_of

_WARP = 32
_FEWEST_CURVES, _FEWEST_EDGES = 5, 2


class EcmFamily(Family):
    header = "ecm_programs.cuh"
    widths = (9, 16, 24, 32, 64, 96, 128)

    def name_for_width(self, words: int) -> str:
        return f"ecm{32 * words}" if words > 1 else super().name_for_width(words)

    def effort(self, params: Params) -> float:
        return max(1.0, params.bits / 1024) ** 2

    def plain_bits(self, op: Operation, params: Params) -> dict[str, int] | None:
        return dict.fromkeys(op.inputs, 32 * params.words) if params.p >= 3 else None

    def admit(self, op: Operation, params: Params, values: dict[str, int]) -> Row | None:
        if params.p < 3:
            return None
        return tuple(value if name == "m" else params.fit(value) for name, value in values.items())


class Stage(EcmFamily):
    """All curves of a launch take the same steps, so a few can fill it. GMP takes seconds for one
    at the largest bounds and widths, so there are fewer of them there."""

    slow_answers = True

    @abstractmethod
    def timed_rows(
        self, problem: Problem, indices: Sequence[int], form: Representation | None
    ) -> list[Row]:
        """See `ecm_operands.timed_row`."""

    def timed_operands(self, problem: Problem, batch: int) -> Load:
        ecm_operands.require_no_tiny_factor(problem)
        period = gmpy2.next_prime(max(_FEWEST_CURVES, int(_WARP / self.effort(problem.params))))
        rows = self.timed_rows(problem, range(0, 2 * min(batch, period), 2), None)
        return cycle_of(problem, batch, rows)

    def timed_edges(self, problem: Problem, form: Representation, count: int) -> list[Row]:
        ecm_operands.require_no_tiny_factor(problem)
        most = max(_FEWEST_EDGES, int(EDGES / self.effort(problem.params)))
        return self.timed_rows(problem, range(1, 2 * min(count, most), 2), form)
