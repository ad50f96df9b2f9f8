"""`best`: the fastest verified configuration, from this device's tunings and stored runs."""

import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path

from limbench.harness import store
from limbench.harness.abi import Launch, words_for
from limbench.harness.build.recipes import HOST, recipe_for
from limbench.harness.catalog import lookup
from limbench.harness.catalog.cells import Cell, cell_of, expand
from limbench.harness.catalog.configurations import Selection
from limbench.harness.device import gpu
from limbench.harness.operations.named import resolve
from limbench.harness.operations.params import Params, width_named
from limbench.harness.operations.problems import Binding, Operation, Problem
from limbench.harness.staleness import recompile
from limbench.harness.staleness.judging import Judge, StoredCode
from limbench.harness.store import KEY, NO_GPU
from limbench.harness.store.hardware import DEFAULT_ARCH
from limbench.harness.support import paths
from limbench.harness.support.errors import Status, UsageError, one_of
from limbench.harness.support.progress import say

NAME = "best"
TUNINGS = "tunings"
"""Under the results. Tunings are stored as runs are, but one level down, out of the report."""


@dataclass(frozen=True)
class Measured:
    cell: Cell
    launch: Launch
    ops_per_s: float
    run: Path


@dataclass(frozen=True)
class _Row:
    cells: dict[str, str]
    code: StoredCode

    @property
    def words(self) -> int:
        return words_for(int(self.cells["bits"]))


def guards_timing(op: Operation) -> bool:
    """Whether the operation is constant-time by default: some variant's preferred setting is."""
    selections = (lookup.select(name) for name in lookup.directories())
    return any(
        each.configurations(op.name)[0].constant_time(op.name)
        for each in selections
        if op.name in each.variant.ops
    )


class Best:
    """It stands where a Selection would, and becomes one once the problem is known."""

    def __init__(self, results: Path, device: str, *, variable_time: bool = False) -> None:
        """`device` is a GPU's full name, or NO_GPU."""
        self.results, self.device, self.variable_time = results, device, variable_time
        self._told: set[str] = set()
        self._guards_timing = cache(guards_timing)

    def ranking(
        self, op: Operation, params: Params, bindings: Sequence[Binding]
    ) -> Iterator[Measured]:
        """What is current, whatever its timing: the fastest on this problem first.

        Then come other moduli of its width, each apart, where their library is this one's too.
        """
        params = op.family.params_for(params)
        preferred = "each" if bindings[0] is Binding.ITEM else "shared"

        def order(row: _Row) -> tuple[object, ...]:
            # A modulus that was stored by its value may have gained a name since.
            theirs, rate = resolve(row.cells["params"]), float(row.cells["ops_per_s"])
            unlike = theirs.name != params.name, theirs.suffix != params.suffix
            return row.cells["modulus"] != preferred, *unlike, theirs.name, -rate

        rows = (row for row in self._rows(op) if row.words == words_for(params.bits))
        for row in sorted(rows, key=order):
            theirs = cell_of(row.cells)
            if theirs is None or theirs.problem.binding not in bindings:
                continue
            cell = Cell(theirs.configuration, Problem(op, params, theirs.problem.binding))
            if cell.refusal() or _key(cell.key) in self._failing:
                continue
            if self._is_current(cell, row):
                shape = (int(row.cells[name] or 0) for name in ("block_threads", "blocks_per_sm"))
                yield Measured(
                    cell, Launch(1, *shape), float(row.cells["ops_per_s"]), row.code.run.directory
                )

    def find(self, op: Operation, params: Params, bindings: Sequence[Binding]) -> Measured | None:
        return next((x for x in self.ranking(op, params, bindings) if self._admits(x.cell)), None)

    def require(self, op: Operation, params: Params, bindings: Sequence[Binding]) -> Measured:
        """It says what it chose, once."""
        if reason := op.family.refusal(Problem(op, params, bindings[0])):
            raise UsageError(reason)
        if (found := self.find(op, params, bindings)) is None:
            raise self.nothing(op, params, bindings)
        label, binding = found.cell.configuration.label, found.cell.problem.binding
        if (line := f"{NAME} is {label} ({binding}), by {found.run}.") not in self._told:
            self._told.add(line)
            say(line)
        return found

    def target(self, backend: str | None) -> str:
        """What its choices are built for. Only a GPU's choices are for a GPU."""
        if backend == "host" or self.device == NO_GPU:
            return HOST
        found = gpu.require("Use --backend host.") if backend == "cuda" else gpu.find()
        return found.arch if found else HOST

    def widths(self, op: Operation) -> list[int]:
        """The words at which it has a configuration that takes a modulus for each item."""
        measured = {resolve(row.cells["params"]) for row in self._rows(op)}
        return sorted({each.words for each in measured if self.find(op, each, [Binding.ITEM])})

    def nothing(self, op: Operation, params: Params, bindings: Sequence[Binding]) -> UsageError:
        """Why there is none, and what to run."""
        name, on_cpu = _name_in_a_command(op, params), self.device == NO_GPU
        where = "this machine, which has no GPU" if on_cpu else self.device
        text = f"{NAME}: no current, verified measurement of {op.name} on {name} is from {where}."
        if only_variable := any(self.ranking(op, params, bindings)):
            text = (
                f"{NAME}: all that is measured of {op.name} on {name} is variable-time, "
                f"which {NAME}:timing=variable admits."
            )
        elif any(row.cells["params"] == name for row in self._rows(op)):
            text += " What is stored is stale, or in another binding."
        lines = [text]
        if not (on_cpu and only_variable):  # to tune gmp again would find the same
            command = ["limbench", "tune", *["gmp"] * on_cpu, "--op", op.name, "--params", name]
            command += ["--binding", bindings[0]] * (op.bindings[0] not in bindings)
            command += ["--results", str(self.results)] * (self.results != paths.RESULTS)
            lines.append(f"Run: {shlex.join(command)}")
            if on_cpu and not self.variable_time and self._guards_timing(op):
                lines.append(
                    f"Its winner may be variable-time, and then is {NAME}:timing=variable."
                )
        if on_cpu:
            others = {gpu.slug(run.manifest["gpu"]) for run in _runs(self.results)} - {NO_GPU}
            lines += [f"Or take that GPU's choice: {NAME}:gpu={each}" for each in sorted(others)]
        return UsageError("\n".join(lines))

    def _is_current(self, cell: Cell, row: _Row) -> bool:
        """Whether the cell's library holds the machine code that the row measured."""
        theirs = self._judge.recipe(row.code)
        if theirs is None or recipe_for(cell, theirs.target) != theirs:
            return False
        recompile.settle_codes([row.code], self._judge)
        return self._judge.proof(row.code, row.cells) is not None

    @cached_property
    def _judge(self) -> Judge:
        return Judge()

    def _admits(self, cell: Cell) -> bool:
        op = cell.problem.op
        steady = cell.configuration.constant_time(op.name)
        return self.variable_time or steady or not self._guards_timing(op)

    def _rows(self, op: Operation) -> Iterator[_Row]:
        return (row for row in self._standing if row.cells["op"] == op.name)

    @cached_property
    def _own_runs(self) -> list[tuple[store.Run, dict[tuple[str, ...], bool]]]:
        """Each with its cells, and whether they failed."""
        return [
            (run, {_key(row): Status(row["status"]).failed for row in run.rows("cells.csv")})
            for run in _runs(self.results)
            if run.manifest["gpu"] == self.device
        ]

    @cached_property
    def _failing(self) -> set[tuple[str, ...]]:
        """The cells whose last verdict is a failure. They may not borrow another's measurement."""
        last = {key: failed for _, cells in self._own_runs for key, failed in cells.items()}
        return {key for key, failed in last.items() if failed}

    @cached_property
    def _standing(self) -> list[_Row]:
        """Each cell's newest verified measurements, unless it has failed since."""
        kept: dict[tuple[str, ...], dict[str, _Row]] = {}
        kind = "cpu" if self.device == NO_GPU else "gpu"
        for run, cells in self._own_runs:
            codes = {_key(each): StoredCode(run, each) for each in run.manifest["configurations"]}
            kept = {key: batches for key, batches in kept.items() if not cells.get(key)}
            for row in run.rows("measurements.csv"):
                if (row["origin"], row["verified"], row["device"]) == ("own", "true", kind):
                    kept.setdefault(_key(row), {})[row["batch"]] = _Row(row, codes[_key(row)])
        return [row for batches in kept.values() for row in batches.values()]


def _name_in_a_command(op: Operation, params: Params) -> str:
    """A bare width has none, so a seeded modulus of that width stands for it."""
    if not width_named(params.modulus.name):
        return params.name
    return op.family.name_for_width(params.words) + params.suffix


def _key(row: store.Record) -> tuple[str, ...]:
    return tuple(row[column] for column in KEY)


def _runs(results: Path) -> list[store.Run]:
    """With the tunings, the oldest first."""
    places = [*store.directories(results), *store.directories(results / TUNINGS)]
    return sorted(map(store.Run, places), key=lambda run: run.manifest["created"])


def is_meant(text: str) -> bool:
    """A variant that is really called so keeps its name."""
    return text.partition(":")[0] == NAME and NAME not in lookup.directories()


def select(text: str, results: Path = paths.RESULTS, arch: str = DEFAULT_ARCH) -> Selection | Best:
    """As lookup.select, but it also reads best, best:timing=variable and best:gpu=NAME."""
    if not is_meant(text):
        return lookup.select(text, arch)
    given = lookup.settings_in(text, text.partition(":")[2])
    for key in given:
        one_of(f"setting of {NAME}", key, ["timing", "gpu"])
    timing = one_of(f"{NAME}:timing", given.get("timing", "default"), ["default", "variable"])
    device = found.name if (found := gpu.find()) else NO_GPU
    if "gpu" in given:
        known = {run.directory.parent.name: run.manifest["gpu"] for run in _runs(results)}
        device = known[one_of("GPU", given["gpu"], known)]
    return Best(results, device, variable_time=timing == "variable")


def for_this_machine(named: Selection | Best, backend: str | None) -> Selection | Best:
    """With the defaults of the GPU that will compute, or else with the host's light ones."""
    if isinstance(named, Best):
        return named
    found = None if backend == "host" else gpu.find()
    return replace(named, arch=found.arch) if found else named.without_gpu()


def choose(
    named: Selection | Best, op: Operation, params: Params, bindings: Sequence[Binding]
) -> tuple[Cell, Launch]:
    """The one cell that a name means on this problem, and the shape to launch it in."""
    if isinstance(named, Selection):
        return expand(named, op, params, bindings)[0], Launch()
    found = named.require(op, params, bindings)
    return found.cell, found.launch
