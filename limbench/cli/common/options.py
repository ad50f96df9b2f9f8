"""The options that commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from limbench.cli.common import completion
from limbench.harness.support import paths
from limbench.harness.support.errors import UsageError, one_of


def count(option: str, least: int = 0, most: int = 2**63 - 1) -> Callable[[str | int], int]:
    """The `parser` of an option that is a whole number, as 11000, 11e3, 1M or 2^20."""

    def parse(text: str | int) -> int:
        from limbench.harness.inputs.numbers import count_within

        return count_within(option, text, least, most)

    return parse


def sigma(text: str) -> int:
    """The `parser` of --sigma. GMP-ECM writes 0:N, where 0 stands for Suyama's curves."""
    family, colon, value = text.rpartition(":")
    if colon and family.strip() != "0":
        raise UsageError(f"--sigma takes only Suyama's curves, as N or 0:N, and not {family}:N")
    return count("--sigma", 0, 2**1024 - 1)(value)


Variants = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="VARIANT",
        help="NAME, NAME:knob=value,..., the path of a variant's directory, or best.",
        show_default=False,
        autocompletion=completion.variants,
    ),
]
Ops = Annotated[
    list[str] | None,
    typer.Option(
        "--op",
        metavar="OP",
        help="An operation. May be repeated.",
        autocompletion=completion.operations,
    ),
]
ParamsList = Annotated[
    list[str] | None,
    typer.Option(
        "--params",
        metavar="P",
        help="A name, a modulus or a YAML file. May be repeated.",
        autocompletion=completion.moduli,
    ),
]
Binding = Annotated[
    str | None,
    typer.Option(
        metavar="compile|run|item",
        help="Bind the modulus at compile time, at run time, or for each item.",
        autocompletion=completion.among("compile", "run", "item"),
    ),
]
Backend = Annotated[
    str | None,
    typer.Option(
        metavar="host|cuda",
        help="Where to compute. Default: the GPU, if there is one.",
        autocompletion=completion.among("host", "cuda"),
    ),
]
Experiment = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help="Take the cells from an experiment, by name or file. Variants then narrow it.",
        autocompletion=completion.experiments,
    ),
]
Arch = Annotated[
    str | None, typer.Option(metavar="sm_NN", help="Default: this GPU's, or else sm_90.")
]
Jobs = Annotated[
    int | None,
    typer.Option(
        "--jobs",
        "-j",
        metavar="N",
        parser=count("--jobs", 1),
        help="Parallel jobs. Default: every core.",
    ),
]
TimeLimit = Annotated[
    float,
    typer.Option(
        "--timeout", metavar="SECONDS", min=0.1, max=1e6, help="The limit on one call of a variant."
    ),
]
B1 = Annotated[
    str | None,
    typer.Option(
        "--b1", metavar="N", help="ECM's stage 1 bound, as 11000, 11e3 or 1M. Default: 8192."
    ),
]
Cluster = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE",
        help="The cluster's partitions and GPUs. With --profile, configs/cluster.yaml.",
    ),
]
Results = Annotated[Path, typer.Option(metavar="DIR", help="The directory of stored runs.")]

TIME_LIMIT = 120.0
RESULTS = paths.RESULTS


def backend(name: str | None) -> str | None:
    return None if name is None else one_of("back end", name, ["host", "cuda"])


def b1(text: str | None) -> int | None:
    return None if text is None else count("--b1", 2, 2**32 - 1)(text)


def arch(name: str | None) -> str:
    from limbench.harness.device import gpu

    return name or gpu.default_arch()


All = Annotated[
    bool, typer.Option("--all", help="Every part of the campaign: all that the report draws on.")
]
Parts = Annotated[
    list[str] | None,
    typer.Option("--part", metavar="NAME", help="Only this part of --all. May be repeated."),
]
DryRun = Annotated[
    bool, typer.Option("--dry-run", help="With --all: list the parts and their time, and stop.")
]


def wants_campaign(every: bool, parts: list[str] | None, dry_run: bool, **others: object) -> bool:
    """`others` are the command's options that a campaign sets by itself."""
    if dry_run and not (every or parts):
        raise UsageError("--dry-run goes with --all")
    if (every or parts) and (name := next((name for name, set in others.items() if set), None)):
        what = "variants" if name == "variants" else f"--{name}"
        raise UsageError(f"--all takes what to measure from configs/campaign.yaml, so not {what}")
    return bool(every or parts)
