"""Plain tables and verdicts on standard output."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from limbench.harness.errors import Status
from limbench.harness.progress import say

if TYPE_CHECKING:
    from limbench.harness.cells import Verdict


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]], right: int = 0) -> None:
    """One line a row, whatever the terminal's width. The last `right` columns align right."""
    lines = [list(header), *([str(cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        cells = [
            cell.rjust(width) if i >= len(header) - right else cell.ljust(width)
            for i, (cell, width) in enumerate(zip(line, widths, strict=True))
        ]
        print("  ".join(cells).rstrip())


def short(params: str) -> str:
    return params if len(params) <= 24 else f"{params[:12]}...{params[-8:]}"


def print_verdicts(verdicts: Sequence["Verdict"], where: str) -> None:
    """Operations with the same verdict share a line."""
    groups: dict[tuple[str, ...], list[str]] = {}
    for verdict in verdicts:
        label, problem = verdict.cell.configuration.label, verdict.cell.problem
        reason = verdict.detail if verdict.status is Status.UNSUPPORTED else ""
        key = (label, short(problem.params.name), problem.binding, verdict.status, reason)
        groups.setdefault(key, []).append(problem.op.name)
    print_table(
        ["variant", "params", "binding", where, "ops"],
        ([*key[:4], " ".join(ops) + (key[4] and f" ({key[4]})")] for key, ops in groups.items()),
    )


def explain_failures(verdicts: Sequence["Verdict"], backend: str) -> bool:
    """Says what went wrong, each thing once. Returns whether anything did."""
    seen = set()
    for verdict in verdicts:
        cell, failure = verdict.cell, (verdict.cell.configuration.label, verdict.detail)
        if verdict.status.failed and failure not in seen:
            seen.add(failure)
            say(f"\n{cell}: {verdict.status}\n{verdict.detail}")
            say(f"To repeat: limbench check {cell.arguments()} --backend {backend}")
    counts = Counter(verdict.status for verdict in verdicts)
    say(("\n" if seen else "") + ", ".join(f"{counts[s]} {s}" for s in Status if counts[s]))
    return bool(seen)
