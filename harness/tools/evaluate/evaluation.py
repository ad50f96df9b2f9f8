"""What `eval` and `limbench.evaluate` are asked, apart from the rows."""

from collections.abc import Collection, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from limbench.harness.inputs.numbers import count_within
from limbench.harness.operations.cases import Row
from limbench.harness.operations.params import Params
from limbench.harness.operations.problems import Binding, Operation
from limbench.harness.selection import best
from limbench.harness.support import paths
from limbench.harness.support.errors import UsageError
from limbench.harness.tools import signatures
from limbench.harness.tools.evaluate.evaluator import Evaluator
from limbench.harness.tools.signatures.batches import Compute
from limbench.harness.worker.process import DEFAULT_TIME_LIMIT

_ON_THE_CPU = "gmp"


@dataclass(frozen=True)
class Evaluation:
    variant: str
    op: Operation
    params: Params | None
    backend: str | None = None
    binding: Binding | None = None
    options: tuple[tuple[str, int], ...] = ()
    conventions: signatures.Conventions = field(default_factory=signatures.Conventions)
    results: Path = paths.RESULTS
    """Where `best` looks."""
    time_limit: float = DEFAULT_TIME_LIMIT
    keep_workers: bool = False
    """For the next evaluation in this process."""

    def evaluator(self) -> Evaluator:
        if self.op.total:
            raise UsageError(
                f"{self.op.name} gives one result for all its rows; eval cannot show it"
            )
        if self.params is None and Binding.ITEM not in self.op.bindings:
            raise UsageError(
                f"{self.op.name} needs --params: a name such as p256, a modulus or a file"
            )
        return Evaluator(
            best.select(self.variant, self.results),
            self.op,
            self.params,
            backend=self.backend,
            binding=self.binding,
            time_limit=self.time_limit,
            options=dict(self.options),
            keep_workers=self.keep_workers,
        )

    def form(self, names: Collection[object]) -> signatures.Form | None:
        """None where columns of these names are the operation's own integers."""
        return signatures.form(self.op, self.params, self.conventions, names)

    def computing(self, own: Evaluator, stack: ExitStack) -> Compute:
        """For a form, which may need other operations on the way, as to decompress a key."""

        @cache
        def evaluator(op: Operation) -> Evaluator:
            if op == self.op:
                return own
            with suppress(UsageError):  # the variant lacks it
                if not own.pool.is_exclusive:
                    return stack.enter_context(replace(self, op=op).evaluator())
            plain = replace(self, variant=_ON_THE_CPU, op=op, binding=None)
            return stack.enter_context(plain.evaluator())

        def compute(op: Operation, rows: Sequence[Row | None]) -> list[Row | None]:
            return evaluator(op).results(rows)

        return compute


def bounds(op: Operation, b1: object, b2: object, prefix: str = "") -> tuple[tuple[str, int], ...]:
    """The options among ECM's bounds that are given. Only a second stage may start from 1."""
    limits = {"b1": (1 if "b2" in op.family.options else 2, 2**32 - 1), "b2": (2, 2**48 - 1)}
    given = {name: value for name, value in {"b1": b1, "b2": b2}.items() if value is not None}
    return tuple((name, count_within(prefix + name, given[name], *limits[name])) for name in given)
