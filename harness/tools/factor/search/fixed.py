"""A search at bounds that the user has set: given curves, until one of them finds a factor."""

from collections.abc import Sequence
from math import exp

from limbench.harness.support.progress import say
from limbench.harness.tools.factor import indices
from limbench.harness.tools.factor.costs import Costs
from limbench.harness.tools.factor.finds import Find
from limbench.harness.tools.factor.indices import Indices
from limbench.harness.tools.factor.plan import Bounds, Plan, Source, curves_text
from limbench.harness.tools.factor.saved.history import Finished
from limbench.harness.tools.factor.saved.journal import Journal
from limbench.harness.tools.factor.saved.residues import Residue
from limbench.harness.tools.factor.search import ladder
from limbench.harness.tools.factor.search.base import Course, Offer, Search, Status, Task, only
from limbench.harness.tools.factor.search.parts import Parts


class FixedSearch(Search):
    def __init__(
        self, parts: Parts, journal: Journal, plan: Plan, resumed: dict[int, Residue] | None = None
    ) -> None:
        """The curves are the plan's, or else those that are `resumed` from a file."""
        super().__init__(parts, journal)
        self.plan = plan
        self.finds = list(journal.history.finds[self.n])
        self.failures = 0
        """The curves that met every factor at once."""
        self._pending = indices.runs(list(resumed)) if resumed else [plan.curves]
        self._total, self._issued = indices.count(self._pending), 0
        self.most_curves = self._total
        self._lately: Finished = []
        self._take_stock(resumed or {})
        for find in self.finds:
            parts.split(find)

    def __str__(self) -> str:
        return f"{curves_text(self._total)} of {self.plan.source} at {self.plan.bounds}"

    @property
    def modulus(self) -> int:
        return self.n

    @property
    def done(self) -> bool:
        return self._has_stopped or not (self._pending or self.waiting or self.running)

    @property
    def _has_stopped(self) -> bool:
        return self.plan.stops_at_a_factor and bool(self.finds)

    def announce(self, engine: str) -> None:
        say(f"{self.n}: up to {self}, by {engine}.")
        if saved := self.tally.total():
            say(f"Going on: {saved} of them are saved already.")
        for task in self.waiting:
            reached = Bounds(task.course.done, task.course.covered)
            say(f"Going on: {len(task.indices)} curves have reached {reached}.")

    def note(self, task: Task, finds: Sequence[Find]) -> list[tuple[int, Find]]:
        """They are saved at once. If it stops, each factor has only its first curve."""
        if self._has_stopped:
            return []
        self.failures += sum(each.factor == self.n for each in finds)
        new = [each for each in finds if each.factor != self.n]
        if self.plan.stops_at_a_factor:
            new = list({each.factor: each for each in reversed(new)}.values())
        elif known := {(each.source, each.curve) for each in self.journal.history.finds[self.n]}:
            new = [each for each in new if (each.source, each.curve) not in known]
        if new := sorted(new, key=lambda each: each.curve):
            self.finds += new
            self.journal.add_finds(self.n, new)
            for find in {each.factor: each for each in new}.values():
                self.parts.split(find)
        if self._has_stopped:
            self._drop_checkpoints()
        return []

    def release(self, task: Task, *, finished: bool) -> None:
        super().release(task, finished=finished)
        if finished:
            self._lately += [(run, task.course.bounds) for run in indices.runs(task.indices)]
        if self.done and not self._has_stopped:
            self.journal.drop_overtaken(self.n, self.plan.source, self._lately)

    def status(self) -> Status | None:
        if self.latest is None:
            return None
        bounds, _, costs = self.latest
        digits, tally = ladder.size_for(bounds.b1), self._tally_with(lambda task: task.fraction)
        curves, missed = int(sum(tally.values())), exp(-ladder.effort(digits, tally))
        seconds = (self._total - curves) * costs.seconds(bounds) / costs.units
        return Status(digits, bounds, curves, missed, seconds, curves_text(self._total))

    def _new_offer(self, room: int, costs: Costs) -> Offer | None:
        """Where the first factor ends it, it offers no more than it has run, as most are easy."""
        most = max(1, self._issued // room) * room if self.plan.stops_at_a_factor else self._total
        curves = min(most, indices.count(self._pending))
        return Offer(Course(self.plan.bounds), curves) if curves else None

    def _new_curves(self, count: int) -> tuple[Source, Indices]:
        self._issued += count
        return self.plan.source, indices.taken(self._pending, count)

    def _residues_tell_all(self, task: Task) -> bool:
        named = task.source.kind != "file"
        return named and self.journal.keeps_residues and not task.course.bounds.b2

    def _take_stock(self, resumed: dict[int, Residue]) -> None:
        """Sorts the curves into those that are finished, on their way, and still to start."""
        source, bounds, history = self.plan.source, self.plan.bounds, self.journal.history
        if self._has_stopped:
            return
        reached = history.reached(self.n, source)
        self._strike([run for run, theirs in reached if theirs.covers(bounds)])
        self.tally[bounds] = self._total - indices.count(self._pending)
        for batch, kept in self.journal.take_up(self.n, source, bounds.b1, self._pending):
            self._go_on_with(source, bounds, batch, kept)
            self._strike(indices.runs(batch.indices))
        # A residue has lost its x, without which stage 1 is slower, so it serves for stage 2 only.
        saved = {i: r for i, r in history.residues[self.n][source].items() if r.b1 >= bounds.b1}
        residues = only(resumed or saved, self._pending)
        self._go_on_from(source, residues, lambda b1: Bounds(max(b1, bounds.b1), bounds.b2))
        self._strike(indices.runs(list(residues)))

    def _strike(self, curves: list[range]) -> None:
        self._pending = indices.without(self._pending, curves)
