"""What an operation is, and what a family of operations tells the harness."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from limbench.harness.abi import Request
from limbench.harness.inputs.documents import Node
from limbench.harness.operations.cases import Cases, Row, Trials, pack
from limbench.harness.operations.loads import Load
from limbench.harness.operations.params import Params
from limbench.harness.support.errors import UsageError


class Binding(StrEnum):
    """When a kernel learns its modulus."""

    COMPILE = "compile"
    RUN = "run"
    ITEM = "item"  # at run time, and each item brings its own


@dataclass(frozen=True)
class Representation:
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

    header: str
    """Its code in limbench/ops. Operations that share a header share a host library."""
    widths: tuple[int, ...] = (8, 16, 32, 48, 64, 96, 128, 192, 256)
    """The words to which `eval` pads a row's own modulus."""

    keys: tuple[str, ...] = ()
    """What a file of parameters may hold for this family, beside p."""
    examples: tuple[str, ...] = ()
    """Names that `params_named` takes, for lists of what is valid."""
    options: tuple[str, ...] = ()
    """The parameters that a command may give apart from the modulus."""
    slow_answers = False
    """Whether one item takes GMP so long that each is worth a core of its own."""

    def params_named(self, text: str, resolve: Callable[[str], Params]) -> Params | None:
        """What a name of this family's own form means. `resolve` reads any other name."""
        return None

    def params_in(self, keys: Mapping[str, Node], modulus: Params) -> Params:
        """What a file means that has some of this family's keys."""
        return modulus

    def params_for(self, params: Params, **options: int) -> Params:
        """In this family's own type, without what does not bear on its operations."""
        return params.modulus

    def name_for_width(self, words: int) -> str:
        """Of parameters that these operations can be timed on."""
        return f"rand{32 * words}"

    def refusal(self, problem: "Problem") -> str | None:
        return None

    def columns(self, problem: "Problem") -> dict[str, int]:
        names = [*problem.op.inputs, *(["m"] if problem.binding is Binding.ITEM else [])]
        return dict.fromkeys(names, problem.params.words)

    def output_words(self, problem: "Problem") -> tuple[int, ...]:
        return (problem.params.words,) * len(problem.op.outputs)

    def shared(self, problem: "Problem") -> dict[str, int]:
        numbers = problem.params.numbers.items()
        return {k: v for k, v in numbers if k != "p" or problem.binding is not Binding.ITEM}

    def largest_batch(self, problem: "Problem") -> int:
        """The most items that are worth making for a timed launch."""
        return 1 << 24

    def rehearsal(self, problem: "Problem") -> "tuple[Problem, float] | None":
        """Where launches can be long: a quick problem for the same kernels, and how many times
        longer this one takes. The batch and its shape are then settled on the quick one."""
        return None

    def effort(self, params: Params) -> float:
        """How many times longer than usual an item takes. Time limits grow with it."""
        return 1.0

    def fitted(self, problem: "Problem", words: Mapping[str, int]) -> "Problem":
        """With columns that hold a user's numbers, the longest of which have so many words."""
        return problem

    def plain_bits(self, op: "Operation", params: Params) -> dict[str, int] | None:
        """For each input, a length. `admit` changes no row whose cells are all that short and not
        negative, so such rows are taken in bulk. With None, every row goes through `admit`."""
        return None

    def cells(self, result: Row) -> list[str]:
        """A result in a CSV file."""
        return list(map(hex, result))

    def timed_results(
        self, problem: "Problem", form: Representation, batch: int, steps: int
    ) -> Load | None:
        """The results of `timed_operands`, where an identity gives them cheaply; or the single
        result of the whole batch, edges included.

        With None, GMP works out each listed item and each of a cycle; or for a single result, all.
        """
        return None

    @abstractmethod
    def trials(self, problem: "Problem", form: Representation, *, emulated: bool) -> list[Trials]:
        """Lists of batches, each of which shares a job. Emulated lanes, being slow, get few."""

    @abstractmethod
    def timed_operands(self, problem: "Problem", batch: int) -> Load:
        """Ordinary items to time, with no point at infinity."""

    @abstractmethod
    def timed_edges(self, problem: "Problem", form: Representation, count: int) -> list[Row]:
        """Up to so many items with edge operands, to stand among those."""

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
    chained: bool = True
    reduces: bool = True
    bindings: tuple[Binding, ...] = (Binding.COMPILE, Binding.RUN)
    """The first that a variant takes is the one that bench times by default."""
    outputs: tuple[str, ...] = ("r",)
    points: tuple[tuple[str, str], ...] = ()
    """The pairs of inputs that are points."""
    defaults: tuple[tuple[str, int], ...] = ()
    """The inputs that a file may leave out, and what they are then."""
    total: Callable[["Problem", Sequence[Row]], Row | None] | None = None
    """Where a batch gives a single result, as a sum does: that result, from its items' answers."""

    @property
    def class_name(self) -> str:
        return self.name.title().replace("-", "")


@dataclass(frozen=True)
class Problem:
    """An operation on a modulus. With a modulus for each item, `params` gives only the width."""

    op: Operation
    params: Params
    binding: Binding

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

    @property
    def shareable(self) -> "Problem":
        """Items and answers are the same under either shared binding, so one stands for both."""
        return self if self.binding is Binding.ITEM else replace(self, binding=Binding.RUN)

    def answer(self, row: Row, steps: int = 1) -> Row | None:
        return self.op.answer(self, row, steps)

    def request(self, capacity: int) -> Request:
        inputs = tuple(self.columns.values())
        single = self.op.total is not None
        return Request(self.op.name, self.shared, inputs, self.output_words, capacity, single)

    def cases(self, rows: Sequence[Row | None], steps: int = 1) -> Cases:
        """None is an item that is uploaded as invalid."""
        return self.answered(
            rows, [None if row is None else self.answer(row, steps) for row in rows]
        )

    def answered(self, rows: Sequence[Row | None], answers: Sequence[Row | None]) -> Cases:
        """As `cases`, where each item's answer is known."""
        if self.op.total and rows:
            terms = [answer for answer in answers if answer is not None]
            answers = [self.op.total(self, terms) if len(terms) == len(rows) else None]
        inputs = pack(rows, list(self.columns.values()))
        expected = pack(answers, self.output_words)
        return Cases(self.request(len(rows)), tuple(self.columns), inputs, expected)


def require_unsigned(column: str, value: int, bits: int, what: str) -> None:
    if value < 0:
        raise OperandError(column, f"it is negative, which {what} cannot be")
    if value >> bits:
        raise OperandError(
            column, f"it has {value.bit_length()} bits, and {what} has at most {bits}"
        )
