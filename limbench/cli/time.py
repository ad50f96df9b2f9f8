"""time."""

from pathlib import Path
from typing import Annotated

import typer

from limbench.cli.common import options
from limbench.harness.support.progress import say


def time(
    suite: Annotated[str, typer.Argument(metavar="SUITE", help="Such as arrays.")],
    program: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A program that the suite needs and does not build."),
    ] = None,
    quick: Annotated[
        bool, typer.Option("--quick", help="Tiny sizes, only to show that it works.")
    ] = False,
    results: options.Results = options.RESULTS,
) -> None:
    """Time whole tasks as a user meets them, beside a baseline, and store the run."""
    from limbench import tasks as suites
    from limbench.analysis.runs import stored
    from limbench.analysis.tables import tasks

    directory = suites.measure(suite, results, quick=quick, program=program)
    print(tasks.table_of(tasks.rows_of(stored.Run(directory))).plain(), end="")
    say(f"Stored in {directory}")
