"""factor."""

import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Annotated, TypeVar

import typer

from limbench.cli.common import completion, options
from limbench.harness.support.errors import UsageError, one_of
from limbench.harness.support.progress import for_reader

Outcome = TypeVar("Outcome")

SETTINGS = {"ignore_unknown_options": True}
"""So that -5 is a number that cannot be factored, and the others still run."""

_MOST, _MOST_B2, _MOST_DIGITS = 1 << 60, 2**48 - 1, 100


def factor(
    arguments: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="N",
            help="A number, an expression, or a file with one on each line; - is standard input.",
            show_default=False,
        ),
    ] = None,
    files: Annotated[
        list[Path] | None,
        typer.Option("--input", "--file", metavar="FILE", help="A file of numbers."),
    ] = None,
    digits: Annotated[
        int | None,
        typer.Option(
            metavar="D",
            parser=options.count("--digits", 1, _MOST_DIGITS),
            help="Stop after the effort that finds a factor of so many digits.",
        ),
    ] = None,
    b1: Annotated[
        str | None,
        typer.Option(
            "--b1",
            metavar="N",
            help="Run curves at this bound of stage 1, as 11000, 11e3 or 1M, until one finds a "
            "factor. Default: rising bounds, until all parts are prime.",
        ),
    ] = None,
    b2: Annotated[
        int | None,
        typer.Option(
            "--b2",
            metavar="N",
            parser=options.count("--b2", 0, _MOST_B2),
            help="The bound of stage 2; 0 for none. Default: what finds most factors an hour.",
        ),
    ] = None,
    curves: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            parser=options.count("--curves", 1, _MOST),
            help="The most to try on each number, at a fixed B1. Default: 65536.",
        ),
    ] = None,
    all_curves: Annotated[
        bool,
        typer.Option("--all-curves", help="Run them all, even after a find, and list every find."),
    ] = False,
    seed: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            parser=options.count("--seed", 0, 2**64 - 1),
            help="Chooses the curves. Default: that of the saved job, or else a random one.",
        ),
    ] = None,
    first: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            parser=options.count("--first", 0, _MOST),
            help="The seed's first curve to try.",
        ),
    ] = None,
    sigma: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            parser=options.sigma,
            help="Try only Suyama's curve for this sigma, N or 0:N.",
        ),
    ] = None,
    save: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="Append the residues, for `ecm -resume`. A job goes on from what the file holds.",
        ),
    ] = None,
    resume: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Run stage 2 on the residues of a resume file, GMP-ECM's or ours."
        ),
    ] = None,
    output_format: Annotated[
        str,
        typer.Option(
            "--format",
            metavar="text|json",
            help="json gives a line for each number.",
            autocompletion=completion.among("text", "json"),
        ),
    ] = "text",
    variant: Annotated[
        str | None,
        typer.Option(
            "--variant",
            metavar="VARIANT",
            help="May be best. Default: edwards-ecm on a GPU, else gmp.",
            autocompletion=completion.variants,
        ),
    ] = None,
    backend: options.Backend = None,
    results: options.Results = options.RESULTS,
    profile: Annotated[
        str | None,
        typer.Option(
            metavar="slurm|DIR",
            help="Run on a cluster's GPU node, in as many jobs as its time limit makes it take.",
            autocompletion=completion.among("slurm"),
        ),
    ] = None,
    cluster: options.Cluster = None,
) -> None:
    """Factor each number, by the elliptic curve method."""
    from limbench.harness.support.progress import say
    from limbench.harness.tools.factor import job
    from limbench.harness.tools.factor.options import Options, flags

    if mistyped := [text for text in arguments or [] if re.match(r"-[-A-Za-z]", text)]:
        raise UsageError(f"factor has no option {mistyped[0]}; see `limbench factor --help`")
    as_json = one_of("format", output_format, ["text", "json"]) == "json"
    chosen = Options(options.b1(b1), b2, curves, first, seed, sigma, digits, all_curves, resume)
    given, backend, status = (arguments or [], files or [], chosen), options.backend(backend), 0

    def accepted(outcomes: Iterable[Outcome | job.Refusal]) -> Iterator[Outcome]:
        nonlocal status
        for outcome in outcomes:
            if isinstance(outcome, job.Refusal):
                say(f"limbench: {outcome.place}: {outcome.reason}")
                status = 2
            else:
                yield outcome

    if profile or cluster:
        from limbench.harness.pipeline import factoring

        others = {"save": save, "variant": variant, "backend": backend, "results": results}
        passed_on = flags(vars(chosen) | others | {"format": output_format})
        if (numbers := list(accepted(job.read_each(*given)))) or resume:
            status = factoring.submit(numbers, passed_on, profile, cluster) or status
        raise typer.Exit(status)
    answers = job.factor_each(*given, save=save, variant=variant, backend=backend, results=results)
    with closing(answers):
        for answer in accepted(answers):
            print(answer.json() if as_json else for_reader(answer.text(), sys.stdout), flush=True)
    raise typer.Exit(status)
