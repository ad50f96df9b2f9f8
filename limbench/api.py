"""The commands as functions, for notebooks. They work in the present directory, as those do."""

from collections.abc import Iterable, Mapping, Sequence
from enum import Enum
from pathlib import Path
from typing import SupportsIndex

import pandas as pd

from limbench.analysis.query.plan import Outputs
from limbench.analysis.runs import stored
from limbench.commands import check as checking
from limbench.commands import export as exporting
from limbench.commands import measure as measuring
from limbench.harness.catalog.limits import BACKENDS
from limbench.harness.device import gpu
from limbench.harness.inputs.numbers import count_within
from limbench.harness.operations import named
from limbench.harness.operations.registry import binding_named, operation
from limbench.harness.pipeline import workflow
from limbench.harness.selection.query import Query
from limbench.harness.staleness import recompile
from limbench.harness.support import paths
from limbench.harness.support.errors import Status, UsageError, VariantError, one_of
from limbench.harness.tools.evaluate.evaluation import Evaluation, bounds
from limbench.harness.tools.evaluate.rows import Result, evaluate_rows
from limbench.harness.tools.signatures import Conventions

Modulus = str | int | Path
"""A name, a modulus, or a YAML file."""

Operand = SupportsIndex | str | bytes
Operands = Operand | Sequence[Operand] | Mapping[str, Operand]


def evaluate(
    variant: str | Path,
    op: str,
    rows: Iterable[Operands] | pd.DataFrame,
    params: Modulus | None = None,
    *,
    backend: str | None = None,
    binding: str | None = None,
    b1: float | str | None = None,
    b2: float | str | None = None,
    hash: str | None = None,
    id: str | bytes | None = None,
    signature_format: str | None = None,
    key_format: str | None = None,
) -> list[Result]:
    """One result for each row, which has the columns of `limbench eval` in order or by name.

    A result is an integer, a tuple if the operation has several outputs, or None if the row is
    invalid. That of a verification is a bool. The library stays loaded for the next call.
    """
    asked = Evaluation(
        str(variant),
        operation(op),
        None if params is None else named.resolve(_text(params)),
        backend and one_of("back end", backend, BACKENDS),
        binding_named(binding) if binding else None,
        bounds(operation(op), b1, b2),
        Conventions(hash, id, signature_format, key_format),
        keep_workers=True,
    )
    return evaluate_rows(asked, rows)


def check(
    *variants: str | Path,
    op: str | Iterable[str] = (),
    params: Modulus | Iterable[Modulus] = (),
    binding: str | None = None,
    backend: str | None = None,
) -> pd.DataFrame:
    """A row for each cell, with its `status` and the `detail` of a failure. It sweeps the rest."""
    query = Query(_texts(variants), _texts(op), _texts(params), binding)
    rows = checking.check(query, backend).rows()
    return pd.DataFrame(rows).map(lambda cell: cell.value if isinstance(cell, Enum) else cell)


def bench(
    *variants: str | Path,
    op: str | Iterable[str] = (),
    params: Modulus | Iterable[Modulus] = (),
    binding: str | None = None,
    batch: int | str | Iterable[int | str] = (),
    energy: bool = False,
    results: str | Path = paths.RESULTS,
) -> pd.DataFrame:
    """Checks and times the variants side by side, stores the run, and returns its measurements.

    If a variant fails it raises VariantError, after the others' figures are stored.
    """
    if not variants:
        raise UsageError("bench needs at least one variant")
    batches = [batch] if isinstance(batch, str) or not isinstance(batch, Iterable) else batch
    sizes = sorted({count_within("batch", n, 1) for n in batches})
    query = Query(_texts(variants), _texts(op), _texts(params), binding, results=Path(results))
    made = measuring.bench(query, batches=sizes, energy=energy)
    if failed := next((verdict for verdict in made.verdicts if verdict.status.failed), None):
        raise VariantError(failed.status, f"{failed.cell}: {failed.detail}")
    return stored.open_run(made.directory).measurements


def export(
    variant: str | Path,
    params: Modulus,
    *,
    name: str = "fp",
    output: str | Path = "export",
    arch: str | None = None,
) -> Path:
    """Writes a field as a header for the caller's own kernels, and returns that header's path."""
    done = exporting.export(str(variant), _text(params), name, Path(output), arch=arch)
    return Path(output) / done.plan.name.header


def load_runs(results: str | Path = paths.RESULTS, *, newest: bool = False) -> pd.DataFrame:
    """Every stored measurement, or with `newest` those that the report uses."""
    if not Path(results).is_dir():
        raise UsageError(f"there is no directory {results}")
    if newest:
        recompile.settle(Path(results))
    runs = stored.load_runs(Path(results))
    if newest or not runs:
        return stored.newest(runs)
    return pd.concat([each.measurements for each in runs], ignore_index=True)


def run(*experiments: str | Path, measure: bool | None = None) -> Path:
    """The main job, as `limbench run` does it. Returns the path of the report."""
    measure = gpu.find() is not None if measure is None else measure
    if not workflow.run(_texts(experiments), measure=measure):
        raise VariantError(Status.WRONG, "a step failed; Snakemake has said which")
    return Outputs.under(paths.RESULTS).html


def _text(value: Modulus) -> str:
    return hex(value) if isinstance(value, SupportsIndex) else str(value)


def _texts(values: Modulus | Iterable[Modulus]) -> list[str]:
    if isinstance(values, str) or not isinstance(values, Iterable):
        return [_text(values)]
    return [_text(value) for value in values]
