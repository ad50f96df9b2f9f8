"""new and run: what makes the present directory a project."""

from pathlib import Path
from typing import Annotated

import typer

from limbench.cli import completion, options
from limbench.harness.progress import say


def new(
    name: Annotated[str, typer.Argument(metavar="NAME", help="Letters, digits and hyphens.")],
    origin: Annotated[
        str,
        typer.Option(
            "--from",
            metavar="VARIANT",
            help="A name or a directory to copy. starter is a short field, and wrapper is plain C.",
            autocompletion=completion.origins,
        ),
    ] = "starter",
) -> None:
    """Start a variant of your own, in variants/NAME."""
    from limbench.harness import catalog, scaffold

    variant = scaffold.create(name, origin)
    directory = Path("variants", name)
    op = "mul" if "mul" in variant.ops else next(iter(variant.ops))
    print(directory)
    say(f"Edit {directory / variant.source.relative_to(variant.directory)}, and then:")
    say(f"  limbench check {name} --op {op}")
    usual = "sos" if variant.on_gpu else "gmp"
    rival = origin if origin in catalog.directories() else usual
    if variant.on_gpu:
        say(f"  limbench sass {rival} {name} --op {op} --diff")
    say(f"  limbench bench {rival} {name} --op {op}")


def run(
    arguments: Annotated[
        list[str] | None,
        typer.Argument(metavar="[-- OPTION...]", help="For Snakemake.", show_default=False),
    ] = None,
    experiment: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="What to check and measure. May be repeated. Default: quick.",
            autocompletion=completion.experiments,
        ),
    ] = None,
    measure: Annotated[
        bool | None,
        typer.Option(
            "--measure/--no-measure",
            help="Store a new run first. Default: if there is a GPU.",
            show_default=False,
        ),
    ] = None,
    peer: Annotated[
        list[Path] | None, typer.Option(metavar="PATH", help="As for bench. May be repeated.")
    ] = None,
    gpu_name: Annotated[
        str | None,
        typer.Option(
            "--gpu", metavar="NAME", help="The directory of results to draw. Default: the newest."
        ),
    ] = None,
    jobs: options.Jobs = None,
) -> None:
    """Build, check, measure and draw, all under the present directory."""
    from limbench.analysis.plan import Outputs
    from limbench.harness import gpu, workflow

    measure = gpu.find() is not None if measure is None else measure
    succeeded = workflow.run(
        experiment or [],
        measure=measure,
        peers=peer or [],
        gpu=gpu_name,
        jobs=jobs,
        arguments=arguments or [],
    )
    outputs = Outputs.under(options.RESULTS)
    if not measure and gpu.find() is None:
        say("\nThis machine has no GPU, so kernels are built for sm_90 and checked on the host.")
        say("No speed was measured: the figures are drawn from the runs stored in results/.")
    if succeeded and outputs.provenance.is_file():
        say(outputs.provenance.read_text(encoding="utf-8").strip())
        say(f"Open {outputs.html}. Figures are in results/figures, and tables in results/tables.")
    raise typer.Exit(not succeeded)
