"""How the set-up of curves is checked and timed."""

import random
from dataclasses import replace

from limbench.harness.abi import Launch
from limbench.harness.operations.cases import Row, Trials
from limbench.harness.operations.ecm import ecm_operands, suyama
from limbench.harness.operations.ecm.common import EcmFamily
from limbench.harness.operations.loads import Load
from limbench.harness.operations.params import Params
from limbench.harness.operations.problems import (
    Binding,
    Operation,
    Problem,
    Representation,
    require_unsigned,
)
from limbench.harness.operations.trials import awkward_batches, cycle_of

_K_BITS = 64
_PERIOD = 251
_EDGES = (2**64 - 1, 0, 2**63, 2**63 - 1, 2**32, 1)


class SetUp(EcmFamily):
    def columns(self, problem: Problem) -> dict[str, int]:
        return super().columns(problem) | {"k": _K_BITS // 32}

    def largest_batch(self, problem: Problem) -> int:
        return 1 << 19

    def trials(self, problem: Problem, form: Representation, *, emulated: bool) -> list[Trials]:
        """Inversions fail now and then modulo 65539, and nearly always modulo 1009."""
        bits = problem.params.bits
        moduli = [ecm_operands.composite(bits)]
        if emulated:
            made = replace(problem, params=Params("composite", moduli[0]))
            return [[(made.cases(_rows(made, 3)), Launch())]]
        if bits >= 42:
            moduli.append(1009 * ((1 << bits) // 1009 - 1 | 1))
        made_up = [replace(problem, params=Params("composite", m)) for m in moduli]
        largest = 33 if problem.params.words > 17 else 263
        return [
            *([(made.cases(_rows(made, 24)), Launch())] for made in made_up),
            awkward_batches(problem, _rows(problem, 41), largest),
        ]

    def timed_operands(self, problem: Problem, batch: int) -> Load:
        rng, own = random.Random(0), problem.binding is Binding.ITEM
        rows = [
            (rng.getrandbits(_K_BITS), *[ecm_operands.full_length(problem.params.bits, rng)] * own)
            for _ in range(min(batch, _PERIOD))
        ]
        return cycle_of(problem, batch, rows)

    def timed_edges(self, problem: Problem, form: Representation, count: int) -> list[Row]:
        return _rows(problem, 2 * count)[1 : 2 * count : 2]

    def plain_bits(self, op: Operation, params: Params) -> dict[str, int] | None:
        return {"k": _K_BITS} if params.p >= 3 else None

    def admit(self, op: Operation, params: Params, values: dict[str, int]) -> Row | None:
        require_unsigned("k", values["k"], _K_BITS, "a curve's number")
        return tuple(values.values()) if params.p >= 3 else None


def _rows(problem: Problem, count: int) -> list[Row]:
    """Edges and random numbers in turn. Moduli that are invalid come last."""
    p, rng = problem.params.p, random.Random(count)
    values = [
        _EDGES[i // 2 % len(_EDGES)] if i % 2 else rng.getrandbits(_K_BITS) for i in range(count)
    ]
    if problem.binding is not Binding.ITEM:
        return [(value,) for value in values]
    moduli = [p, ecm_operands.composite(32 * problem.params.words), 2**31 - 1]
    return [*((value, moduli[i % 3]) for i, value in enumerate(values)), (5, p - 1), (5, 1)]


def answer(problem: Problem, row: Row, _steps: int) -> Row | None:
    if not ecm_operands.is_modulus(m := ecm_operands.modulus_of(problem, row)):
        return None
    try:
        made = suyama.of_multiple(m, suyama.LEAST_MULTIPLE + row[0])
    except suyama.NoInverseError as failure:
        return failure.divisor, 0, 0, 0, 0, 0
    return 1, *made.row, made.sigma
