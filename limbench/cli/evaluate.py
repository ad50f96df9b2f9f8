"""eval."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from limbench.cli.common import completion, options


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
    b2: Annotated[
        str | None,
        typer.Option("--b2", metavar="N", help="ECM's stage 2 bound. Default: 100 times B1."),
    ] = None,
    hash_name: Annotated[
        str | None,
        typer.Option(
            "--hash",
            metavar="NAME",
            help="What hashes the column message: sha256, sha3-256, keccak256, sm3, ...",
        ),
    ] = None,
    identity: Annotated[
        str | None,
        typer.Option(
            "--id", metavar="TEXT", help="The SM2 signer's identity. Default: 1234567812345678."
        ),
    ] = None,
    signature_format: Annotated[
        str | None, typer.Option(metavar="FORMAT", help="der, p1363, rsv, ethereum or integers.")
    ] = None,
    key_format: Annotated[
        str | None,
        typer.Option(
            metavar="FORMAT", help="Write points as compressed, uncompressed, x-only or address."
        ),
    ] = None,
    results: options.Results = options.RESULTS,
    time_limit: options.TimeLimit = options.TIME_LIMIT,
) -> None:
    """Compute one result for each row of a CSV file."""
    from limbench.harness.worker import child

    child.start_early()
    from limbench.harness.operations import named
    from limbench.harness.operations.registry import binding_named, operation
    from limbench.harness.tools.evaluate.evaluation import Evaluation, bounds
    from limbench.harness.tools.evaluate.files import evaluate_file
    from limbench.harness.tools.signatures import Conventions

    asked = Evaluation(
        variant,
        operation(op),
        named.resolve(params, bare_hex=bare_hex) if params else None,
        options.backend(backend),
        binding_named(binding) if binding else None,
        bounds(operation(op), b1, b2, "--"),
        Conventions(hash_name, identity, signature_format, key_format),
        results,
        time_limit,
    )
    evaluate_file(asked, source, sys.stdout, bare_hex=bare_hex)
