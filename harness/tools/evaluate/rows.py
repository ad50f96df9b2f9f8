"""`limbench.evaluate`: operands from Python's rows, and results as Python's values."""

import operator
from collections.abc import Iterable, Mapping, Sequence, Set
from contextlib import ExitStack
from typing import Any, SupportsIndex

import pandas as pd

from limbench.harness.abi import Items, ItemStatus, from_words
from limbench.harness.inputs import numerals, rounding
from limbench.harness.inputs.numbers import parse_integer
from limbench.harness.inputs.text_input import unmarked
from limbench.harness.operations.cases import Row, unpack
from limbench.harness.operations.problems import OperandError, Operation
from limbench.harness.support.errors import UsageError
from limbench.harness.tools import signatures
from limbench.harness.tools.evaluate import batches, columns, recall
from limbench.harness.tools.evaluate.evaluation import Evaluation
from limbench.harness.tools.evaluate.evaluator import Evaluator
from limbench.harness.tools.evaluate.operands import operands
from limbench.harness.tools.signatures.batches import Compute

Result = int | bytes | tuple[int | bytes, ...] | bool | None

_Judges = dict[str, rounding.Column]

_ROWS_IN_CACHE = 1 << 12
"""So many are gone over several times, while they are still in the processor's cache."""
_PARTS_TO_A_CALL = 64
_FEW_ROWS = 8
"""So few are quicker one by one."""


def evaluate_rows(asked: Evaluation, given: Iterable[Any] | pd.DataFrame) -> list[Result]:
    if not isinstance(given, Iterable) or isinstance(given, Mapping | str | bytes):
        raise UsageError("rows is a list of rows or a DataFrame, even if there is only one row")
    with recall.evaluator(asked) as evaluator, ExitStack() as stack:
        rows = (
            _of_frame(asked, evaluator, given) if isinstance(given, pd.DataFrame) else list(given)
        )
        if rows and (form := asked.form(_names(asked.op, rows))):
            return _of_form(form, rows, asked.computing(evaluator, stack))
        judges = {name: rounding.Column() for name in evaluator.columns}
        parts = [
            _admitted(evaluator, judges, first, rows[first : first + _ROWS_IN_CACHE])
            for first in range(0, len(rows), _ROWS_IN_CACHE)
        ]
        _require_unrounded(judges)
        results: list[Result] = []
        while parts:
            results += _results(evaluator.compute(batches.joined(parts[:_PARTS_TO_A_CALL])))
            del parts[:_PARTS_TO_A_CALL]
        return results


def _of_frame(asked: Evaluation, evaluator: Evaluator, frame: pd.DataFrame) -> list[Any]:
    """Tuples, which are quicker than dicts, where no other name could bear on the rows."""
    labels, names = list(frame.columns), evaluator.columns
    just_those = all(labels.count(name) == (name in names) for name in (*names, "m"))
    if just_those and asked.conventions == signatures.Conventions():
        return list(zip(*(frame[name].tolist() for name in names), strict=True))
    return frame.to_dict("records")


def _admitted(evaluator: Evaluator, judges: _Judges, first: int, rows: Sequence[Any]) -> Items:
    names, optional = evaluator.columns, list(dict(evaluator.op.defaults))
    if len(rows) <= _FEW_ROWS or (cells := columns.cells_of(rows, names, optional)) is None:
        admitted = [_admit(evaluator, judges, at, row) for at, row in enumerate(rows, first)]
        return batches.packed(admitted, len(names))
    read = {
        name: columns.read(column, evaluator.usual_words, evaluator.plain_words[name])
        for name, column in cells.items()
    }
    words, plain = evaluator.admit_plain(read)
    others = numerals.the_others(plain, [(judges[name], read[name]) for name in read])
    return batches.mended(
        words, plain, {at: _admit(evaluator, judges, first + at, rows[at]) for at in others}
    )


def _admit(evaluator: Evaluator, judges: _Judges, at: int, row: object) -> Row | None:
    try:
        given = _by_name(evaluator.op, evaluator.columns, row)
        if "m" in given and "m" not in judges:
            raise OperandError("m", "the modulus is given by params already")
        for name in judges:
            if name not in given:
                raise OperandError(name, "it is missing")
        cells = {name: _judged(judge, given[name], at) for name, judge in judges.items()}
        return evaluator.admit(operands(evaluator.op, cells, _integer))
    except OperandError as error:
        raise _in_row(at, error) from None


def _of_form(form: signatures.Form, rows: Sequence[Any], compute: Compute) -> list[Result]:
    cells: dict[str, list[Any]] = {name: [] for name in form.columns}
    judges = {name: rounding.Column() for name in cells if name not in form.byte_columns}
    for at, row in enumerate(rows):
        try:
            given = row if isinstance(row, Mapping) else _by_name(form.op, form.columns, row)
        except OperandError as error:
            raise _in_row(at, error) from None
        for name, column in cells.items():
            cell = given.get(name)
            column.append(_judged(judges[name], cell, at) if name in judges else cell)
    _require_unrounded(judges)
    try:
        results = form.results(cells, _integer, compute)
    except signatures.CellError as error:
        raise _in_row(error.index, error) from None
    return [_result(len(form.outputs), result) for result in results]


def _in_row(at: int, error: OperandError) -> UsageError:
    return UsageError(f"row {at}, {error.column}: {error}")


def _judged(judge: rounding.Column, cell: object, at: int) -> object:
    if not isinstance(cell, str):
        return cell
    judge.add(cell, at)
    return unmarked(cell)


def _require_unrounded(judges: _Judges) -> None:
    for name, judge in judges.items():
        if judge.is_rounded:
            raise UsageError(f"row {judge.first_rounded}, {name}: {rounding.ROUNDED}")


def _names(op: Operation, rows: Sequence[Any]) -> list[Any]:
    """All that the rows call their cells. A row with no names for them has the operation's."""
    if set(map(type, rows)) <= {tuple, list, int}:
        return list(op.inputs)
    each = dict.fromkeys(tuple(row if isinstance(row, Mapping) else _labels(row)) for row in rows)
    named = (labels if any(isinstance(n, str) for n in labels) else op.inputs for labels in each)
    return list(dict.fromkeys(name for labels in named for name in labels))


def _labels(row: Any) -> Any:
    return row.index if isinstance(row, pd.Series) else getattr(row, "_fields", ())


def _by_name(op: Operation, names: Sequence[str], row: Any) -> dict[str, Any]:
    """A Series or a named tuple that names the columns is not taken in its own order."""
    defaults = dict(op.defaults)
    if isinstance(row, Mapping):
        return {**defaults, **row}
    if set(names) <= {*(labels := _labels(row)), *defaults}:
        return {**defaults, **dict(zip(labels, row, strict=True))}
    in_order = isinstance(row, Iterable) and not isinstance(row, str | bytes | Set)
    listed = list(row) if in_order else [row]
    if len(listed) != len(names):
        raise OperandError(", ".join(names), f"these are needed, and it has {len(listed)}")
    return dict(zip(names, listed, strict=True))


def _integer(cell: object) -> int:
    if isinstance(cell, str):
        return parse_integer(cell)
    if not isinstance(cell, SupportsIndex):
        raise ValueError(f"it is a {type(cell).__name__}, not an integer")
    return operator.index(cell)


def _results(got: Items) -> Sequence[Result]:
    if len(got.columns) == 1 and (got.status == ItemStatus.OK).all():
        return from_words(got.columns[0])
    return [_result(len(got.columns), result) for result in unpack(got)]


def _result(outputs: int, result: tuple[int | bytes, ...] | None) -> Result:
    if not outputs:
        return result is not None
    return result[0] if result and outputs == 1 else result
