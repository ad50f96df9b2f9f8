"""A variant's results for given operands."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from copy import copy
from typing import Any, Self

import numpy as np

from limbench.harness.abi import Items, ItemStatus, Launch, Words, from_words, to_words, words_for
from limbench.harness.catalog.cells import Cell, require_supported
from limbench.harness.catalog.configurations import Selection
from limbench.harness.check.checker import backend_of, target_for
from limbench.harness.inputs.numerals import MAX_WORDS, Indices, Mask, Numerals
from limbench.harness.operations.cases import Row, unpack
from limbench.harness.operations.curves.params import CurveParams
from limbench.harness.operations.params import Params, of_width
from limbench.harness.operations.problems import Binding, OperandError, Operation
from limbench.harness.operations.registry import OPERATIONS
from limbench.harness.selection.best import Best, choose, for_this_machine
from limbench.harness.support.errors import Status, UsageError, VariantError
from limbench.harness.tools.evaluate import batches
from limbench.harness.tools.pool import WorkerPool
from limbench.harness.worker.process import DEFAULT_TIME_LIMIT

_WRITTEN = np.zeros(256, np.bool_)
_WRITTEN[[ItemStatus.OK, ItemStatus.INFINITY, ItemStatus.INVALID]] = True


class Evaluator:
    """One operation of one variant, on a modulus, or with `params` None on one for each row."""

    def __init__(
        self,
        selection: Selection | Best,
        op: Operation,
        params: Params | None,
        *,
        backend: str | None = None,
        binding: Binding | None = None,
        time_limit: float = DEFAULT_TIME_LIMIT,
        options: Mapping[str, int] = {},
        keep_workers: bool = False,
    ) -> None:
        for name in options.keys() - op.family.options:
            owners = (each.name for each in OPERATIONS.values() if name in each.family.options)
            raise UsageError(f"--{name} is for {', '.join(owners)}, not for {op.name}")
        # Only to look for a GPU can take longer than all the work.
        on_cpu = isinstance(selection, Selection) and selection.variant.device == "cpu"
        selection = for_this_machine(selection, "host" if on_cpu else backend)
        self._selection, self.op = selection, op
        self._options = options
        self._params = params = params and op.family.params_for(params, **options)
        # Binding at run time lets one library serve every modulus of a width.
        shared = [binding] if binding else [Binding.RUN, Binding.COMPILE]
        if isinstance(selection, Best) and not binding:
            shared.append(Binding.ITEM)  # each row then gets a copy of the modulus
        self._bindings = shared if params else [Binding.ITEM]
        self._choices: dict[Params, tuple[Cell, Launch]] = {}
        self._widths: Sequence[int] = op.family.widths
        self._stack = ExitStack()
        if params:
            cell = self._cell(params)
        elif isinstance(selection, Best):
            # Rows are padded to the widths that were measured, so those may serve any of them.
            self._widths = selection.widths(op)
            cell = self._cell(of_width(max(self._widths, default=op.family.widths[0])))
        elif (cell := self._any_width()).refusal():
            # A variant that cannot bind on the device gets a job for each modulus.
            self._bindings, self._choices = [Binding.RUN], {}
            cell = self._any_width()
        require_supported([cell])
        target = target_for(backend, [cell])
        require_supported([cell], backend_of(target))
        limit = time_limit * op.family.effort(cell.problem.params)
        self.pool = WorkerPool(target, limit, self._stack, keep=keep_workers)
        self.columns = (*op.inputs, *["m"] * (params is None))
        self.usual_words = params.words if params else 1
        bits = (params and op.family.plain_bits(op, params)) or {}
        self.plain_words = {n: words_for(bits.get(n, 32 * MAX_WORDS)) for n in self.columns}
        """For each column, the most that are worth reading in bulk."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: Any) -> None:
        self._stack.__exit__(*exception)

    def again(self) -> Self:
        """With the same choices and libraries, for another use or another thread."""
        other = copy(self)
        other._stack, other._choices = ExitStack(), dict(self._choices)
        other.pool = self.pool.again(other._stack)
        return other

    def admit(self, row: Row) -> Row | None:
        """The row as the ABI takes it, or None if it is invalid as it stands."""
        values = dict(zip([*self.op.inputs, "m"], row, strict=False))
        if self._params:
            return self.op.family.admit(self.op, self._params, values)
        if values["m"] <= 0 or values["m"] % 2 == 0:
            return None
        own = Params("m", values["m"])
        if reason := self._cell(self._job_params(own.p)).refusal():
            whole = choose(self._selection, self.op, own, self._bindings)[0]
            raise OperandError("m", whole.refusal() or reason)
        admitted = self.op.family.admit(self.op, own, values)
        if admitted and own.p == 1 and Binding.ITEM not in self._bindings:
            return (0, 1, 3)  # no job has the modulus 1, and 0^1 modulo 3 is the same
        return admitted

    def admit_plain(self, read: Mapping[str, Numerals]) -> tuple[list[Words], Mask]:
        """The columns in order, and the rows that `admit` would leave as they are."""
        plain = np.logical_and.reduce([column.plain for column in read.values()])
        given = {name: np.full((len(plain), 1), n, np.uint32) for name, n in self.op.defaults}
        given |= {name: column.words for name, column in read.items()}
        if self._params:
            plain &= self._within_bounds(self._params, given)
        elif Binding.ITEM in self._bindings:
            plain &= (given["m"][:, 0] & 1 == 1) & ~batches.within(given["m"], 1)
            for words, rows in _by_width(given["m"], np.flatnonzero(plain)):
                own = of_width(words)
                taken = not self._cell(self._job_params(own.p)).refusal()
                plain[rows] = taken and self._within_bounds(own, given)[rows]
        else:
            plain[:] = False
        return [given[name] for name in self.columns], plain

    def results(self, rows: Sequence[Row | None]) -> list[Row | None]:
        """For rows that `admit` returned. None is an invalid item."""
        return unpack(self.compute(batches.packed(rows, len(self.columns))))

    def compute(self, items: Items) -> Items:
        """For admitted items, whose columns may be of any width. Invalid ones need no library."""
        invalid = items.status == ItemStatus.INVALID
        if self._params and len(items) and not invalid.any():
            return self._compute(self._params, items)
        blank = batches.all_invalid(int(invalid.sum()), len(self.op.outputs))
        parts = [(np.flatnonzero(invalid), blank)]
        for params, rows in self._jobs(items, np.flatnonzero(~invalid)).items():
            parts.append((rows, self._compute(params, items.at(rows))))
        return batches.interleaved(parts)

    def _within_bounds(self, params: Params, columns: Mapping[str, Words]) -> Mask:
        if (bits := self.op.family.plain_bits(self.op, params)) is None:
            return np.zeros(len(columns[self.columns[0]]), np.bool_)
        fits: Mask = np.logical_and.reduce([batches.within(columns[n], bits[n]) for n in bits])
        return fits

    def _jobs(self, items: Items, rows: Indices) -> dict[Params, Indices]:
        if self._params:
            return {self._params: rows} if len(rows) else {}
        moduli, jobs = items.columns[-1], dict[Params, list[int]]()
        if Binding.ITEM in self._bindings:
            for words, alike in _by_width(moduli, rows):
                jobs.setdefault(self._job_params(of_width(words).p), []).extend(alike.tolist())
        else:
            for row, m in zip(rows.tolist(), from_words(moduli[rows]), strict=True):
                jobs.setdefault(self._job_params(m), []).append(row)
        return {params: np.array(alike) for params, alike in jobs.items()}

    def _any_width(self) -> Cell:
        """Any width that it takes shows whether it takes the operation at all."""
        cells = [self._cell(of_width(1 << i)) for i in range(3, 8)]
        return next((each for each in cells if not each.refusal()), cells[0])

    def _job_params(self, m: int) -> Params:
        """Rows with their own moduli share a few widths, so that few libraries are built."""
        if Binding.ITEM not in self._bindings:
            return Params("m", max(3, m))
        needed = words_for(m.bit_length())
        padded = [words for words in self._widths if words >= needed]
        return of_width(next((w for w in padded if not self._cell(of_width(w)).refusal()), needed))

    def _cell(self, params: Params) -> Cell:
        return self._choice(params)[0]

    def _choice(self, params: Params) -> tuple[Cell, Launch]:
        if params not in self._choices:
            own = self.op.family.params_for(params, **self._options)
            self._choices[params] = choose(self._selection, self.op, own, self._bindings)
        return self._choices[params]

    def _compute(self, params: Params, items: Items) -> Items:
        cell, launch = self._choice(params)
        given = dict(zip(self.columns, items.columns, strict=True))
        needed = {name: batches.words_needed(column) for name, column in given.items()}
        problem = self.op.family.fitted(cell.problem, needed)
        if self._params and problem.binding is Binding.ITEM:
            given["m"] = to_words([params.p], params.words).repeat(len(items), axis=0)
        columns = [batches.resized(given[name], words) for name, words in problem.columns.items()]
        step = len(items)
        if self.pool.worker(cell).description.gpu_code_on_cpu and not problem.op.chained:
            # Emulated lanes take up to a minute for one item, and each call has a time limit.
            step = 16 if problem.params.words <= 64 else 1
            if isinstance(problem.params, CurveParams) and self.pool.lanes(cell) == 1:
                step = 512
        sized = Items(columns, items.status)
        pieces = self.pool.pieces(cell, problem, sized, launch, step)
        return batches.joined([_written(cell, got) for got in pieces])


def _by_width(moduli: Words, rows: Indices) -> Iterator[tuple[int, Indices]]:
    """These rows, by the words that their moduli need."""
    widths = moduli.shape[1] - (moduli[rows, ::-1] != 0).argmax(axis=1)
    return ((words, rows[widths == words]) for words in sorted(set(widths.tolist())))


def _written(cell: Cell, got: Items) -> Items:
    if got.broken_contract:
        raise VariantError(Status.WRONG, f"{cell}: {got.broken_contract}")
    if not _WRITTEN[got.status].all():
        raise VariantError(Status.WRONG, f"{cell} left items unwritten")
    return got
