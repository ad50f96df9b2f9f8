"""Ours against the peers: who stands on each side of a headline, and where a peer is ahead."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from limbench.analysis.query.dataset import Dataset
from limbench.analysis.query.plan import Options
from limbench.analysis.query.selection import select, titled
from limbench.analysis.runs import ratios
from limbench.analysis.runs.ratios import Ratio, Refusal
from limbench.analysis.runs.stored import key_of, newest_among
from limbench.analysis.tables import units

FIGURES = ("ops_per_s", "latency_s", "end_to_end_ops_per_s", "ops_per_joule")
"""The columns in which a peer can be ahead."""


@dataclass(frozen=True)
class Contest:
    """Our row, and its comparison with the strongest peer if the problem has one."""

    ours: Any
    outcome: Ratio | Refusal | None = None

    @property
    def peer(self) -> Any:
        return self.outcome and self.outcome.second

    @property
    def sides(self) -> list[Any]:
        return [self.ours, self.peer] if self.outcome else [self.ours]


@dataclass(frozen=True)
class Defeat:
    """A figure in which a peer is ahead of our fastest kernel."""

    column: str
    outcome: Ratio | Refusal
    our_best: Any
    """Another kernel of ours in the same run, if one does better in that figure."""


def headlines(data: Dataset, options: Options) -> list[tuple[str, Contest]]:
    """With its title, each of `rows` that was measured.

    Ours is constant-time if any of ours is, unless the row says `timing: variable`.
    """
    found = []
    for title, wanted in titled(options, "timing"):
        ours = _own(data.standing(wanted))
        if not ("timing" in wanted and wanted["timing"].text(["variable"])):
            ours = _guarded(ours)
        if ours:
            found.append((title, _contest(data, ours, wanted)))
    return found


def contested(data: Dataset, options: Options) -> list[Contest]:
    """For each selected problem that has a peer."""
    problems: dict[tuple[str, ...], list[Any]] = {}
    for row in _own(data.standing(options)):
        problems.setdefault(_problem_of(row), []).append(row)
    found = (_contest(data, _guarded(ours), options) for ours in problems.values())
    return [each for each in found if each.outcome]


def defeats(data: Dataset, contest: Contest) -> Iterator[Defeat]:
    """Against every peer of the run, since the one with the least latency is seldom the fastest.

    A lead whose interval includes 1 is none. One that has no interval counts.
    """
    ours = contest.ours
    beside = [row for row in _same_problem(data, ours) if row["run"] == ours["run"]]
    peers = [contest.peer, *(row for row in beside if row["origin"] == "peer")]
    for column in FIGURES:
        winner = ratios.best([ours, *peers], column)
        if winner is ours or units.is_absent(ours[column]):
            continue
        outcome = ratios.between(data.run_of(ours), ours, winner, column)
        if isinstance(outcome, Refusal) or outcome.differs:
            other = ratios.best([ours, *_own(beside)], column)
            yield Defeat(column, outcome, None if key_of(other) == key_of(ours) else other)


def _contest(data: Dataset, ours: Sequence[Any], wanted: Options) -> Contest:
    """The peer is chosen first, so that a weaker one cannot stand in for one that we never met."""
    current = newest_among([row for row in ours if not row["stale"]] or ours)
    fastest = ratios.best(current)
    runs = {"run": wanted["run"]} if "run" in wanted else {}
    peers = [row for row in select(_same_problem(data, fastest), runs) if row["origin"] == "peer"]
    if not peers:
        return Contest(fastest)
    rival = ratios.best(newest_among(peers))
    alike = [row for row in ours if _problem_of(row) == _problem_of(fastest)]
    meetings = data.contests(alike, [row for row in peers if key_of(row) == key_of(rival)])
    outcome = ratios.strongest(meetings) or ratios.between(data.run_of(fastest), fastest, rival)
    return Contest(outcome.first, outcome)


def _problem_of(row: Any) -> tuple[str, ...]:
    return row["op"], row["params"], row["modulus"]


def _same_problem(data: Dataset, like: Any) -> list[Any]:
    return [row for row in data.history if _problem_of(row) == _problem_of(like)]


def _own(rows: Sequence[Any]) -> list[Any]:
    return [row for row in rows if (row["origin"], row["device"]) == ("own", "gpu")]


def _guarded(rows: list[Any]) -> list[Any]:
    return [row for row in rows if row["constant_time"]] or rows
