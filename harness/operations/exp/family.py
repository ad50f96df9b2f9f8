"""Modular exponentiation."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import gmpy2

from limbench.harness.abi import Items, Launch
from limbench.harness.operations import kept, operands, timed
from limbench.harness.operations.cases import Row, Trials, pack
from limbench.harness.operations.loads import PERIOD, Cycle, Load
from limbench.harness.operations.params import Params
from limbench.harness.operations.problems import (
    Binding,
    Family,
    Operation,
    Problem,
    Representation,
    require_unsigned,
)
from limbench.harness.operations.trials import awkward_batches, edgy_rows, random_rows

MAX_EXPONENT_BITS = 8192
_TIMED_EXPONENTS = {512: PERIOD, 1024: 1031, 2048: 257, 4096: 67}
"""How many different ones a timed batch has, up to each width: about a second's work for GMP."""
_FEWEST_EXPONENTS = 37
"""More than a warp, so that lanes which follow their exponents' bits diverge as ever."""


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
    slow_answers = True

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

    def timed_operands(self, problem: Problem, batch: int) -> Load:
        return Load(batch, Cycle(kept.once(_with_squared_bases, problem, min(batch, PERIOD))))

    def timed_results(self, problem: Problem, form: Representation, batch: int, steps: int) -> Load:
        """The power of a square is the square of the power."""
        count = min(batch, PERIOD)
        powers = timed.answers(problem, _first_rows(problem, count))
        return Load(batch, Cycle(kept.once(_squared_powers, problem, powers, count)))

    def timed_edges(self, problem: Problem, form: Representation, count: int) -> list[Row]:
        return _at_full_length(problem, edgy_rows(problem, operands.extremes(problem, form), count))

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


def _at_full_length(problem: Problem, rows: Sequence[Row]) -> list[Row]:
    """Of their exponents and moduli."""
    top = 1 << problem.params.bits - 1
    return [(a, e % top | top, *(m % top | top | 1 for m in own)) for a, e, *own in rows]


def _first_rows(problem: Problem, count: int) -> list[Row]:
    """Those of a timed batch whose powers GMP works out."""
    bits = problem.params.bits
    most = next((n for width, n in _TIMED_EXPONENTS.items() if bits <= width), _FEWEST_EXPONENTS)
    return _at_full_length(problem, random_rows(problem, min(count, most), bits))


def _squared_on(problem: Problem, rows: Sequence[Row], count: int) -> list[Row]:
    """The rows again and again, each time with the square of the last base."""
    longer = list(rows)
    for i in range(count - len(rows)):
        base, *rest = longer[i]
        longer.append((int(gmpy2.square(gmpy2.mpz(base)) % _modulus(problem, longer[i])), *rest))
    return longer


def _with_squared_bases(problem: Problem, count: int) -> Items:
    rows = _squared_on(problem, _first_rows(problem, count), count)
    return pack(rows, list(problem.columns.values()))


def _squared_powers(problem: Problem, powers: Sequence[Row | None], count: int) -> Items:
    rows = _first_rows(problem, count)
    raised = [(*power, *row[1:]) for power, row in zip(powers, rows, strict=True) if power]
    return pack(_squared_on(problem, raised, count), problem.output_words)


def _modulus(problem: Problem, row: Row) -> int:
    return row[2] if problem.binding is Binding.ITEM else problem.params.p


def _power(problem: Problem, row: Row, _steps: int) -> Row | None:
    modulus = _modulus(problem, row)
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
