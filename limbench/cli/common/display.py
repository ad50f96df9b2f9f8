"""Tables and verdicts, for a terminal."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from limbench.analysis.tables.text import Table
from limbench.analysis.tables.units import short
from limbench.harness.support.errors import Status
from limbench.harness.support.progress import say, say_command

if TYPE_CHECKING:
    from limbench.harness.catalog.cells import Verdict


def print_verdicts(verdicts: Sequence["Verdict"], where: str) -> None:
    """Operations with the same verdict share a line."""
    groups: dict[tuple[str, ...], list[str]] = {}
    for verdict in verdicts:
        label, problem = verdict.cell.configuration.label, verdict.cell.problem
        reason = verdict.detail if verdict.status is Status.UNSUPPORTED else ""
        key = (label, short(problem.params.name), problem.binding, verdict.status, reason)
        groups.setdefault(key, []).append(problem.op.name)
    rows = [[*key[:4], " ".join(ops) + (key[4] and f" ({key[4]})")] for key, ops in groups.items()]
    print(Table(["variant", "params", "binding", where, "ops"], rows).plain(), end="")


def none_ran(verdicts: Sequence["Verdict"]) -> bool:
    """A library may find only when it is loaded that it cannot serve a cell."""
    return all(verdict.status is Status.UNSUPPORTED for verdict in verdicts)


def explain_failures(verdicts: Sequence["Verdict"], backend: str) -> bool:
    """Says what went wrong, each thing once. Returns whether anything did."""
    seen = set()
    for verdict in verdicts:
        cell, failure = verdict.cell, (verdict.cell.configuration.label, verdict.detail)
        if verdict.status.failed and failure not in seen:
            seen.add(failure)
            say(f"\n{cell}: {verdict.status}\n{verdict.detail}")
            say_command("To repeat:", verdict.to_repeat(backend))
    counts = Counter(verdict.status for verdict in verdicts)
    say(("\n" if seen else "") + ", ".join(f"{counts[s]} {s}" for s in Status if counts[s]))
    return bool(seen)
