"""What the families of ECM have in common."""

from limbench.harness.operations.cases import Row
from limbench.harness.operations.params import Params
from limbench.harness.operations.problems import Family, Operation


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
