"""A number that needs curves: what it offers to run, and what it does with the results.

The scheduler calls a search's methods under its lock.
"""

from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from limbench.harness.tools.factor import indices
from limbench.harness.tools.factor.batch import Batch
from limbench.harness.tools.factor.costs import Costs
from limbench.harness.tools.factor.finds import Find
from limbench.harness.tools.factor.indices import Indices
from limbench.harness.tools.factor.plan import Bounds, Source
from limbench.harness.tools.factor.saved.checkpoints import Checkpoint
from limbench.harness.tools.factor.saved.journal import Journal
from limbench.harness.tools.factor.saved.residues import Residue
from limbench.harness.tools.factor.search.parts import Parts


@dataclass(frozen=True)
class Course:
    """The way that curves have still to go. Those with the same course can share a launch."""

    bounds: Bounds
    done: int = 1
    covered: int = 0


@dataclass(frozen=True)
class Offer:
    course: Course
    curves: int
    indivisible: bool = False
    ahead: bool = False
    """Whether it is wanted only if the curves under way find nothing."""


@dataclass(eq=False)
class Task:
    """One number's share of a launch."""

    search: "Search"
    source: Source
    course: Course
    indices: Indices
    modulus: int = 0
    """Known once it is taken."""
    batch: Batch | None = None
    """The curves that are still going, once they are set up."""
    residues: dict[int, Residue] = field(default_factory=dict)
    """By index, if the curves come from these."""
    checkpoint: Checkpoint | None = None
    fraction: float = 0
    """Of its work, that is done."""


@dataclass(frozen=True)
class Status:
    digits: int
    """The size of factor that is sought."""
    bounds: Bounds
    curves: int
    missed: float
    """The chance that a factor of that size would have been missed so far."""
    seconds_left: float
    goal: str


class Search(ABC):
    def __init__(self, parts: Parts, journal: Journal) -> None:
        self.n, self.parts, self.journal = parts.n, parts, journal
        self.most_curves: int | None = None
        """That it will run, if that is known."""
        self.tally: Counter[Bounds] = Counter()
        """The curves that are finished, in this job or an earlier one."""
        self.running: list[Task] = []
        self.waiting: list[Task] = []
        """What earlier jobs left on the way."""
        self.latest: tuple[Bounds, int, Costs] | None = None
        """The bounds, the room and the costs of its last launch."""

    @property
    @abstractmethod
    def modulus(self) -> int:
        """That of its next curves."""

    @property
    @abstractmethod
    def done(self) -> bool: ...

    @property
    def rank(self) -> int:
        """The lowest goes first."""
        return 0

    @abstractmethod
    def note(self, task: Task, finds: Sequence[Find]) -> list[tuple[int, Find]]:
        """Returns composite parts that are worth separating, each with a find that it divides."""

    @abstractmethod
    def announce(self, engine: str) -> None:
        """Says what it is about to do, on what."""

    @abstractmethod
    def status(self) -> Status | None: ...

    @abstractmethod
    def _new_offer(self, room: int, costs: Costs) -> Offer | None: ...

    @abstractmethod
    def _new_curves(self, count: int) -> tuple[Source, Indices]: ...

    def wants(self, task: Task) -> bool:
        return not self.done

    def offer(self, room: int, costs: Costs) -> Offer | None:
        """`room` is how many curves it can have in a launch that is no longer than one's."""
        if not self.waiting:
            return self._new_offer(room, costs)
        task = self.waiting[0]
        return Offer(task.course, len(task.indices), indivisible=task.batch is not None)

    def take(self, offer: Offer, count: int, room: int, costs: Costs) -> Task:
        if not self.waiting:
            source, new = self._new_curves(count)
            task = Task(self, source, offer.course, new)
        elif count < len((rest := self.waiting[0]).indices):
            first, rest.indices = rest.indices[:count], rest.indices[count:]
            residues = {index: rest.residues.pop(index) for index in first.tolist()}
            task = Task(self, rest.source, rest.course, first, residues=residues)
        else:
            task = self.waiting.pop(0)
        task.modulus = self.modulus
        self.running.append(task)
        self.latest = task.course.bounds, room, costs
        return task

    def keep(self, task: Task) -> None:
        """In its checkpoint."""
        assert task.batch is not None
        if task.checkpoint is None:
            b1 = task.course.bounds.b1
            task.checkpoint = self.journal.checkpoints.new(self.n, task.source, b1)
        self.journal.keep(task.checkpoint, task.batch)

    def release(self, task: Task, *, finished: bool) -> None:
        self.running.remove(task)
        if finished:
            bounds = task.course.bounds
            self.tally[bounds] += len(task.indices)
            if not self._residues_tell_all(task):
                self.journal.add_finished(self.n, task.source, indices.runs(task.indices), bounds)
        if task.checkpoint:
            self.journal.drop(task.checkpoint)

    def _residues_tell_all(self, task: Task) -> bool:
        return False

    def _tally_with(self, share: Callable[[Task], float]) -> dict[Bounds, float]:
        """With that share of each task that is under way."""
        tally: dict[Bounds, float] = defaultdict(float, self.tally)
        for task in self.running:
            tally[task.course.bounds] += share(task) * len(task.indices)
        return tally

    def _go_on_with(self, source: Source, bounds: Bounds, batch: Batch, kept: Checkpoint) -> None:
        course = Course(bounds, batch.done, batch.covered if batch.done == bounds.b1 else 0)
        self.waiting.append(Task(self, source, course, batch.indices, batch=batch, checkpoint=kept))

    def _go_on_from(
        self, source: Source, residues: dict[int, Residue], bounds_after: Callable[[int], Bounds]
    ) -> None:
        """`bounds_after` says how far a residue with a given B1 is to go."""
        at_b1: dict[int, dict[int, Residue]] = defaultdict(dict)
        for index, residue in residues.items():
            at_b1[residue.b1][index] = residue
        for b1, group in at_b1.items():
            course = Course(bounds_after(b1), b1)
            self.waiting.append(Task(self, source, course, np.array(list(group)), residues=group))

    def _drop_checkpoints(self) -> None:
        """No job runs curves on this number again."""
        tasks = (task.checkpoint for task in (*self.running, *self.waiting))
        for checkpoint in (*self.journal.checkpoints.of(self.n), *filter(None, tasks)):
            self.journal.drop(checkpoint)


def only(residues: dict[int, Residue], ranges: Sequence[range]) -> dict[int, Residue]:
    wanted = indices.among(list(residues), ranges)
    return {index: each for (index, each), w in zip(residues.items(), wanted, strict=True) if w}
