"""The operations of the ABI: their columns, and their right answers by GMP."""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum, StrEnum
from typing import Any

import gmpy2

from limbench.harness.errors import one_of
from limbench.harness.params import Params

Row = tuple[int, ...]
"""The operands or the results of one item."""

MAX_EXPONENT_BITS = 8192


class ItemStatus(IntEnum):
    OK = 0
    INFINITY = 1
    INVALID = 0x80
    UNWRITTEN = 0xA5


class Binding(StrEnum):
    """When a kernel learns its modulus."""

    COMPILE = "compile"
    RUN = "run"
    ITEM = "item"  # at run time, and each item brings its own


@dataclass(frozen=True)
class Operation:
    name: str
    inputs: tuple[str, ...]
    answer: Callable[["Problem", Row, int], Row | None]
    """The results of a chain of so many steps, or None for an invalid item."""
    group: str
    """Operations of one group share a GPU library, since nvcc takes seconds for each kernel."""
    header: str = "field_chains.cuh"
    """Its code in limbench/ops. Operations that share a header share a host library."""
    chained: bool = True
    reduces: bool = True
    bindings: tuple[Binding, ...] = (Binding.COMPILE, Binding.RUN)
    """The first that a variant takes is the one that bench times by default."""
    outputs: tuple[str, ...] = ("r",)

    @property
    def class_name(self) -> str:
        return self.name.title().replace("-", "")


@dataclass(frozen=True)
class Problem:
    """An operation on a modulus. With a modulus for each item, `params` gives only the width."""

    op: Operation
    params: Params
    binding: Binding
    exponent_words: int | None = None
    """By default, as wide as the modulus."""

    @property
    def columns(self) -> dict[str, int]:
        """The name and the width in words of each input."""
        words = self.params.words
        names = [*self.op.inputs, *(["m"] if self.binding is Binding.ITEM else [])]
        return {name: (self.exponent_words or words) if name == "e" else words for name in names}

    @property
    def output_words(self) -> tuple[int, ...]:
        return (self.params.words * (1 if self.op.reduces else 2),)

    @property
    def shared(self) -> dict[str, int]:
        return {} if self.binding is Binding.ITEM else {"p": self.params.p}

    def answer(self, row: Row, steps: int = 1) -> Row | None:
        return self.op.answer(self, row, steps)


def _binary(step: Callable[[Any, Any], Any]) -> Callable[[Problem, Row, int], Row]:
    def answer(problem: Problem, row: Row, steps: int) -> Row:
        p, a, b = map(gmpy2.mpz, (problem.params.p, *row))
        for _ in range(steps):
            a, b = b, step(a, b) % p
        return (int(b),)

    return answer


def _square(problem: Problem, row: Row, steps: int) -> Row:
    return (int(gmpy2.powmod(row[0], 1 << steps, problem.params.p)),)


def _invert(problem: Problem, row: Row, steps: int) -> Row | None:
    inverse = row[0] - 1
    try:
        for _ in range(steps):
            inverse = gmpy2.invert(inverse + 1, problem.params.p)
    except ZeroDivisionError:
        return None
    return (int(inverse),)


def _wide(problem: Problem, row: Row, steps: int) -> Row:
    """Serves both products: the row has one operand for a square."""
    bits = 32 * problem.params.words
    a, b = gmpy2.mpz(row[0]), gmpy2.mpz(row[-1])
    for _ in range(steps):
        product = a * b
        high, low = gmpy2.f_divmod_2exp(product, bits)
        a, b = (b if len(row) == 2 else low ^ high), low ^ high
    return (int(product),)


def _power(problem: Problem, row: Row, _steps: int) -> Row | None:
    modulus = row[2] if problem.binding is Binding.ITEM else problem.params.p
    return (int(gmpy2.powmod(row[0], row[1], modulus)),) if modulus % 2 else None


OPERATIONS = {
    op.name: op
    for op in (
        Operation("add", ("a", "b"), _binary(operator.add), "sums"),
        Operation("sub", ("a", "b"), _binary(operator.sub), "sums"),
        Operation("mul", ("a", "b"), _binary(operator.mul), "products"),
        Operation("sqr", ("a",), _square, "products"),
        Operation("inv", ("a",), _invert, "sums"),
        Operation("wide-mul", ("a", "b"), _wide, "wide", reduces=False),
        Operation("wide-sqr", ("a",), _wide, "wide", reduces=False),
        Operation(
            "exp",
            ("a", "e"),
            _power,
            "exp",
            header="exp.cuh",
            chained=False,
            bindings=(Binding.ITEM, Binding.RUN),
        ),
    )
}


def operation(name: str) -> Operation:
    return OPERATIONS[one_of("operation", name, OPERATIONS)]


def binding_named(name: str) -> Binding:
    return Binding(one_of("binding", name, Binding))
