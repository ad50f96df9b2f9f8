"""list."""

import json
import textwrap
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from limbench.cli.common import completion
from limbench.harness.support.errors import UsageError
from limbench.harness.support.progress import COLUMNS, wrapped

if TYPE_CHECKING:
    from limbench.harness.catalog.manifest import Variant

_DIGITS_IN_A_LINE = 64
_DEVICES = {"gpu": "CUDA", "cpu": "the CPU", "opencl": "OpenCL"}


def list_variants(
    names: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[NAME]...",
            help="Show these variants' operations, widths and knobs; with --params, these moduli.",
            autocompletion=completion.variants,
            show_default=False,
        ),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="An array of objects.")] = False,
    params: Annotated[bool, typer.Option("--params", help="List the named moduli.")] = False,
) -> None:
    """List the variants, a line for each, or describe those that are named."""
    from limbench.harness.catalog import lookup

    if params:
        _list_moduli(names or [], as_json)
        return
    variants, broken = [], []
    for name in names or lookup.directories():
        try:
            variants.append(lookup.find(name))
        except UsageError as error:
            broken.append(str(error))
    if as_json:
        print(json.dumps([variant.as_json() for variant in variants], indent=2))
    elif names:
        print("\n".join("".join(f"{line}\n" for line in _details(v)) for v in variants), end="")
    else:
        print(*_overview(variants), sep="\n")
    if broken:
        raise UsageError("\n".join(broken))


def _overview(variants: Sequence["Variant"]) -> Iterator[str]:
    rows = [("variant", "bits", "what it is")]
    rows += [(each.name, str(each.limits.widest), each.summary) for each in variants]
    width = max(len(name) for name, _, _ in rows)
    for name, bits, summary in rows:
        start = f"{name:<{width}}  {bits:>6}  "
        yield start + textwrap.shorten(summary, max(20, COLUMNS - len(start)), placeholder="...")


def _details(variant: "Variant") -> Iterator[str]:
    facts = {
        "source": variant.citation,
        "runs on": _DEVICES[variant.device],
        "operations": " ".join(variant.ops),
        "takes": str(variant.limits),
        "bindings": " ".join(variant.limits.bindings),
        "directory": str(variant.directory),
    }
    yield wrapped(f"{variant.name}: {variant.summary}", "  ")
    yield from (wrapped(f"  {name:<12}{text}", " " * 14) for name, text in facts.items() if text)
    for name, knob in variant.knobs.items():
        yield ""
        yield wrapped(f"  {name}={knob.offer}", " " * 4)
        yield wrapped(f"    {knob.summary}", " " * 4)
        if (ops := [op for op in variant.ops if op in knob.ops]) != list(variant.ops):
            yield wrapped(f"    for: {' '.join(ops)}", " " * 9)
        for text, value in knob.values.items():
            if value.limits.moduli or value.limits.widest < variant.limits.widest:
                yield wrapped(f"    {text}: {value.limits}", " " * 6)


def _list_moduli(names: Sequence[str], as_json: bool) -> None:
    from limbench.harness.operations import named

    known = {name: named.resolve(name) for name in names or named.names()}
    if as_json:
        rows = [{"name": name, "bits": each.bits, "p": hex(each.p)} for name, each in known.items()]
        print(json.dumps(rows, indent=2))
        return
    width = max(map(len, ["name", *known]))
    print(f"{'name':<{width}}  bits  p")
    for name, each in known.items():
        digits = ("\n" + " " * (width + 10)).join(textwrap.wrap(f"{each.p:x}", _DIGITS_IN_A_LINE))
        print(f"{name:<{width}}  {each.bits:>4}  0x{digits}")
