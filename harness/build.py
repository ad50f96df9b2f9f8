"""Compiling libraries, once each.

A library's name is a digest of all that went into it, and of nothing that is particular to the
machine. So an edit rebuilds only what includes the edited file, and a cache can be copied.
"""

import fcntl
import os
import re
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from limbench.harness import paths, sources, toolchain, unit
from limbench.harness.catalog import Configuration
from limbench.harness.cells import Cell
from limbench.harness.errors import Status, UsageError, VariantError
from limbench.harness.manifest import Variant
from limbench.harness.operations import OPERATIONS, Problem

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
_EXPORTS = "{ global: limbench_variant; local: *; };\n"
_REPORT = re.compile(r"^ptxas info|bytes stack frame")
_MAX_ERROR_LINES, _MAX_ERROR_COLUMNS = 30, 240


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
    title: str = field(default="", compare=False)

    @property
    def all_flags(self) -> tuple[str, ...]:
        if self.target != HOST:
            virtual = self.target.replace("sm_", "compute_")
            return (*_CUDA_FLAGS, f"-gencode=arch={virtual},code={self.target}", *self.flags)
        language = ("-x", "c", "-std=c11") if self.in_c else ("-std=c++20",)
        return (*language, "-O1" if self.emulated else "-O2", *_HOST_FLAGS, *self.flags)

    @property
    def include_dirs(self) -> list[Path]:
        parents = [directory.parent for _, directory in self.mounts]
        return list(dict.fromkeys([paths.INCLUDE, *parents, *self.search, paths.VARIANTS]))

    @cached_property
    def sources(self) -> dict[Path, sources.SourceFile]:
        return sources.closure(self.text, self.include_dirs)

    @property
    def source_hash(self) -> str:
        """Changes when the code does. Stored runs record it."""
        code = (source.code_digest for source in self.sources.values())
        return sources.digest([self.text, *self.flags, *code])

    @property
    def preload(self) -> list[Path]:
        """Libraries to open first, since their place differs from machine to machine."""
        gmp = toolchain.bundled_gmp()
        return [gmp.library] if gmp and "gmp" in self.libraries else []

    @cached_property
    def path(self) -> Path:
        exact = (source.exact_digest for source in self.sources.values())
        linked = (*self.libraries, *(library.name for library in self.preload))
        key = sources.digest([self.text, *self.all_flags, *linked, *exact])
        directory, stem = paths.cache() / self.name, f"{self.target}-{key}"
        if self.target == HOST:
            return directory / f"{stem}.so"
        # A machine without a compiler takes whichever toolkit's build it was given.
        if toolchain.find_cuda_tool("nvcc") is None and (
            built := sorted(directory.glob(f"{stem}-*.so"))
        ):
            return built[-1]
        return directory / f"{stem}-{toolchain.version_of(toolchain.cuda_tool('nvcc'))}.so"

    @property
    def toolkit(self) -> str:
        return "" if self.target == HOST else self.path.stem.rpartition("-")[2]


def recipe_for(cell: Cell, target: str) -> Recipe:
    """The library that holds the cell, and the operations that go with its own."""
    configuration, problem = cell.configuration, cell.problem
    variant, involved = configuration.variant, list(_variants(configuration))
    target = target if variant.on_gpu else HOST
    knobs = [knob for each in involved for knob in each.knobs.values()]
    ops = [
        op
        for op in OPERATIONS.values()
        if op.header == problem.op.header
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
        title=f"{configuration.label} for {problem.params.name}",
    )


def _variants(configuration: Configuration) -> Iterator[Variant]:
    yield configuration.variant
    for beneath in configuration.fields:
        yield from _variants(beneath)


def build(recipe: Recipe) -> Path:
    """The library's path. Two commands that want it at once compile it once."""
    if not recipe.path.exists():
        recipe.path.parent.mkdir(parents=True, exist_ok=True)
        with recipe.path.with_suffix(".lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not recipe.path.exists():
                _compile(recipe)
    return recipe.path


def _compile(recipe: Recipe) -> None:
    # nvcc passes its arguments through a shell and splits them at commas. So it works in a
    # scratch directory, and sees every other one through a link with a plain name.
    with tempfile.TemporaryDirectory(prefix="limbench-") as scratch:
        work = Path(scratch)
        links = {f"include{i}": path for i, path in enumerate(recipe.include_dirs)}
        if recipe.preload and (gmp := toolchain.bundled_gmp()):
            links["gmp"] = gmp.include
        for link, directory in links.items():
            (work / link).symlink_to(directory)
        for name, directory in dict(recipe.mounts).items():
            (work / "unit").mkdir(exist_ok=True)
            (work / "unit" / name).symlink_to(directory)
            links[f"unit/{name}"] = directory
        source = Path("unit", "unit.cpp" if recipe.target == HOST else "unit.cu")
        paths.write_text(work / source, recipe.text)
        (work / "exports.map").write_text(_EXPORTS)

        done = subprocess.run(
            [
                *_compiler(recipe.target),
                *recipe.all_flags,
                *(f"-I{link}" for link in links if "/" not in link),
                *("-shared", str(source), "-o", "library.so", *_link_flags(recipe)),
            ],
            cwd=work,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
            env={**os.environ, "TMPDIR": scratch},
        )
        if done.returncode != 0:
            raise VariantError(Status.BUILD_FAILED, _complaint(recipe, done.stdout, links))
        paths.write_text(recipe.path.with_suffix(".log"), done.stdout)
        with paths.replacing(recipe.path) as target:
            target.write_bytes((work / "library.so").read_bytes())


def _compiler(target: str) -> list[str | Path]:
    if target == HOST:
        return [toolchain.host_compiler()]
    toolchain.require_arch(target)
    nvcc = toolchain.cuda_tool("nvcc")
    # NVIDIA's wheels keep their libraries in lib, where nvcc does not look.
    return [nvcc, "-ccbin", toolchain.host_compiler(), f"-L{nvcc.resolve().parent.parent / 'lib'}"]


def _link_flags(recipe: Recipe) -> Iterator[str]:
    options = ["--version-script=exports.map", "--no-undefined"]
    options += ["--strip-all"] * (KEEP_LINES not in recipe.flags)
    for name in recipe.libraries:
        if name == "gmp" and recipe.preload:
            library = recipe.preload[0]
            yield from (f"-L{library.parent}", f"-l:{library.name}")
            options.append(f"-rpath={library.parent}")
        else:
            yield f"-l{name}"
    for option in options:
        yield from ("-Xlinker", option)


def _complaint(recipe: Recipe, output: str, links: dict[str, Path]) -> str:
    """The compiler's own lines, with the real paths, cut to what a terminal can show."""
    if "No space left on device" in output:
        raise UsageError(f"cannot build {recipe.title}: the disk is full")
    names = "|".join(map(re.escape, links))
    output = re.sub(rf"(?<![\w/])({names})(?=/)", lambda match: str(links[match[1]]), output)
    lines = [line for line in output.splitlines() if line.strip() and not _REPORT.search(line)]
    first = next((i for i, line in enumerate(lines) if "error" in line), 0)
    shown = lines[max(0, first - 3) :][:_MAX_ERROR_LINES]
    shown = [line if "error" in line else line[:_MAX_ERROR_COLUMNS] for line in shown]
    return "\n".join([f"{recipe.title} does not compile for {recipe.target}:", *shown])
