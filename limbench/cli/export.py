"""export."""

from pathlib import Path
from typing import Annotated

import typer

from limbench.cli.common import completion, options
from limbench.harness.support.progress import say


def export(
    variant: Annotated[
        str,
        typer.Argument(
            metavar="VARIANT",
            help="A field: NAME, NAME:knob=value,..., a directory, or best. best and hybrid give "
            "the fastest design that is right in any kernel.",
            autocompletion=completion.variants,
        ),
    ],
    params: Annotated[
        str,
        typer.Option(
            metavar="P",
            help="A name, a modulus or a YAML file. A curve brings its points.",
            autocompletion=completion.moduli,
        ),
    ],
    name: Annotated[
        str, typer.Option("--name", metavar="NAME", help="Of the type, its header and its target.")
    ] = "fp",
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="DIR", help="It may hold other files.")
    ] = Path("export"),
    arch: options.Arch = None,
    results: options.Results = options.RESULTS,
) -> None:
    """Write a field as a header for your own kernels. It needs no GPU."""
    from limbench.commands import export as command
    from limbench.harness.export.design import Needs
    from limbench.harness.export.names import PROJECT_FILE

    done = command.export(variant, params, name, output, arch=arch, results=results)
    for file in done.files:
        print(file)
    plan, where = done.plan, "the host and the GPU" if done.on_gpu else "the host"
    say(f"{name} is {plan.design.configuration.label}, for {plan.real_arch}.")
    say(f"It agrees with GMP in {done.cases} cases on {where}.")
    if plan.design.needs is not Needs.THREAD:
        team = plan.design.needs.replace("_", " ")
        say(f"It needs a {team}: see the top of {output / plan.name.header}.")
    if output / PROJECT_FILE not in done.files:
        say(f"{output / PROJECT_FILE} is yours, so add to it: include({plan.name.target})")
