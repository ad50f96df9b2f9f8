"""report and run: drawing the stored runs, alone or as the end of the main job."""

import time
from pathlib import Path
from typing import Annotated

import typer

from limbench.cli.common import campaigns, completion, options
from limbench.harness.support.errors import UsageError
from limbench.harness.support.progress import say


def report(
    results: options.Results = options.RESULTS,
    gpu: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="A directory of results. Default: this machine's GPU if it has runs, "
            "else the one with the most measurements.",
        ),
    ] = None,
    counts: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="COUNTS",
            help="JSON from `limbench sass`, each file in a directory named after its experiment. "
            "Default: the counts that were last drawn.",
        ),
    ] = None,
) -> None:
    """Draw every figure and table of the stored runs, and the HTML report, without Snakemake."""
    from limbench.analysis.query.plan import Outputs
    from limbench.analysis.report import whole
    from limbench.harness.device.gpu import find
    from limbench.harness.staleness.recompile import settle

    if results != options.RESULTS and not results.is_dir():
        raise UsageError(f"there is no directory {results}")
    settle(results)
    found = None if gpu else find()
    data = whole.write(results, gpu, found.name if found else None, counts or [])
    print(Outputs.under(results).html)
    say(data.provenance(naming_runs=False))


def _tell_what_is_made(results: Path) -> None:
    from limbench.analysis.query import plan

    drawn = [e for e in plan.exhibits() if all(map(Path.is_file, e.files(results).values()))]
    figures = sum(each.is_figure for each in drawn)
    say(f"  {results / 'figures'}/   {figures} figures, as PDF, PNG and CSV")
    say(f"  {results / 'tables'}/    {len(drawn) - figures} tables, as LaTeX, Markdown and CSV")
    say(f"Open {plan.Outputs.under(results).html} in a browser: it has them all, and the SASS.")


def run(
    arguments: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[-- TARGET|OPTION...]",
            help="For Snakemake. A target, such as results/figures/standings.pdf, is made alone.",
            show_default=False,
        ),
    ] = None,
    experiment: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="What to check and measure. May be repeated. Default: quick.",
            autocompletion=completion.experiments,
        ),
    ] = None,
    every: options.All = False,
    parts: options.Parts = None,
    dry_run: options.DryRun = False,
    measure: Annotated[
        bool | None,
        typer.Option(
            "--measure/--no-measure",
            help="Store a new run first. Default: if there is a GPU or a cluster, and no target.",
            show_default=False,
        ),
    ] = None,
    peer: Annotated[
        list[Path] | None, typer.Option(metavar="PATH", help="As for bench. May be repeated.")
    ] = None,
    gpu_name: Annotated[
        str | None,
        typer.Option(
            "--gpu",
            metavar="NAME",
            help="The directory of results to draw. "
            "Default: this machine's GPU if it has runs, else the one with the most measurements.",
        ),
    ] = None,
    arch: options.Arch = None,
    profile: Annotated[
        str | None,
        typer.Option(
            metavar="slurm|DIR",
            help="Submit the jobs to a cluster, through this profile of Snakemake's.",
            autocompletion=completion.among("slurm"),
        ),
    ] = None,
    cluster: options.Cluster = None,
    jobs: options.Jobs = None,
) -> None:
    """Build, check, measure and draw, all under the present directory."""
    from limbench.analysis.query.plan import Outputs
    from limbench.campaign import Campaign
    from limbench.harness.device import gpu
    from limbench.harness.pipeline import workflow

    whole = options.wants_campaign(every, parts, dry_run, experiment=experiment)
    if whole and measure is False:
        raise UsageError("--all measures, so it cannot go with --no-measure")
    if dry_run:
        campaigns.measure(parts or [], peer or [], options.RESULTS, dry_run=True)
        return
    if whole and not (profile or cluster):
        Campaign(parts or [], peer or []).require_device()  # before Snakemake's minutes
    has_gpu = bool(profile or cluster or gpu.find())
    targets = workflow.targets_in(arguments or [])
    measure = whole or (has_gpu and not targets) if measure is None else measure
    started = time.time()
    succeeded = workflow.run(
        experiment or [],
        measure=measure,
        parts=(parts or []) if whole else None,
        peers=peer or [],
        gpu=gpu_name,
        jobs=jobs,
        arguments=arguments or [],
        arch=arch,
        profile=profile,
        cluster=cluster,
    )
    outputs = Outputs.under(options.RESULTS)
    if not measure and not has_gpu and not targets:
        built = f"built for {options.arch(arch)}"
        say(f"\nThis machine has no GPU, so kernels are {built} and checked on the host.")
        say("No speed was measured: the figures are drawn from the runs stored in results/.")
    drawn = outputs.html.is_file() and outputs.provenance.is_file() and not targets
    if drawn and (succeeded or outputs.html.stat().st_mtime > started):
        say(outputs.provenance.read_text(encoding="utf-8").strip())
        _tell_what_is_made(options.RESULTS)
    if made := [target for target in targets if succeeded and Path(target).is_file()]:
        say(f"Up to date: {', '.join(made)}")
    if not succeeded:
        say("A step failed; the messages above say which.")
    raise typer.Exit(not succeeded)
