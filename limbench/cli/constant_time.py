"""constant-time."""

from typing import TYPE_CHECKING, Annotated

import typer

from limbench.analysis.tables.text import FORMATS, Table
from limbench.analysis.tables.units import short
from limbench.cli.common import options
from limbench.cli.common.queries import query_of
from limbench.harness.support.errors import one_of
from limbench.harness.support.progress import say

if TYPE_CHECKING:
    from limbench.harness.constant_time.findings import Finding


def constant_time(
    variants: options.Variants = None,
    op: options.Ops = None,
    params: options.ParamsList = None,
    binding: options.Binding = None,
    experiment: options.Experiment = None,
    backend: options.Backend = None,
    form: Annotated[str, typer.Option("--format", metavar="table|md|csv|tex")] = "table",
    store: Annotated[
        bool, typer.Option("--store", help="Keep a GPU's counts as a run, for the report.")
    ] = False,
    results: options.Results = options.RESULTS,
    time_limit: options.TimeLimit = options.TIME_LIMIT,
    jobs: options.Jobs = None,
) -> None:
    """Test whether what a kernel does depends on its secrets. Exit status 1 if it does.

    The host compares every branch and address; a GPU compares Nsight Compute's counts. What is not
    named takes its default: point-mul, sm2, and each knob's first value that fits.
    """
    from limbench.commands.constant_time import examine

    one_of("format", form, FORMATS)
    query = query_of(variants, op, params, binding, experiment)
    findings, where = examine(query, backend, time_limit, jobs, results if store else None)
    print(_table(findings, where).render(form), end="")
    for finding in findings:
        say(str(finding))
    raise typer.Exit(not all(finding.passed for finding in findings))


def _table(findings: list["Finding"], note: str) -> Table:
    rows = [
        {
            "variant": finding.cell.configuration.label,
            "op": finding.cell.problem.op.name,
            "params": short(finding.cell.problem.params.name),
            "binding": finding.cell.problem.binding,
            "scalars": batch,
            **counts,
            "equal": "no" if finding.differences(batch) else "yes",
        }
        for finding in findings
        for batch, counts in finding.counts.items()
    ]
    return Table.of(rows, [note])
