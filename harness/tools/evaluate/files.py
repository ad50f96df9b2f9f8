"""`eval`: operands from a CSV file, and results as CSV."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from contextvars import copy_context
from functools import partial
from pathlib import Path
from typing import TextIO, TypeVar

from limbench.harness.abi import Items
from limbench.harness.inputs import table_blocks
from limbench.harness.inputs.numbers import parse_integer
from limbench.harness.inputs.table_blocks import Stretch
from limbench.harness.inputs.table_input import Record, Table, open_table
from limbench.harness.operations.cases import Row
from limbench.harness.operations.problems import Binding, OperandError
from limbench.harness.support import guards
from limbench.harness.support.errors import UsageError
from limbench.harness.support.progress import bar, cores
from limbench.harness.tools import signatures
from limbench.harness.tools.evaluate import batches, lines
from limbench.harness.tools.evaluate.evaluation import Evaluation
from limbench.harness.tools.evaluate.evaluator import Evaluator
from limbench.harness.tools.evaluate.operands import operands
from limbench.harness.tools.signatures.batches import Compute

_Item = TypeVar("_Item")
_Outcome = TypeVar("_Outcome")

_LINES_AT_ONCE = 1 << 15
_CHARACTERS_AT_ONCE = 1 << 26
"""Of columns of bytes, whose cells may be of any length."""
_MOST_READERS = 4
"""More threads would only wait for the one that decodes the file."""
_PIECES_AHEAD = 2


def evaluate_file(asked: Evaluation, source: Path, output: TextIO, *, bare_hex: bool) -> None:
    """CSV to CSV, a piece at a time."""
    op = asked.op
    missing = partial(signatures.missing, op)
    required = [name for name in op.inputs if missing(set(op.inputs) - {name})]
    with (
        asked.evaluator() as evaluator,
        open_table(source, required, ["m"], bare_hex=bare_hex, missing=missing) as table,
        bar("Rows", None) as advance,
        ExitStack() as stack,
    ):
        if "m" in table.positions and Binding.ITEM not in op.bindings:
            raise UsageError(f"{op.name} takes its modulus from --params, so remove the column m")
        if ("m" in table.positions) == bool(asked.params):
            raise UsageError(f"{op.name} needs either --params or a column m, and not both")
        if form := asked.form(table.header.names):
            pieces = _of_form(form, table, asked.computing(evaluator, stack))
        else:
            table.choose(evaluator.columns)
            pieces = _of_integers(evaluator, table, stack)
        header = ",".join([*(form or op).outputs, "status"]) + "\n"
        for count, text in pieces:
            output.write(header + text)
            header = ""
            advance(count)
        output.write(header)


def _integer_in(table: Table) -> Callable[[str], int]:
    return partial(parse_integer, bare_hex=table.bare_hex, hex_hint="pass --hex")


def _of_integers(evaluator: Evaluator, table: Table, stack: ExitStack) -> Iterator[tuple[int, str]]:
    """Each piece's count of rows, and its text. Reading, computing and writing overlap."""
    # Once it has freed so large a block, glibc keeps smaller ones for reuse. To map each block's
    # arrays anew would take as long as to fill them.
    bytes(31 << 20)
    stack.enter_context(guards.abandoning_threads())
    readers = min(cores(), _MOST_READERS)
    reading, computing, writing = map(ThreadPoolExecutor, (readers, 1, _PIECES_AHEAD))
    for threads in (reading, computing, writing):
        stack.callback(threads.shutdown, wait=False, cancel_futures=True)

    def read(stretch: Stretch) -> Future[Stretch]:
        return reading.submit(table_blocks.with_numerals, table, stretch, evaluator.plain_words)

    def answer(parts: list[Items]) -> Future[tuple[int, str]]:
        got = computing.submit(copy_context().run, lambda: evaluator.compute(batches.joined(parts)))
        return writing.submit(lambda: (len(got.result()), lines.of(evaluator.op, got.result())))

    stretches = _ahead(read, table_blocks.stretches(table, _LINES_AT_ONCE), readers)
    return filter(None, _ahead(answer, _pieces(evaluator, table, stretches), _PIECES_AHEAD))


def _ahead(
    start: Callable[[_Item], Future[_Outcome]], items: Iterator[_Item | None], depth: int
) -> Iterator[_Outcome | None]:
    """The outcomes in order, while so many more are under way.

    None is a pause in the items. It is passed on after all that came before it, as their error is.
    """
    started: deque[Future[_Outcome]] = deque()

    def finished(leaving: int) -> Iterator[_Outcome]:
        while started and (len(started) > leaving or started[0].done()):
            yield started.popleft().result()

    while True:
        try:
            item = next(items)
        except (StopIteration, UsageError, OSError) as end:
            yield from finished(0)
            if isinstance(end, StopIteration):
                return
            raise
        if item is None:
            yield from finished(0)
            yield None
        else:
            started.append(start(item))
            yield from finished(depth)


def _pieces(
    evaluator: Evaluator, table: Table, stretches: Iterable[Stretch | None]
) -> Iterator[list[Items] | None]:
    parts: list[Items] = []
    for stretch in stretches:
        if stretch is None:
            yield None
            continue
        if items := _admitted(evaluator, table, stretch):
            parts.append(items)
        if stretch.ends_piece and parts:
            table.require_unrounded()
            yield parts
            parts = []
    if parts:
        table.require_unrounded()
        yield parts


def _admitted(evaluator: Evaluator, table: Table, stretch: Stretch) -> Items:
    integer = _integer_in(table)

    def admit(record: Record) -> Row | None:
        try:
            return evaluator.admit(operands(evaluator.op, record.cells, integer))
        except OperandError as error:
            raise record.error(error.column, error) from None

    if stretch.tangled:
        rows = list(map(admit, table.records_to(stretch.block.last)))
        return batches.packed(rows, len(evaluator.columns))
    columns, plain = evaluator.admit_plain(stretch.numerals)
    records = table_blocks.other_records(table, stretch, plain)
    others = {record.line - stretch.block.first: admit(record) for record in records}
    return batches.mended(columns, plain, others)


def _of_form(form: signatures.Form, table: Table, compute: Compute) -> Iterator[tuple[int, str]]:
    table.choose(form.columns, as_written=form.byte_columns)
    for records in _records_in_pieces(table):
        table.require_unrounded()
        cells = {name: [record.cells[name] for record in records] for name in form.columns}
        try:
            results = form.results(cells, _integer_in(table), compute)
        except signatures.CellError as error:
            raise records[error.index].error(error.column, error) from None
        yield len(results), lines.one_by_one(results, len(form.outputs), _cells)


def _records_in_pieces(table: Table) -> Iterator[list[Record]]:
    piece, characters = [], 0
    for record in table:
        piece.append(record)
        characters += sum(map(len, record.cells.values()))
        if len(piece) == _LINES_AT_ONCE or characters >= _CHARACTERS_AT_ONCE:
            yield piece
            piece, characters = [], 0
    if piece:
        yield piece


def _cells(result: tuple[int | bytes, ...]) -> list[str]:
    return [cell.hex() if isinstance(cell, bytes) else hex(cell) for cell in result]
