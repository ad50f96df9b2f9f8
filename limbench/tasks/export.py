"""Chains of products in a user's own kernel, beside the benchmark's on the same design."""

import random
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from limbench.commands.export import choose
from limbench.harness.abi import Launch
from limbench.harness.build.recipes import recipe_for
from limbench.harness.catalog import lookup
from limbench.harness.catalog.cells import Cell, Verdict
from limbench.harness.catalog.measures import Measures, Metric
from limbench.harness.check import checker
from limbench.harness.device import gpu
from limbench.harness.export import exporting
from limbench.harness.export.design import does_not_compile
from limbench.harness.export.files import Plan
from limbench.harness.export.names import Name
from limbench.harness.measure import bench, tasks
from limbench.harness.measure.timing import Timer
from limbench.harness.operations import named
from limbench.harness.operations.problems import Binding, Problem
from limbench.harness.operations.registry import operation
from limbench.harness.sass import counts, disassemble
from limbench.harness.support import paths, processes
from limbench.harness.support.errors import Status, VariantError
from limbench.harness.support.progress import in_parallel
from limbench.harness.worker.process import Worker

_EXPORTS = (
    ("hybrid", "rand256"),
    ("hybrid", "secp256k1"),
    ("hybrid", "rand384"),
    ("fold", "rand1024"),
)
_EXAMPLE = paths.PACKAGE / "examples" / "export" / "chains.cu"
_WAY = "an export, in examples/export"
_TURNS, _ROUNDS_A_TURN = 3, 3
_STEPS_A_TRIP = 2
"""Of the example's loop, up to 1024 bits."""


@dataclass(frozen=True)
class Program:
    """examples/export, built on one export."""

    plan: Plan
    path: Path

    @property
    def cell(self) -> Cell:
        problem = Problem(operation("mul"), self.plan.params, Binding.COMPILE)
        return Cell(self.plan.design.configuration, problem)

    @property
    def task(self) -> str:
        return f"{self.plan.design.configuration.label} on {self.plan.params.name}"

    def instructions(self) -> float:
        """Of one product in one lane."""
        kernel = disassemble.kernel(disassemble.text_of(self.path), "chains", str(self.path))
        return sum(counts.Counted.of(kernel, _STEPS_A_TRIP).opcodes().values())

    def seconds(self, items: int, steps: int, threads: int, rounds: int) -> list[float]:
        """Of each round. The program checks its results."""
        done = processes.run([self.path, *map(str, (items, steps, threads, rounds))])
        if done.returncode != 0:
            status = Status.WRONG if done.returncode == 1 else Status.CRASHED
            raise VariantError(status, f"{self.task}: {done.stdout}{done.stderr}".strip())
        return [float(each) for each in re.findall(r"seconds:(.*)", done.stdout)[0].split()]


def build(variant: str, params: str, directory: Path, *, cuda: bool) -> Program:
    modulus, arch = named.resolve(params).modulus, gpu.default_arch()
    design = choose(lookup.select(variant, arch), modulus, arch)
    plan = exporting.export(Plan(Name("fp"), design, modulus, arch), directory).plan
    (directory / _EXAMPLE.name).write_bytes(_EXAMPLE.read_bytes())
    tools, flags = exporting.compiler(plan, cuda=cuda)
    done = tools.run([*flags, "-O2", _EXAMPLE.name, "-o", "chains"], directory)
    if done.returncode != 0:
        raise does_not_compile(_EXAMPLE.name, done.stderr)
    return Program(plan, directory / "chains")


def timings(setting: tasks.Setting) -> Iterator[tasks.Timing]:
    with paths.scratch() as work:
        programs = in_parallel(
            "Exporting",
            lambda each: build(*each, work / "-".join(each), cuda=bool(setting.gpu)),
            _EXPORTS[:1] if setting.quick else _EXPORTS,
        )
        if setting.gpu:
            yield from _beside_the_benchmark(programs, setting.gpu)
            return
        for program in programs:  # the benchmark's kernels are never timed on the host
            items, steps = 4, 16
            yield tasks.Timing(
                program.task, _WAY, items * steps, program.seconds(items, steps, 1, 3)
            )


def _beside_the_benchmark(programs: Sequence[Program], device: gpu.Gpu) -> Iterator[tasks.Timing]:
    """The program runs as many items and steps, in the blocks that the benchmark found best."""
    built = checker.build_all([program.cell for program in programs], device.arch)
    with gpu.reserved(device, alone=True):
        for program, verdict in zip(programs, built, strict=True):
            timer, cell = _benchmark(verdict, device), program.cell
            ours, theirs = in_turns(program, timer.batch, timer.launch, device.arch)
            timed = {"instructions": counts.count(cell, device.arch)[0]["per_lane"]["total"]}
            exported = {"instructions": program.instructions()}
            yield tasks.Timing(
                program.task, "the benchmark", timer.operations, ours, True, cell, timed
            )
            yield tasks.Timing(program.task, _WAY, timer.operations, theirs, False, cell, exported)


def in_turns(program: Program, items: int, launch: Launch, target: str) -> list[list[float]]:
    """The rounds of the benchmark's kernel, and those of the program.

    Each turn is a process of its own, since a GPU in exclusive mode serves only one.
    """

    def of_benchmark() -> list[float]:
        with Worker(recipe_for(program.cell, target)) as worker:
            timer = Timer(worker, program.cell.problem, Metric.THROUGHPUT, items, launch)
            timer.run()  # warm up
            for number in range(1, _ROUNDS_A_TURN + 1):
                timer.take_sample(verified=number == _ROUNDS_A_TURN)
        return [sample.seconds for sample in timer.samples]

    def of_export() -> list[float]:
        return program.seconds(items, launch.chain, launch.block_threads, _ROUNDS_A_TURN)

    seconds: dict[Callable[[], list[float]], list[float]] = {of_benchmark: [], of_export: []}
    order = random.Random(0)
    for _ in range(_TURNS):
        for way in order.sample(list(seconds), len(seconds)):
            seconds[way] += way()
    return list(seconds.values())


def _benchmark(built: Verdict, device: gpu.Gpu) -> Timer:
    outcome = bench.Outcome(built, measures=Measures(figures=frozenset([Metric.THROUGHPUT])))
    bench.measure([outcome], device)
    if not outcome.ok:
        raise VariantError(outcome.verdict.status, f"{outcome.cell}: {outcome.verdict.detail}")
    return outcome.timers_of(Metric.THROUGHPUT)[0]
