"""The matrix: each configuration on each problem."""

import shlex
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from limbench.harness.catalog import lookup
from limbench.harness.catalog.configurations import Configuration, Selection
from limbench.harness.catalog.manifest import Variant
from limbench.harness.operations.named import resolve
from limbench.harness.operations.params import Params, width_named
from limbench.harness.operations.problems import Binding, Operation, Problem
from limbench.harness.operations.registry import operation
from limbench.harness.support.errors import Status, UsageError


@dataclass(frozen=True)
class Cell:
    configuration: Configuration
    problem: Problem

    def refusal(self, backend: str | None = None) -> str | None:
        return self.configuration.refusal(self.problem, backend)

    @property
    def key(self) -> dict[str, str]:
        return key_of(self.configuration.label, self.problem)

    def __str__(self) -> str:
        problem = self.problem
        return (
            f"{self.configuration.label} {problem.op.name} on {problem.params.name}"
            f" ({problem.binding})"
        )

    def arguments(self) -> str:
        """What selects this cell again on a command line."""
        variant, problem = self.configuration.variant, self.problem
        listed = lookup.directories().get(variant.name, Path()).resolve() == variant.directory
        knobs = self.configuration.label.removeprefix(variant.name)
        name = f"{variant.name if listed else variant.directory}{knobs}"
        options = ["--op", problem.op.name, "--params", problem.params.name]
        return shlex.join([name, *options, "--binding", problem.binding])


@dataclass(frozen=True)
class Verdict:
    cell: Cell
    status: Status
    detail: str = ""
    items: int = 0
    """How many results were compared with GMP's."""
    command: str = "check"
    options: tuple[str, ...] = ()
    """With the command, what shows a failure again."""

    def to_repeat(self, backend: str) -> str:
        where = ["--backend", backend] if self.command == "check" else []
        options = map(shlex.quote, [*where, *self.options])
        return " ".join(["limbench", self.command, self.cell.arguments(), *options])

    def as_row(self, backend: str) -> dict[str, object]:
        found = {"status": self.status, "items": self.items, "detail": self.detail}
        return {**self.cell.key, "backend": backend, **found}


def key_of(label: str, problem: Problem) -> dict[str, str]:
    """The columns that name a cell in a table or a stored run."""
    each = problem.binding is Binding.ITEM
    return {
        "variant": label,
        "op": problem.op.name,
        "params": problem.params.name,
        "binding": Binding.RUN if each else problem.binding,
        "modulus": "each" if each else "shared",
    }


def cell_of(row: Any) -> Cell | None:
    """Today's cell of a stored row's name, if there is one."""
    binding = Binding.ITEM if row["modulus"] == "each" else Binding(row["binding"])
    try:
        params = width_named(row["params"]) or resolve(row["params"])
        problem = Problem(operation(row["op"]), params, binding)
        cell = Cell(lookup.select(row["variant"]).configurations(row["op"])[0], problem)
    except UsageError:
        return None
    return None if cell.refusal() else cell


def expand(
    selection: Selection,
    op: Operation,
    params: Params,
    bindings: Sequence[Binding] = (),
    *,
    every: bool = False,
) -> list[Cell]:
    """The supported cells, or only the preferred one. If there is none, one that says why."""
    candidates = [
        Cell(configuration, Problem(op, params, binding))
        for configuration in selection.configurations(op.name)
        for binding in bindings or op.bindings
    ]
    supported = [cell for cell in candidates if cell.refusal() is None]
    if not supported:
        # The last values of a knob are its most general, so their refusal says the most.
        last, taken = candidates[-len(bindings or op.bindings) :], selection.variant.limits.bindings
        return [next((cell for cell in last if cell.problem.binding in taken), last[0])]
    # A faster setting is no reason to do other work, as with one modulus in place of many.
    asked = candidates[0].problem.rival_bindings
    supported.sort(
        key=lambda cell: (
            cell.problem.binding not in asked,
            cell.configuration.misfits(cell.problem, selection.arch),
        )
    )
    return supported if every else supported[:1]


def covering_set(cells: Iterable[Cell]) -> list[Cell]:
    """A variant over a field has too many settings to sweep them all.

    So for each operation it keeps a few, among which every value of every knob occurs, and every
    binding. The field's own knobs are swept where the field itself is.
    """
    kept: list[Cell] = []
    over_a_field: dict[tuple[Variant, Operation], dict[Cell, set[tuple[str, str]]]] = {}
    for cell in cells:
        configuration, problem = cell.configuration, cell.problem
        if not configuration.fields or cell.refusal():
            kept.append(cell)
            continue
        values = {
            (k, v if isinstance(v, str) else v.variant.name) for k, v in configuration.settings
        }
        group = over_a_field.setdefault((configuration.variant, problem.op), {})
        group[cell] = {*values, ("", problem.binding)}
    for group in over_a_field.values():
        while any(group.values()):
            # The first of the best, so that the preferred setting always stays.
            kept.append(best := max(group, key=lambda cell: len(group[cell])))
            group.update({cell: values - group[best] for cell, values in group.items()})
    return kept


def require_supported(cells: Iterable[Cell], backend: str | None = None) -> None:
    """A request of which nothing can run is a mistake, not an empty success."""
    reasons = [cell.refusal(backend) for cell in cells]
    if all(reasons):
        raise UsageError(str(reasons[0]) if reasons else "nothing is selected")
