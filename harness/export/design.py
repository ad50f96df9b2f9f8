"""What the compiler knows of a field's configuration: its class, and the threads that it needs."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from limbench.harness.build import toolchain, unit
from limbench.harness.catalog.configurations import Configuration
from limbench.harness.operations.params import Params
from limbench.harness.operations.problems import Binding, Representation
from limbench.harness.support import paths
from limbench.harness.support.errors import Status, VariantError

_PROBE = """
template <class Field>
void describe() {
  constexpr bool block = requires { typename Field::Block; };
  std::printf("%d %d %d %d %s\\n", block, Field::kLanes, Field::kLimbBits, Field::kRadixBits,
              __PRETTY_FUNCTION__);
}
"""
_MAX_ERROR_LINES = 20


class Needs(StrEnum):
    """The threads that make each call together. The values are those of export/team.cuh."""

    THREAD = "one_thread"
    WARP = "whole_warp"
    BLOCK = "whole_block"


@dataclass(frozen=True)
class Design:
    configuration: Configuration
    modulus: Params
    needs: Needs
    lanes: int
    form: Representation
    class_name: str
    """As the compiler spells it, with every alias resolved."""

    @property
    def directories(self) -> dict[str, Path]:
        return _directories([self.configuration])

    @property
    def is_packaged(self) -> bool:
        return all(each.is_relative_to(paths.VARIANTS) for each in self.directories.values())

    @property
    def source(self) -> str:
        return _source(self.configuration)

    def config(self) -> str:
        """The struct that the field is a template over."""
        return _config("Config", self.configuration, self.modulus)

    def defining_headers(self) -> list[str]:
        """Those that define the classes in its name. They may be a small part of its variant."""
        places = {"limbench": paths.INCLUDE / "limbench", **self.directories}
        places |= {each.name: each for each in paths.VARIANTS.iterdir() if each.name not in places}
        texts = {
            f"{name}/{file.name}": file.read_text(errors="replace")
            for name, directory in places.items()
            for file in sorted(directory.glob("*.cuh"))
        }
        return [
            header
            for space, name in re.findall(r"(limbench(?:::\w+)*)::(\w+)", self.class_name)
            for header, text in texts.items()
            if f"namespace {space} {{" in text and re.search(rf"(?m)^(class|struct) {name}\b", text)
        ]


def describe(configurations: Sequence[Configuration], modulus: Params) -> list[Design]:
    """One small program answers for all of them, since none of their arithmetic is compiled."""
    lines = ["#include <cstdio>", '#include "limbench/limbs.cuh"']
    calls = []
    for i, each in enumerate(configurations):
        lines += [_config(f"Config{i}", each, modulus), f'#include "{_source(each)}"']
        calls.append(f"describe<{each.variant.field_template}<Config{i}>>();")
    lines += [_PROBE, "int main() {", "using namespace limbench;", *calls, "}"]
    with paths.scratch() as work:
        (work / "probe.cpp").write_text("\n".join(lines))
        (work / "include").symlink_to(paths.INCLUDE)
        (work / "variants").symlink_to(paths.VARIANTS)
        (work / "own").mkdir()
        for name, directory in _directories(configurations).items():
            (work / "own" / name).symlink_to(directory)
        flags = ["-std=c++20", "-w", "-Iinclude", "-Iown", "-Ivariants"]
        done = toolchain.for_host().run([*flags, "probe.cpp", "-o", "probe"], work)
        if done.returncode != 0:
            raise does_not_compile(configurations[0].variant.name, done.stderr)
        answers = toolchain.output_of([work / "probe"]).splitlines()
    return [_design(*pair, modulus) for pair in zip(configurations, answers, strict=True)]


def does_not_compile(title: str, output: str) -> VariantError:
    lines = [line for line in output.splitlines() if "error" in line] or output.splitlines()
    heading = f"{title} does not compile as an export:"
    return VariantError(Status.BUILD_FAILED, "\n".join([heading, *lines[:_MAX_ERROR_LINES]]))


def _design(configuration: Configuration, answer: str, modulus: Params) -> Design:
    block, lanes, limb_bits, radix_bits, signature = answer.split(" ", 4)
    needs = Needs.BLOCK if block == "1" else Needs.THREAD if lanes == "1" else Needs.WARP
    name = re.sub(r"Config\d+", "Config", signature.partition("Field = ")[2].removesuffix("]"))
    form = Representation(int(limb_bits), int(radix_bits))
    return Design(configuration, modulus, needs, int(lanes), form, name)


def _config(name: str, configuration: Configuration, modulus: Params) -> str:
    return "\n".join(unit.config_struct(name, configuration, modulus, Binding.COMPILE))


def _source(configuration: Configuration) -> str:
    variant = configuration.variant
    return f"{variant.name}/{variant.source_of('mul').relative_to(variant.directory)}"


def _directories(configurations: Sequence[Configuration]) -> dict[str, Path]:
    def involved(configuration: Configuration) -> Iterator[Configuration]:
        yield configuration
        for field in configuration.fields:
            yield from involved(field)

    return {c.variant.name: c.variant.directory for each in configurations for c in involved(each)}
