"""build and check."""

import json
from pathlib import Path
from typing import Annotated

import typer

from limbench.cli.common import display, options
from limbench.cli.common.queries import query_of
from limbench.harness.support.errors import UsageError


def build(
    variants: options.Variants = None,
    op: options.Ops = None,
    params: options.ParamsList = None,
    binding: options.Binding = None,
    experiment: options.Experiment = None,
    backend: Annotated[str, typer.Option(metavar="host|cuda")] = "cuda",
    arch: options.Arch = None,
    probes: Annotated[
        bool, typer.Option("--probes", help="Add the pipe probes, which bench needs on a GPU.")
    ] = False,
    every: options.All = False,
    parts: options.Parts = None,
    peer: Annotated[
        list[Path] | None, typer.Option(metavar="PATH", help="With --all: as for bench.")
    ] = None,
    jobs: options.Jobs = None,
) -> None:
    """Build libraries and print their paths. It needs no GPU."""
    from limbench.commands import check as command

    chosen = {"variants": variants, "op": op, "params": params, "binding": binding}
    if options.wants_campaign(
        every, parts, False, **chosen, experiment=experiment, backend=backend != "cuda"
    ):
        from limbench.campaign import Campaign

        campaign = Campaign(parts or [], peer or [], arch=options.arch(arch))
        raise typer.Exit(display.explain_failures(campaign.build(campaign.parts, jobs), backend))
    if peer:
        raise UsageError("--peer goes with --all. A peer is also built by its path, as any variant")
    query = query_of(variants, op, params, binding, experiment)
    verdicts, libraries = command.build(query, backend, arch, probes=probes, jobs=jobs)
    for library in libraries:
        print(library)
    raise typer.Exit(display.explain_failures(verdicts, backend))


def check(
    variants: options.Variants = None,
    op: options.Ops = None,
    params: options.ParamsList = None,
    binding: options.Binding = None,
    experiment: options.Experiment = None,
    backend: options.Backend = None,
    sanitize: Annotated[
        str | None,
        typer.Option(
            metavar="memcheck|racecheck|synccheck|initcheck",
            help="Run on the GPU under this tool of compute-sanitizer.",
        ),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="One object for each cell.")] = False,
    time_limit: options.TimeLimit = options.TIME_LIMIT,
    jobs: options.Jobs = None,
) -> None:
    """Compare variants with GMP on edge operands.

    Whatever is not named is swept: every variant, knob value, operation and binding. Without
    --params, each configuration gets the first named modulus that it takes.
    """
    from limbench.commands import check as command

    query = query_of(variants, op, params, binding, experiment)
    checked = command.check(query, backend, sanitizer=sanitize, time_limit=time_limit, jobs=jobs)
    verdicts, where = checked.verdicts, checked.backend
    if as_json:
        print(json.dumps(checked.rows(), indent=2))
    else:
        display.print_verdicts(verdicts, f"on {where}")
    raise typer.Exit(display.explain_failures(verdicts, where) or 2 * display.none_ran(verdicts))
