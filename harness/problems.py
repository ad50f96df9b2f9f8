"""What an operation is, and what a family of operations tells the harness."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum, StrEnum
from typing import TYPE_CHECKING

from limbench.harness.errors import UsageError
from limbench.harness.params import Params

if TYPE_CHECKING:
    from limbench.harness.judge import Trials
    from limbench.harness.loads import Known

Row = tuple[int, ...]
"""The operands or the results of one item."""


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
class Form:
    """A variant keeps x as x * 2^radix_bits mod p, in limbs of limb_bits."""

    limb_bits: int = 32
    radix_bits: int = 0


class OperandError(UsageError):
    """An operand that no kernel can take. The caller knows where it stands."""

    def __init__(self, column: str, message: str) -> None:
        super().__init__(message)
        self.column = column


class Family(ABC):
    """Operations that are checked, timed and read from a file in the same way."""

    widths: tuple[int, ...] = (8, 16, 32, 48, 64, 96, 128)
    """The words to which `eval` pads a row's own modulus."""

    def params_for(self, params: Params) -> Params:
        """Without what does not bear on these operations."""
        return params.field

    def refusal(self, problem: "Problem") -> str | None:
        return None

    def columns(self, problem: "Problem") -> dict[str, int]:
        names = [*problem.op.inputs, *(["m"] if problem.binding is Binding.ITEM else [])]
        return dict.fromkeys(names, problem.params.words)

    def output_words(self, problem: "Problem") -> tuple[int, ...]:
        return (problem.params.words,) * len(problem.op.outputs)

    def shared(self, problem: "Problem") -> dict[str, int]:
        return {} if problem.binding is Binding.ITEM else {"p": problem.params.p}

    def largest_batch(self, problem: "Problem") -> int:
        """The most items that are worth making for a timed launch."""
        return 1 << 24

    def rehearsal(self, problem: "Problem") -> "tuple[Problem, float] | None":
        """Where launches can be long: a quick problem for the same kernels, and how many times
        longer this one takes. The batch and its shape are then settled on the quick one."""
        return None

    def cells(self, result: Row) -> list[str]:
        """A result in a CSV file."""
        return list(map(hex, result))

    @abstractmethod
    def trials(self, problem: "Problem", form: Form, *, frugal: bool) -> list["Trials"]:
        """Lists of batches, each of which shares a job. Emulated lanes are slow, hence `frugal`."""

    @abstractmethod
    def load(self, problem: "Problem", form: Form, batch: int) -> "Known":
        """A batch to time."""

    @abstractmethod
    def admit(self, op: "Operation", params: Params, values: dict[str, int]) -> Row | None:
        """A user's row as the ABI takes it, or None if it is invalid as it stands."""


@dataclass(frozen=True)
class Operation:
    name: str
    inputs: tuple[str, ...]
    answer: Callable[["Problem", Row, int], Row | None]
    """The results of a chain of so many steps, or None for an invalid item."""
    group: str
    """Operations of one group share a GPU library, since nvcc takes seconds for each kernel."""
    family: Family
    header: str = "field_chains.cuh"
    """Its code in limbench/ops. Operations that share a header share a host library."""
    chained: bool = True
    reduces: bool = True
    bindings: tuple[Binding, ...] = (Binding.COMPILE, Binding.RUN)
    """The first that a variant takes is the one that bench times by default."""
    outputs: tuple[str, ...] = ("r",)
    points: tuple[tuple[str, str], ...] = ()
    """The pairs of inputs that are points."""
    defaults: tuple[tuple[str, int], ...] = ()
    """The inputs that a file may leave out, and what they are then."""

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

    def __post_init__(self) -> None:
        object.__setattr__(self, "params", self.op.family.params_for(self.params))

    @property
    def columns(self) -> dict[str, int]:
        """The name and the width in words of each input."""
        return self.op.family.columns(self)

    @property
    def output_words(self) -> tuple[int, ...]:
        return self.op.family.output_words(self)

    @property
    def shared(self) -> dict[str, int]:
        """The request's parameters."""
        return self.op.family.shared(self)

    @property
    def rival_bindings(self) -> tuple[Binding, ...]:
        """A modulus for each item is other work than a shared one, so the two never compete."""
        each = self.binding is Binding.ITEM
        return tuple(b for b in self.op.bindings if (b is Binding.ITEM) == each)

    def answer(self, row: Row, steps: int = 1) -> Row | None:
        return self.op.answer(self, row, steps)


def require_unsigned(column: str, value: int, bits: int, what: str) -> None:
    if value < 0:
        raise OperandError(column, f"it is negative, which {what} cannot be")
    if value >> bits:
        raise OperandError(
            column, f"it has {value.bit_length()} bits, and {what} has at most {bits}"
        )
