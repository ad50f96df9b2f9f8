"""On the host back end: every branch and address in order, by limbench/host/trace.hpp."""

import re
import shutil
from dataclasses import replace
from pathlib import Path

from limbench.harness.abi import Launch
from limbench.harness.build import toolchain
from limbench.harness.build.libraries import build
from limbench.harness.build.recipes import HOST, KEEP_LINES, Recipe, recipe_for
from limbench.harness.catalog.cells import Cell
from limbench.harness.constant_time.findings import Counts, Finding
from limbench.harness.constant_time.scalars import probes
from limbench.harness.operations.exp.family import with_exponents
from limbench.harness.support import paths
from limbench.harness.worker.process import Worker
from limbench.harness.worker.session import Session

_ITEMS = 4
_WARP = 32
_NARROW_WORDS, _EXPONENT_WORDS = 8, 1
"""Modulo a wider number the exponent is this short. Each of its windows runs the same code."""
_FLAGS = (
    # Inlining makes it quick enough. A conditional's work must stay in a block of its own.
    *("-O1", "-fno-ssa-phiopt", KEEP_LINES),
    *("-fsanitize-coverage=trace-pc", "-fsanitize=kernel-address"),
    "--param=asan-instrumentation-with-call-threshold=0",
    "-Wl,--wrap=memcpy,--wrap=memmove",
    # The library's operator new must serve the standard library too.
    "-static-libstdc++",
)
_UNIT = """#include "limbench/host/traced_twins.hpp"
#define limbench_variant untraced_variant
{unit}
#undef limbench_variant
const limbench_table* limbench_variant() {{
  return limbench::host::trace::around(untraced_variant());
}}
"""


def recipe_of(cell: Cell) -> Recipe:
    plain = recipe_for(cell, HOST)
    return replace(plain, text=_UNIT.format(unit=plain.text), flags=(*plain.flags, *_FLAGS))


def examine(cell: Cell, time_limit: float) -> Finding:
    problem = cell.problem
    if problem.op.name == "exp" and problem.params.words > _NARROW_WORDS:
        problem = with_exponents(problem, _EXPONENT_WORDS)
    recipe, batches = recipe_of(cell), probes(problem, _ITEMS)
    launches = [(probe.items, Launch(probe.steps, _WARP)) for probe in [batches[0], *batches]]
    with paths.scratch() as work:
        log = work / "trace"
        with Worker(recipe, time_limit, ["env", f"LIMBENCH_TRACE={log}"]) as worker:
            _, *results = worker.call(Session.compute, problem.request(_ITEMS), launches)
        records = [list(map(int, line.split())) for line in log.read_text().splitlines()]
    for probe, got in zip(batches, results, strict=True):
        probe.require(got)
    counts: dict[str, Counts] = {
        probe.name: {"basic blocks": blocks, "accesses": accesses, "trace": f"{digest:016x}"}
        for probe, (blocks, accesses, digest, _) in zip(batches, records, strict=True)
    }
    offset = next((offset for *_, offset in records if offset), None)
    return Finding(cell, counts, _source_at(build(recipe), offset) if offset else "")


def _source_at(library: Path, offset: int) -> str:
    """The line before a return address, and the lines that it was inlined into."""
    if (tool := shutil.which("addr2line")) is None:
        return ""
    text = toolchain.output_of([tool, "--inlines", "--exe", library, hex(offset - 1)])
    return ", from ".join(re.findall(r"[^/\s]+/[^/\s]+:\d+", text))
