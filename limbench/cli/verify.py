"""list, build, check and eval."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from limbench.analysis.tables import Table
from limbench.cli import completion, display, options
from limbench.harness.errors import UsageError, one_of


def list_variants(
    as_json: Annotated[bool, typer.Option("--json", help="An array of objects.")] = False,
    params: Annotated[bool, typer.Option("--params", help="List the named moduli.")] = False,
) -> None:
    """List the variants, with their operations and knobs."""
    from limbench.harness import catalog, manifest
    from limbench.harness import params as parameters

    if params:
        known = [parameters.resolve(name) for name in parameters.names()]
        rows = [{"name": each.name, "bits": each.bits, "p": hex(each.p)} for each in known]
        if as_json:
            print(json.dumps(rows, indent=2))
        else:
            print(Table.of(rows).plain(), end="")
        return

    variants, broken = [], []
    for directory in catalog.directories().values():
        try:
            variants.append(manifest.load(directory))
        except UsageError as error:
            broken.append(str(error))
    if as_json:
        print(json.dumps([variant.as_json() for variant in variants], indent=2))
    else:
        for variant in variants:
            print(f"{variant.name}: {variant.summary}")
            print(f"  ops: {' '.join(variant.ops)}; {variant.limits}")
            for name, knob in variant.knobs.items():
                print(f"  {name}={knob.offer}: {knob.summary}")
    if broken:
        raise UsageError("\n".join(broken))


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
    jobs: options.Jobs = None,
) -> None:
    """Build libraries and print their paths. It needs no GPU."""
    from limbench.harness import check as checking
    from limbench.harness import pipes
    from limbench.harness.build import HOST
    from limbench.harness.cells import require_supported
    from limbench.harness.errors import Status

    if probes and backend == "host":
        raise UsageError("the probes are for a GPU, so --probes cannot go with --backend host")
    cells = options.cells(variants, op, params, binding, experiment)
    require_supported(cells, options.backend(backend))
    target = HOST if backend == "host" else options.arch(arch)
    verdicts = checking.build_all(cells, target, jobs)
    for recipe in checking.by_library((v.cell for v in verdicts if v.status is Status.OK), target):
        print(recipe.path)
    if probes:
        pipes.prepare(target)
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
    from limbench.harness import check as checking
    from limbench.harness import toolchain
    from limbench.harness.cells import require_supported

    cells = options.cells(variants, op, params, binding, experiment, every=True)
    require_supported(cells)
    if sanitize and backend == "host":
        raise UsageError("--sanitize runs on the GPU, so it cannot go with --backend host")
    target = checking.target_for("cuda" if sanitize else options.backend(backend), cells)
    where = checking.backend_of(target)
    require_supported(cells, where)
    under = []
    if sanitize:
        tool = one_of("sanitizer", sanitize, ["memcheck", "racecheck", "synccheck", "initcheck"])
        sanitizer = str(toolchain.cuda_tool("compute-sanitizer"))
        under = [sanitizer, "--tool", tool, "--error-exitcode", "1"]
    verdicts = checking.check_all(cells, target, time_limit=time_limit, jobs=jobs, under=under)
    if as_json:
        print(json.dumps([verdict.as_row(where) for verdict in verdicts], indent=2))
    else:
        display.print_verdicts(verdicts, f"on {where}")
    raise typer.Exit(display.explain_failures(verdicts, where) or 2 * display.none_ran(verdicts))


def evaluate(
    variant: Annotated[
        str,
        typer.Argument(
            metavar="VARIANT", autocompletion=completion.variants, help="A variant, or best."
        ),
    ],
    op: Annotated[str, typer.Argument(metavar="OP", autocompletion=completion.operations)],
    source: Annotated[
        Path,
        typer.Option("--input", metavar="FILE", help="CSV with a header; - is standard input."),
    ],
    params: Annotated[
        str | None,
        typer.Option(
            metavar="P", help="A name, a modulus or a YAML file.", autocompletion=completion.moduli
        ),
    ] = None,
    backend: options.Backend = None,
    binding: options.Binding = None,
    bare_hex: Annotated[bool, typer.Option("--hex", help="Numbers are hex without 0x.")] = False,
    b1: options.B1 = None,
    results: options.Results = options.RESULTS,
    time_limit: options.TimeLimit = options.TIME_LIMIT,
) -> None:
    """Compute one result for each row of a CSV file."""
    from limbench.harness.evaluate_csv import evaluate_file
    from limbench.harness.operations import binding_named, operation
    from limbench.harness.tuning import best

    evaluate_file(
        best.select(variant, results),
        operation(op),
        params,
        source,
        sys.stdout,
        bare_hex=bare_hex,
        backend=options.backend(backend),
        binding=binding_named(binding) if binding else None,
        time_limit=time_limit,
        b1=options.b1(b1),
    )
