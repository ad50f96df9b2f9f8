"""new, config and doctor: starting a project, and what this machine can do for it."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from limbench.cli.common import completion, display, options
from limbench.cli.common.queries import query_of
from limbench.harness.support import paths
from limbench.harness.support.errors import UsageError
from limbench.harness.support.progress import say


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
    from limbench.harness.catalog import lookup, scaffold

    variant = scaffold.create(name, origin)
    directory = Path("variants", name)
    op = "mul" if "mul" in variant.ops else next(iter(variant.ops))
    print(directory)
    say(f"Edit {directory / variant.source.relative_to(variant.directory)}, and then:")
    say(f"  limbench check {name} --op {op}")
    usual = "sos" if variant.on_gpu else "gmp"
    rival = origin if origin in lookup.directories() else usual
    if variant.on_gpu:
        say(f"  limbench sass {rival} {name} --op {op} --diff")
    say(f"  limbench bench {rival} {name} --op {op}")


def config(
    variants: options.Variants = None,
    cflags: Annotated[bool, typer.Option("--cflags", help="To compile with limbench.h.")] = False,
    libs: Annotated[
        bool,
        typer.Option("--libs", help="To link. With a variant, its library is built and named."),
    ] = False,
    examples: Annotated[bool, typer.Option("--examples", help="Their directory.")] = False,
    op: options.Ops = None,
    params: options.ParamsList = None,
    binding: options.Binding = None,
    backend: Annotated[str, typer.Option(metavar="host|cuda")] = "cuda",
    arch: options.Arch = None,
) -> None:
    """Print what a C compiler needs for a program on the ABI."""
    if examples == (cflags or libs):
        raise UsageError("config takes --cflags, --libs or both; or else --examples")
    if (variants or op or params or binding) and not (libs and variants):
        raise UsageError("a library is named as in: config --libs VARIANT --op OP --params P")
    if examples:
        print((paths.PACKAGE / "examples").resolve())
        return
    words = [f"-I{paths.INCLUDE}", "-pthread"] * cflags
    if variants:
        from limbench.commands import check as command

        query = query_of(variants, op, params, binding, None)
        verdicts, libraries = command.build(query, backend, arch)
        if status := display.explain_failures(verdicts, backend):
            raise typer.Exit(status)
        if len(libraries) > 1:
            raise UsageError(f"a program links one library, and this names {len(libraries)}")
        words.append(str(libraries[0]))
    print(shlex.join(dict.fromkeys(words + ["-pthread", "-ldl"] * libs)))


def doctor() -> None:
    """Say what this machine can do, and how to mend what it cannot."""
    from limbench.analysis.tables.text import Table
    from limbench.harness.pipeline.doctor import State, examine

    findings = list(examine(Path.cwd()))
    rows = [[each.subject, each.state, each.detail] for each in findings]
    print(Table(["needs", "state", "detail"], rows).plain(), end="")
    raise typer.Exit(2 * any(each.state is State.FAILED for each in findings))
