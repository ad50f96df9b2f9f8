"""Exporting a field: which design a name means in the user's own kernel."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from limbench.harness import store
from limbench.harness.catalog import lookup
from limbench.harness.catalog.cells import expand, require_supported
from limbench.harness.catalog.configurations import Configuration, Selection
from limbench.harness.catalog.manifest import Variant
from limbench.harness.catalog.preferences import architectures
from limbench.harness.device import gpu
from limbench.harness.export import exporting
from limbench.harness.export.design import Design, Needs, describe
from limbench.harness.export.exporting import Exported
from limbench.harness.export.files import Plan
from limbench.harness.export.names import Name
from limbench.harness.operations import named
from limbench.harness.operations.curves.params import CurveParams, PartialCurve
from limbench.harness.operations.params import Params
from limbench.harness.operations.problems import Binding, Problem
from limbench.harness.operations.registry import operation
from limbench.harness.selection import best
from limbench.harness.support import paths
from limbench.harness.support.errors import UsageError, unknown
from limbench.harness.support.progress import say

TABLE = "hybrid"
"""The variant that is a table of the others. Like `best`, it names no design."""


def export(
    variant: str,
    params: str,
    name: str,
    output: Path,
    *,
    arch: str | None = None,
    results: Path = paths.RESULTS,
) -> Exported:
    valid_name, resolved = Name(name), named.resolve(params)
    if arch and not re.fullmatch(r"sm_\d{2,3}[af]?", arch):
        raise unknown("architecture", arch, architectures())
    arch = (arch or gpu.default_arch()).rstrip("af")
    if isinstance(resolved, CurveParams | PartialCurve):
        on_curve = Problem(operation("point-add"), resolved, Binding.COMPILE)
        if reason := on_curve.op.family.refusal(on_curve):
            raise UsageError(reason.replace(on_curve.op.name, "exporting points"))
    design = choose(best.select(variant, results, arch), resolved.modulus, arch)
    return exporting.export(Plan(valid_name, design, resolved, arch), output)


def choose(asked: Selection | best.Best, modulus: Params, arch: str) -> Design:
    """A design that needs a whole warp or block is chosen only if it is named."""
    if isinstance(asked, best.Best):
        if design := _first_for_one_thread(_measured(asked, modulus, arch), modulus):
            return design
        say(f"No design for one thread is measured on {modulus.name} here, so {TABLE} chooses.")
        asked = lookup.select(TABLE, arch)
    if reason := _refusal(asked.variant):
        raise UsageError(reason)
    require_supported(expand(asked, operation("mul"), modulus))
    pinned = any("mul" in asked.variant.knobs[knob].ops for knob in asked.pinned)
    if asked.variant.name != TABLE or pinned:
        return describe(_configurations(asked, modulus)[:1], modulus)[0]
    if design := _first_for_one_thread(_candidates(asked, modulus, arch), modulus):
        return design
    raise UsageError(
        f"no design keeps {modulus.bits} bits in one thread. Name one that needs a whole warp or "
        f"block, such as {_configurations(asked, modulus)[0].label}"
    )


def _refusal(variant: Variant) -> str | None:
    if not variant.field_template:
        return (
            f"{variant.name} is not a field for CUDA, and only those are exported. "
            f"Export one such as {TABLE}: on a curve, its points come with it"
        )
    if variant.flags or variant.libraries or variant.include_dirs:
        return f"{variant.name} has flags, libraries or include_dirs, so it cannot stand alone"
    return None


def _configurations(asked: Selection, modulus: Params) -> list[Configuration]:
    """Those that take the modulus, the preferred one first."""
    cells = expand(asked, operation("mul"), modulus, every=True)
    return list(dict.fromkeys(cell.configuration for cell in cells if not cell.refusal()))


def _candidates(table: Selection, modulus: Params, arch: str) -> Iterator[Configuration]:
    """The table's, and then those of the package's other fields."""
    yield from _configurations(table, modulus)
    for name, directory in lookup.directories().items():
        if name != TABLE and directory.resolve().is_relative_to(paths.VARIANTS):
            other = lookup.select(name, arch)
            if not _refusal(other.variant) and Binding.COMPILE in other.variant.limits.bindings:
                yield from _configurations(other, modulus)[:1]


def _measured(known: best.Best, modulus: Params, arch: str) -> Iterator[Configuration]:
    """The fastest first. For a GPU that is not here, by the last run on that architecture."""
    here = gpu.find()
    if known.device == store.NO_GPU or (here and here.name == known.device and here.arch != arch):
        runs = [store.Run(each).manifest for each in store.directories(known.results)]
        alike = [(run["created"], run["gpu"]) for run in runs if run.get("arch") == arch]
        known = best.Best(known.results, max(alike)[1] if alike else store.NO_GPU)
    for found in known.ranking(operation("mul"), modulus, [Binding.COMPILE]):
        if not _refusal(found.cell.configuration.variant):
            yield found.cell.configuration


def _first_for_one_thread(candidates: Iterable[Configuration], modulus: Params) -> Design | None:
    """A few at a time, since each look costs a run of the compiler."""
    pending = iter(candidates)
    while batch := list(islice(pending, 3)):
        for design in describe(batch, modulus):
            if design.needs is Needs.THREAD:
                return design
    return None
