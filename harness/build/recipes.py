"""All that decides a library: its generated unit, its flags and where it finds its headers."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from limbench.harness.build import sources, toolchain, unit
from limbench.harness.catalog.cells import Cell
from limbench.harness.catalog.configurations import Configuration
from limbench.harness.catalog.manifest import Variant
from limbench.harness.operations.problems import Problem
from limbench.harness.operations.registry import OPERATIONS
from limbench.harness.support import paths

HOST = "host"
"""A target is this, or a GPU architecture such as sm_90."""

KEEP_LINES = "-g1"
"""A host library with this flag is not stripped."""

_HIDDEN = ("-fPIC", "-fvisibility=hidden")
_HOST_FLAGS = ("-pthread", "-ffp-contract=off", "-U_FORTIFY_SOURCE", *_HIDDEN)
# nvcc always optimises device code. Its -O is for the host side, which is never timed.
_CUDA_FLAGS = (
    *("-std=c++20", "-lineinfo", "--expt-relaxed-constexpr"),
    *("--resource-usage", "--no-device-link"),
    *(f"-Xcompiler={flag}" for flag in _HIDDEN),
)


@dataclass(frozen=True)
class Recipe:
    """All that decides a library."""

    name: str
    """Its directory in the cache."""
    target: str
    text: str
    in_c: bool = False
    flags: tuple[str, ...] = ()
    libraries: tuple[str, ...] = ()
    search: tuple[Path, ...] = ()
    """Include directories beside the harness's own."""
    mounts: tuple[tuple[str, Path], ...] = ()
    """Variants' directories, which the unit includes by name."""
    emulated: bool = False
    """GPU code on the host back end. It is never timed, and its user waits mostly for g++."""
    specific: bool = False
    """Whether it uses instructions that only this very architecture has, as in sm_90a."""
    title: str = field(default="", compare=False)
    operations: tuple[str, ...] = field(default=(), compare=False)

    @property
    def all_flags(self) -> tuple[str, ...]:
        if self.target != HOST:
            real = self.target + "a" * self.specific
            virtual = real.replace("sm_", "compute_")
            return (*_CUDA_FLAGS, f"-gencode=arch={virtual},code={real}", *self.flags)
        language = ("-x", "c", "-std=c11") if self.in_c else ("-std=c++20",)
        return (*language, "-O1" if self.emulated else "-O2", *_HOST_FLAGS, *self.flags)

    @property
    def include_dirs(self) -> list[Path]:
        parents = [directory.parent for _, directory in self.mounts]
        return list(dict.fromkeys([paths.INCLUDE, *parents, *self.search, paths.VARIANTS]))

    @property
    def preload(self) -> list[Path]:
        """Libraries to open first, since their place differs from machine to machine."""
        gmp = toolchain.bundled_gmp()
        return [gmp.library] if gmp and "gmp" in self.libraries else []

    @property
    def key(self) -> str:
        """A digest of all but the files that it reads and the compiler. No path enters it."""
        return sources.digest([self.text, *self.all_flags, *self.libraries, *_added_flags(self)])

    def digest_of(self, name: str, digester: sources.Digester) -> str:
        """Of a file by its absolute path, or of all that go by that name in the include path."""
        if name.startswith("/"):
            return digester(name)
        return "".join(dict.fromkeys(digester(root + name) for root in _roots(self)))


@lru_cache(maxsize=1024)
def _roots(recipe: Recipe) -> list[str]:
    return [f"{directory}/" for directory in recipe.include_dirs]


def _added_flags(recipe: Recipe) -> list[str]:
    """Those that nvcc takes from the environment."""
    names = [] if recipe.target == HOST else ["NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS"]
    return [flags for name in names if (flags := os.environ.get(name))]


def recipe_for(cell: Cell, target: str) -> Recipe:
    """The library that holds the cell, and the operations that go with its own."""
    configuration, problem = cell.configuration, cell.problem
    variant, involved = configuration.variant, list(_variants(configuration))
    target = target if variant.on_gpu else HOST
    knobs = [knob for each in involved for knob in each.knobs.values()]
    ops = [
        op
        for op in OPERATIONS.values()
        if op.family.header == problem.op.family.header
        and variant.source_of(op.name) == variant.source_of(problem.op.name)
        and (target == HOST or op.group == problem.op.group)
        and configuration.refusal(Problem(op, problem.params, problem.binding)) is None
        and all((op.name in knob.ops) == (problem.op.name in knob.ops) for knob in knobs)
    ]
    return Recipe(
        name=variant.name,
        target=target,
        text=unit.generate(configuration, ops, problem.params, problem.binding),
        in_c=variant.source.suffix == ".c",
        flags=tuple(flag for each in involved for flag in each.flags),
        libraries=tuple(library for each in involved for library in each.libraries),
        search=tuple(path for each in involved for path in each.include_dirs),
        mounts=tuple((each.name, each.directory) for each in involved),
        emulated=variant.on_gpu and target == HOST,
        specific=configuration.is_specific_to(target),
        operations=tuple(op.name for op in ops),
        title=f"{configuration.label} for {problem.params.name}",
    )


def _variants(configuration: Configuration) -> Iterator[Variant]:
    yield configuration.variant
    for beneath in configuration.fields:
        yield from _variants(beneath)
