"""Timing the application: blocks of signed transactions, from host memory to verdicts.

What is timed is examples/verify_blocks.c, linked with a cell's library as a user would link it.
"""

import itertools
import os
import random
import subprocess
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from limbench.harness.build import toolchain
from limbench.harness.build.libraries import build
from limbench.harness.build.recipes import Recipe, recipe_for
from limbench.harness.catalog.cells import Cell, Verdict
from limbench.harness.check import checker
from limbench.harness.measure.bench import Outcome, TimingOptions
from limbench.harness.operations.curves import ledgers
from limbench.harness.operations.curves.ledgers import Ledger
from limbench.harness.store import Record
from limbench.harness.support import paths, processes, statistics
from limbench.harness.support.errors import Status, VariantError
from limbench.harness.support.progress import bar, in_parallel
from limbench.harness.worker.process import DEFAULT_TIME_LIMIT, Worker

SOURCE = paths.PACKAGE / "examples" / "verify_blocks.c"

_GPU_TRANSACTIONS, _CPU_TRANSACTIONS = 5_000_000, 50_000
"""A block gets no more rounds than fit in so many, but at least one."""
_PASSES = 3
"""Cells take turns so many times. Each turn starts the program, so it holds several rounds."""
_FLAGS = ("-x", "c", "-std=c99", "-O2", "-pthread")


@dataclass(frozen=True)
class Division:
    """How the program shares out a block."""

    threads: int
    piece: int


_OVERLAPPED = Division(threads=4, piece=1 << 16)


@dataclass(frozen=True)
class Timed:
    """The rounds of one size of block. Every verdict in them was right."""

    cell: Cell
    division: Division
    block: int
    seconds: list[float]
    heat: int

    def as_row(self) -> Record:
        latency = statistics.median(self.seconds)
        interval = {"latency_low_s": latency.low, "latency_high_s": latency.high}
        variant = self.cell.configuration.variant
        return {
            **self.cell.key,
            "origin": "peer" if variant.peer_version else "own",
            "device": "gpu" if variant.on_gpu else "cpu",
            "block": self.block,
            **asdict(self.division),
            "rounds": len(self.seconds),
            "heat": self.heat,
            "ops_per_s": self.block / latency.value,
            "latency_s": latency.value,
            **(interval if len(self.seconds) > 1 else dict.fromkeys(interval)),
        }

    def sample_rows(self) -> Iterator[Record]:
        setting = {**self.cell.key, "figure": "block", "batch": self.block, **asdict(self.division)}
        for number, seconds in enumerate(self.seconds):
            yield {**setting, "round": number, "seconds": seconds}


class Node:
    """The program, linked with one library."""

    def __init__(self, recipe: Recipe, path: Path, time_limit: float = DEFAULT_TIME_LIMIT) -> None:
        self.path, self._time_limit = path, time_limit
        # The library's own dependencies may lie elsewhere than on the machine that built it.
        places = [*(str(each.parent) for each in recipe.preload), os.environ.get("LD_LIBRARY_PATH")]
        self._environment = {**os.environ, "LD_LIBRARY_PATH": os.pathsep.join(filter(None, places))}
        compiled = [*_FLAGS, f"-I{paths.INCLUDE}", str(SOURCE)]
        linked = ["-x", "none", str(build(recipe)), "-Wl,--allow-shlib-undefined"]
        toolchain.output_of([toolchain.host_compiler(), *compiled, *linked, "-o", path])

    def verify(self, ledger: Ledger, division: Division, sizes: Sequence[int]) -> list[float]:
        """The seconds of each block. Raises unless it rejects exactly the forgeries."""
        arguments = [ledger.op.name, ledger.path, division.threads, division.piece, *sizes]
        command = list(map(str, [self.path, *arguments]))
        limit = self._time_limit * len(sizes)
        try:
            done = processes.run(command, env=self._environment, timeout=limit)
        except subprocess.TimeoutExpired:
            raise VariantError(Status.TIMED_OUT, f"its blocks took over {limit:g} s") from None
        lines = done.stdout.splitlines()
        if done.returncode != 0 or len(lines) != len(sizes):
            cause = done.stderr.strip() or f"verify_blocks ended with status {done.returncode}"
            raise VariantError(Status.CRASHED, cause)
        return [_seconds_if_right(line, ledger.forged) for line in lines]


def _seconds_if_right(line: str, forged: list[int]) -> float:
    start, size, seconds, *rejected = line.split()
    first, end = (bisect_left(forged, at) for at in (int(start), int(start) + int(size)))
    if wrong := set(map(int, rejected)) ^ set(forged[first:end]):
        mistake = "accepted a forgery" if min(wrong) in forged else "rejected a valid signature"
        raise VariantError(
            Status.WRONG,
            f"{len(wrong)} verdicts are wrong in a block of {size}: "
            f"it {mistake} at transaction {min(wrong)}",
        )
    return float(seconds)


def measure(
    built: Sequence[Verdict],
    sizes: Mapping[Cell, Sequence[int]],
    target: str,
    method: TimingOptions,
) -> tuple[list[Outcome], list[Timed]]:
    """Checks the cells, and times their blocks. The caller has reserved the device."""
    outcomes = [Outcome(verdict, method) for verdict in built]

    def check_first(outcome: Outcome) -> None:
        recipe = recipe_for(outcome.cell, target)
        with outcome.at_stake(), Worker(recipe, method.time_limit) as worker:
            outcome.check(worker)

    def work_of(outcome: Outcome) -> tuple[str, str]:
        return outcome.cell.problem.op.name, outcome.cell.problem.params.name

    alone = checker.one_at_a_time(sizes, target)
    in_parallel(None, check_first, (o for o in outcomes if o.ok), 1 if alone else None)
    ready = sorted((outcome for outcome in outcomes if outcome.ok), key=work_of)
    timed: list[Timed] = []
    with (
        paths.scratch() as scratch,
        bar("Verifying blocks", len(ready)) as advance,
    ):
        for heat, (_, group) in enumerate(itertools.groupby(ready, work_of)):
            rivals = list(group)
            problem, count = rivals[0].cell.problem, max(max(sizes[o.cell]) for o in rivals)
            ledger = ledgers.write(scratch / "ledger", problem.op, problem.params, count)
            timed += _in_turns(rivals, sizes, ledger, target, heat)
            advance(len(rivals))
    return outcomes, timed


def _in_turns(
    rivals: list[Outcome],
    sizes: Mapping[Cell, Sequence[int]],
    ledger: Ledger,
    target: str,
    heat: int,
) -> list[Timed]:
    """Each block whole, and on a GPU also in overlapping pieces."""
    turns = [
        (outcome, division)
        for outcome in rivals
        for on_gpu in [outcome.cell.configuration.variant.on_gpu]
        for division in [Division(1, max(sizes[outcome.cell])), *[_OVERLAPPED] * on_gpu]
    ]
    timed = {
        (outcome.cell, division, size): Timed(outcome.cell, division, size, [], heat)
        for outcome, division in turns
        for size in sizes[outcome.cell]
    }
    nodes: dict[Cell, Node] = {}
    shuffler = random.Random(0)
    for number in range(_PASSES):
        for outcome, division in shuffler.sample(turns, len(turns)):
            cell, method = outcome.cell, outcome.method
            warm_up, *blocks = _blocks(cell, sizes[cell], range(number, method.rounds, _PASSES))
            if not (outcome.ok and blocks):
                continue
            again = [word for size in sizes[cell] for word in ("--blocks", str(size))]
            with outcome.at_stake(options=again):
                if cell not in nodes:
                    path = ledger.path.with_name(f"node-{len(nodes)}")
                    nodes[cell] = Node(recipe_for(cell, target), path, method.time_limit)
                _, *seconds = nodes[cell].verify(ledger, division, [warm_up, *blocks])
                for size, each in zip(blocks, seconds, strict=True):
                    timed[cell, division, size].seconds.append(each)
    right = {outcome.cell for outcome in rivals if outcome.ok}
    return [each for each in timed.values() if each.cell in right]


def _blocks(cell: Cell, sizes: Sequence[int], rounds: range) -> list[int]:
    """One to warm up, and then those of these rounds."""
    on_gpu = cell.configuration.variant.on_gpu
    most = _GPU_TRANSACTIONS if on_gpu else _CPU_TRANSACTIONS
    timed = [size for number in rounds for size in sizes if number < max(1, most // size)]
    return [max(sizes) if on_gpu else min(sizes), *timed]
