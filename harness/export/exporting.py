"""From a design to its files, which are compiled and compared with GMP before they are written."""

import re
import subprocess
from array import array
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from limbench.harness.build import toolchain
from limbench.harness.build.invocation import Toolchain
from limbench.harness.device import gpu
from limbench.harness.export import cases, directory, files
from limbench.harness.export.cases import Case
from limbench.harness.export.design import Needs, does_not_compile
from limbench.harness.export.files import Plan
from limbench.harness.support import paths, processes
from limbench.harness.support.errors import Status, VariantError
from limbench.harness.support.progress import in_parallel

_SECONDS_TO_RUN = 600
_CASES_AT_256_BITS, _FEWEST_CASES, _KEPT_CASES = 2000, 8, 2
"""Of each cheap operation. Those that are kept go into the test program."""


@dataclass(frozen=True)
class Exported:
    plan: Plan
    files: list[Path]
    cases: int
    on_gpu: bool
    """Whether the cases also ran in a kernel."""


def export(plan: Plan, output: Path) -> Exported:
    kept = _cases(plan, _KEPT_CASES, thorough=False)
    directory.require_free(output, files.render(plan, kept))
    checked = kept + _cases(plan, _affordable(plan), thorough=plan.design.needs is Needs.THREAD)
    device = found if (found := gpu.find()) and found.arch == plan.arch else None
    # nvcc is slow. It is asked if its program can run, or if the variant is one that it may reject.
    with_nvcc = (device or not plan.design.is_packaged) and toolchain.toolkit(plan.arch)
    with paths.scratch() as work:

        def programs(plan: Plan) -> list[Path]:
            texts, place = files.render(plan, kept), work / str(plan.standard)
            sides = [False, True] if with_nvcc else [False]
            return in_parallel(None, lambda c: _compiled(plan, texts, place / str(c), c), sides)

        try:
            for_host, *for_gpu = programs(plan)
        except VariantError:
            plan = replace(plan, standard=20)
            for_host, *for_gpu = programs(plan)
        _run(plan, for_host, checked)
        on_gpu = False
        if device and for_gpu:
            with gpu.reserved(device, alone=False):
                on_gpu = "gpu: 0 of" in _run(plan, for_gpu[0], checked)
    return Exported(plan, directory.write(output, files.render(plan, kept)), len(checked), on_gpu)


def compiler(plan: Plan, *, cuda: bool) -> tuple[Toolchain, list[str]]:
    """With the flags for a .cu file that includes the export."""
    if cuda:
        return toolchain.for_gpu(plan.arch), [f"-arch={plan.real_arch}", *plan.nvcc_flags]
    return toolchain.for_host(), ["-x", "c++", f"-std=gnu++{plan.standard}"]


def _affordable(plan: Plan) -> int:
    """An emulated team does each case in 32 threads."""
    design = plan.design
    cost = max(1.0, design.modulus.words / 8) ** 2 * (1 if design.needs is Needs.THREAD else 32)
    return max(_FEWEST_CASES, int(_CASES_AT_256_BITS / cost))


def _cases(plan: Plan, count: int, *, thorough: bool) -> list[Case]:
    numbers = cases.of_numbers(plan.design.modulus, plan.design.form, plan.layout, count)
    points = cases.of_points(plan.curve, thorough=thorough) if plan.curve else []
    return list(dict.fromkeys(numbers + points))


def _compiled(plan: Plan, texts: Mapping[str, str], work: Path, cuda: bool) -> Path:
    for name, text in texts.items():
        paths.write_text(work / name, text)
    tools, flags = compiler(plan, cuda=cuda)
    done = tools.run([*flags, "-O1", plan.name.test, "-o", "test"], work)
    if done.returncode == 0:
        return work / "test"
    # A name that is taken draws the first complaint, on one of the three lines that declare it.
    first = re.search(r"(?m)^(.+?)[:(](\d+)\S* (?:fatal )?error\b", done.stderr)
    line = texts[plan.name.header].partition(f"\nusing {plan.name} =")[0].count("\n") + 2
    if first and first[1] == plan.name.header and line <= int(first[2]) < line + 3:
        raise plan.name.refused("C++ or its library uses it")
    raise does_not_compile(plan.design.configuration.label, done.stderr)


def _run(plan: Plan, program: Path, checked: Sequence[Case]) -> str:
    """What the test program prints, if it finds nothing wrong."""
    layout, file = plan.layout, program.with_name("cases")
    file.write_bytes(array("I", (word for case in checked for word in layout.words(case))))
    title = f"{plan.design.configuration.label} on {plan.params.name}"
    try:
        done = processes.run([program, file], timeout=_SECONDS_TO_RUN, merge_stderr=True)
    except subprocess.TimeoutExpired:
        raise VariantError(Status.TIMED_OUT, f"{title} does not finish its test") from None
    if wrong := re.search(r"(\w+): case (\d+) is wrong", done.stdout):
        detail = f"on the {wrong[1]}, {checked[int(wrong[2])]}"
        raise VariantError(Status.WRONG, f"{title} is not exported: {detail}")
    if done.returncode != 0:
        detail = done.stdout.strip() or f"its test ends with the status {done.returncode}"
        raise VariantError(Status.CRASHED, f"{title} is not exported: {detail}")
    return done.stdout
