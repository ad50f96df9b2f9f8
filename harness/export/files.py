"""The text of an export's files."""

import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from string import Template

from limbench.harness.build import sources
from limbench.harness.export import cases
from limbench.harness.export.amalgam import OWN, Amalgam, Part
from limbench.harness.export.cases import Case, Layout
from limbench.harness.export.design import Design, Needs
from limbench.harness.export.names import Name
from limbench.harness.operations.curves.params import CurveParams
from limbench.harness.operations.curves.weierstrass import Curve
from limbench.harness.operations.params import Params
from limbench.harness.support.version import __version__

_WIDTH = 100
_CPP20_HEADERS = {"bit", "concepts", "source_location"}
_FLOATS = re.compile(r"(?m)^[^/\n]*\b(double|float)\b")
_RULES = {
    Needs.THREAD: "Each thread is on its own. Any block size will do, threads may diverge or "
    "return early, and host code can compute with the same values.",
    Needs.WARP: "THIS DESIGN NEEDS A WHOLE WARP. {lanes} neighbouring threads hold one number, and "
    "pass the same pointers. All 32 make every call together, and none returns early.",
    Needs.BLOCK: "THIS DESIGN NEEDS A WHOLE BLOCK. Each thread has numbers of its own, but all "
    "make every call together, and none returns early. Launch with "
    "{name}::team::shared_bytes(threads) of dynamic shared memory.",
}
# Members that are left zero, parameters that only the assertions read, and __int128.
_HARMLESS = ("missing-field-initializers", "unused-parameter", "pedantic")
# nvcc only warns of these calls from device code to the host's, and then leaves them out.
_CROSS_CALLS = "20011, 20013, 20014, 20015"


@dataclass(frozen=True)
class Plan:
    name: Name
    design: Design
    params: Params
    arch: str
    standard: int = 17
    """17 takes the few headers that define the design. 20 takes its variant's whole source."""

    @property
    def curve(self) -> Curve | None:
        return self.params.curve if isinstance(self.params, CurveParams) else None

    @property
    def layout(self) -> Layout:
        emulated = self.design.needs is not Needs.THREAD
        return Layout.of(self.design.modulus, self.curve, emulated=emulated)

    @property
    def real_arch(self) -> str:
        """With the suffix of the architecture's own instructions, if the design uses them."""
        return self.arch + "a" * self.design.configuration.is_specific_to(self.arch)

    @property
    def nvcc_flags(self) -> list[str]:
        """Beyond its defaults."""
        return ["-std=c++20", "--expt-relaxed-constexpr"] * (self.standard == 20)


def render(plan: Plan, kept_cases: Sequence[Case]) -> dict[str, str]:
    """By their names."""
    name = plan.name
    return {
        **_headers(plan),
        name.test: _test(plan, kept_cases),
        name.target: _target(plan),
    }


def project(targets: Iterable[str]) -> str:
    """The CMakeLists.txt of a directory with these exports' CMake files."""
    return _filled("CMakeLists.txt", includes="\n".join(f"include({each})" for each in targets))


def _headers(plan: Plan) -> dict[str, str]:
    design, name = plan.design, plan.name
    amalgam = Amalgam(design.directories, plan.standard)
    cooperates, whole = design.needs is not Needs.THREAD, plan.standard == 20
    roots = ["limbench/limbs.cuh", *["limbench/lanes.cuh"] * cooperates]
    roots += re.findall(r'#include "(.+)"', design.config())
    roots += [design.source] if whole else design.defining_headers()
    arithmetic = _joined(amalgam.parts([*roots, "limbench/inverse.cuh"]))
    own = ["cooperating"] * cooperates + ["number"] + ["point"] * bool(plan.curve)
    types = _joined(amalgam.parts([f"limbench/export/{each}.cuh" for each in own]))
    types += "\n" + "\n".join(_definition(plan, floating=bool(_FLOATS.search(arithmetic))))

    # Two exports of one name may meet in a program, whose linker must not merge their functions.
    space = f"limbench_{name.text.rstrip('_')}_{sources.digest([arithmetic, types, name.text])[:8]}"
    system = amalgam.system_headers - (set() if whole else _CPP20_HEADERS)
    macros = sorted({*re.findall(r"(?m)^#define (\w+)", arithmetic + types)})
    needs = f"{space}::limbench::exported::Needs::{design.needs}"
    header = [
        *_provenance(plan),
        "//",
        *_usage(plan),
        "#pragma once\n",
        f"#if __cplusplus < {201703 if plan.standard == 17 else 202002}L",
        f'#error "{name.header} needs -std=c++{plan.standard} or later"',
        "#else\n",
        *_diagnostics("push", f"#pragma nv_diag_error {_CROSS_CALLS}"),
        f'#include "{name.arithmetic}"\n',
        f"namespace {space} {{\n\n{types}\n\n}}  // namespace {space}\n",
        f"using {name} = {space}::limbench::exported::Number<",
        f"    {space}::limbench::Design,\n    {needs}>;\n",
        *(f"#undef {macro}" for macro in macros),
        "",
        *_diagnostics("pop"),
        "#endif\n",
    ]
    beneath = [
        *_provenance(plan),
        f"//\n// The arithmetic beneath {name.header}, which is the file to include.\n",
        *(f"#include <{each}>" for each in sorted(system)),
        "\n#pragma GCC diagnostic push",
        *(f'#pragma GCC diagnostic ignored "-W{each}"' for each in _HARMLESS),
        f"\nnamespace {space} {{\n\n{arithmetic}\n}}  // namespace {space}\n",
        "#pragma GCC diagnostic pop\n",
    ]
    return {name.header: "\n".join(header), name.arithmetic: "\n".join(beneath)}


def _diagnostics(action: str, *more: str) -> list[str]:
    return ["#ifdef __NVCC__", f"#pragma nv_diagnostic {action}", *more, "#endif\n"]


def _joined(parts: Iterable[Part]) -> str:
    return "\n".join(f"{f'// ==== {part.name} ':=<{_WIDTH}}\n\n{part.text}" for part in parts)


def _entry(key: str, text: str) -> list[str]:
    first, rest = f"// {key + ':':<10}", "//" + " " * 11
    printable = " ".join(text.replace("\\", "/").split())
    return textwrap.wrap(printable, _WIDTH, initial_indent=first, subsequent_indent=rest)


def _provenance(plan: Plan) -> Iterator[str]:
    configuration, modulus = plan.design.configuration, plan.design.modulus
    variant = configuration.variant
    named = "" if modulus.name.startswith("0x") else f"{modulus.name}, "
    licence = "Apache-2.0 (https://www.apache.org/licenses/LICENSE-2.0)"
    if not plan.design.is_packaged:
        licence += f", for limbench's part. The files of {variant.name} keep their author's"
    yield f"// {plan.name}: integers modulo p, for CUDA and C++. From limbench {__version__}."
    yield "//"
    yield from _entry("Variant", f"{configuration.label}, for {plan.real_arch}. {variant.summary}")
    yield from _entry("Class", plan.design.class_name.replace("limbench::", ""))
    yield from _entry("Source", variant.citation)
    yield from _entry("Modulus", f"{named}{modulus.bits} bits, p = {modulus.p:#x}")
    if curve := plan.curve:
        named = "" if ":" in plan.params.name else f"{plan.params.name}, "
        yield from _entry("Curve", f"{named}of order n = {curve.n:#x}")
    yield from _entry("Licence", licence)


def _usage(plan: Plan) -> Iterator[str]:
    name, design = plan.name, plan.design
    team = "" if design.needs is Needs.THREAD else ", team"
    if team:
        yield f"//   const {name}::team team;  // once in a kernel; on the host, see team::on_host"
    yield f"//   {name} a = {name}::load(words{team});  // {design.modulus.words} words of 32 bits"
    yield "//   (a * a + a.inv()).store(words);"
    yield "//"
    yield from _entry("Threads", _RULES[design.needs].format(name=name, lanes=design.lanes))
    timing = f"{design.configuration.variant.name} does not promise constant time."
    if design.configuration.constant_time("mul"):
        timing = (
            "In device code no branch or address depends on a value, an exponent in words or a "
            "scalar. Host code makes no such promise."
        )
    yield from _entry("Timing", timing)
    points = f", and the class Point is {name}::point" * bool(plan.curve)
    yield from _entry("Below", f"The class Number is {name}{points}.")


def _definition(plan: Plan, *, floating: bool) -> Iterator[str]:
    design, curve = plan.design, plan.curve
    field = f"{design.configuration.variant.field_template}<Config>"
    yield _joined([Part("this export", re.sub(r"#include .*\n", "", design.config()))])
    yield "\nnamespace limbench {\nstruct Design : Config {"
    yield f"  using Field = {field if plan.standard == 20 else design.class_name};"
    yield f"  static constexpr bool kFloating = {str(floating).lower()};"
    yield from _curve(curve, design.modulus.words) if curve else ["  using Curve = void;"]
    yield "};\n}"


def _curve(curve: Curve, words: int) -> Iterator[str]:
    kind = {0: "zero", curve.p - 3: "minus_three"}.get(curve.a, "any")
    numbers = {"a": curve.a, "b": curve.b, "three_b": 3 * curve.b % curve.p}
    numbers |= {"gx": curve.gx, "gy": curve.gy, "n": curve.n}
    yield "  struct Curve {"
    yield f"    static constexpr auto kA = exported::Coefficient::{kind};"
    yield f"    static constexpr bool kHasCofactor = {str(curve.h > 1).lower()};"
    yield f"    static constexpr int kScalarWords = {cases.scalar_words(curve)};"
    for key, number in numbers.items():
        count = cases.scalar_words(curve) if key == "n" else words
        limbs = _listed((number >> 32 * i & 0xFFFFFFFF for i in range(count)), 14).lstrip()
        yield f"    LIMBENCH_ANYWHERE static constexpr Limbs<{count}> {key}() {{"
        yield f"      return {{{limbs}}};\n    }}"
    yield "  };"


def _listed(words: Iterable[int], indent: int) -> str:
    margin = " " * indent
    text = ", ".join(f"{word:#x}" for word in words)
    return textwrap.fill(text, _WIDTH - 3, initial_indent=margin, subsequent_indent=margin)


def _test(plan: Plan, kept_cases: Sequence[Case]) -> str:
    layout = plan.layout
    rows = (f"    // {case.operation}\n{_listed(layout.words(case), 4)},\n" for case in kept_cases)
    return _filled(
        "test.cu",
        name=plan.name,
        header=plan.name.header,
        test=plan.name.test,
        operations="".join(f"\n  {each}," for each in cases.OPERATIONS) + "\n",
        cases="\n" + "".join(rows),
        **vars(layout),
    )


def _target(plan: Plan) -> str:
    standard = f"target_compile_features({plan.name} INTERFACE cxx_std_{plan.standard})"
    if flags := ";".join(plan.nvcc_flags):
        standard += (
            f'\ntarget_compile_options({plan.name} INTERFACE "$<$<COMPILE_LANGUAGE:CUDA>:{flags}>")'
        )
    return _filled(
        "target.cmake",
        name=plan.name,
        test=plan.name.test,
        standard=standard,
        architecture=plan.real_arch.removeprefix("sm_"),
    )


def _filled(template: str, **values: object) -> str:
    return Template((OWN / "templates" / f"{template}.in").read_text()).substitute(values)
