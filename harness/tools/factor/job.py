"""`factor`: from the numbers that a user gives to what was found of each."""

import secrets
from collections import deque
from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from limbench.harness.abi import words_for
from limbench.harness.operations.ecm.params import DEFAULT_B1
from limbench.harness.support import paths
from limbench.harness.support.errors import UsageError
from limbench.harness.support.progress import say
from limbench.harness.tools.factor import answers, numbers, progress
from limbench.harness.tools.factor.answers import Answer
from limbench.harness.tools.factor.engine.devices import GPU_WORDS, ON_CPU
from limbench.harness.tools.factor.engine.scheduler import Scheduler
from limbench.harness.tools.factor.plan import Bounds, Plan, Source
from limbench.harness.tools.factor.saved import residues
from limbench.harness.tools.factor.saved.journal import Journal
from limbench.harness.tools.factor.saved.residues import Residue
from limbench.harness.tools.factor.search import ladder
from limbench.harness.tools.factor.search.fixed import FixedSearch
from limbench.harness.tools.factor.search.parts import Parts
from limbench.harness.tools.factor.search.whole import WholeSearch

_DEFAULT_CURVES = 1 << 16
_DEGENERATE_SIGMAS = (0, 1, 3, 5)
_MOST_OPEN = 1 << 12


@dataclass(frozen=True)
class Options:
    """The command's options that decide which curves run. None is one that was not given."""

    b1: int | None = None
    b2: int | None = None
    curves: int | None = None
    first: int | None = None
    seed: int | None = None
    sigma: int | None = None
    digits: int | None = None
    all_curves: bool = False
    resume: Path | None = None

    @property
    def fixed_by(self) -> str | None:
        """An option that asks for given curves at fixed bounds, and no whole factorisation."""
        return self._given("b1", "curves", "first", "sigma", "all_curves", "resume")

    def validate(self) -> None:
        if self.sigma in _DEGENERATE_SIGMAS:
            raise UsageError(f"sigma = {self.sigma} gives no curve, for any number; take 6 or more")
        if self.digits and self.fixed_by:
            raise UsageError(f"--digits chooses the curves itself, so it takes no {self.fixed_by}")
        if self.resume and (other := self._given("curves", "first", "seed", "sigma")):
            raise UsageError(f"--resume runs the file's own curves, so it takes no {other}")
        if self.b2 and self.b1 and self.b2 < self.b1:
            raise UsageError(f"B2 = {self.b2} is below B1 = {self.b1}; --b2 0 means no stage 2")

    def _given(self, *names: str) -> str | None:
        given = flags({name: getattr(self, name) for name in names})
        return given[0].partition("=")[0] if given else None


def flags(values: Mapping[str, object]) -> list[str]:
    """The options that have these values, as on a command line."""
    return [
        f"--{name.replace('_', '-')}" + f"={value}" * (value is not True)
        for name, value in values.items()
        if value is not None and value is not False
    ]


@dataclass(frozen=True)
class Refusal:
    place: str
    reason: str


_Outcome = Answer | Refusal | FixedSearch | WholeSearch


def factor_each(
    arguments: Sequence[str],
    files: Sequence[Path] = (),
    options: Options = Options(),
    *,
    save: Path | None = None,
    variant: str | None = None,
    backend: str | None = None,
    results: Path = paths.RESULTS,
) -> Generator[Answer | Refusal]:
    """In their order, each as soon as it is known. A refusal does not stop the others.

    If it is interrupted, it first gives what it knows of the numbers that it has begun.
    """
    entries = _entries(arguments, files, options)
    with ExitStack() as saving, ExitStack() as running:
        scheduler = Scheduler(variant, backend, results, running)
        job = _Job(options, scheduler, saving, on_cpu=variant == ON_CPU or backend == "host")
        if save:
            job.journal = Journal(save, saving)
        yield from job.run(job.resumed(options.resume) if options.resume else job.given(entries))


def read_each(
    arguments: Sequence[str], files: Sequence[Path], options: Options
) -> Iterator[int | Refusal]:
    """The numbers alone, for a job that is to run elsewhere."""
    for entry in _entries(arguments, files, options):
        try:
            yield entry.number()
        except UsageError as error:
            yield Refusal(entry.place, str(error))


def _entries(
    arguments: Sequence[str], files: Sequence[Path], options: Options
) -> list[numbers.Entry]:
    options.validate()
    entries = list(numbers.entries(arguments, files))
    if options.resume and entries:
        raise UsageError("--resume takes the numbers from its file, so give no others")
    if not (options.resume or entries):
        raise UsageError("there is no number to factor")
    return entries


class _Job:
    def __init__(
        self, options: Options, scheduler: Scheduler, saving: ExitStack, *, on_cpu: bool
    ) -> None:
        self._options, self._scheduler, self._saving = options, scheduler, saving
        self._on_cpu = on_cpu
        self._random_seed = secrets.randbits(32)
        self._input: object = None
        self._searches: dict[tuple[int, int | None], FixedSearch | WholeSearch] = {}

    @cached_property
    def journal(self) -> Journal:
        """Without --save it is made for the first number that needs a curve."""
        return Journal.of_job(
            repr((self._input, replace(self._options, resume=None))), self._saving
        )

    def given(self, entries: list[numbers.Entry]) -> Iterator[_Outcome]:
        self._input = [entry.text for entry in entries]
        for entry in entries:
            try:
                yield self._admit(entry.number())
            except UsageError as error:
                yield Refusal(entry.place, str(error))

    def resumed(self, path: Path) -> Iterator[_Outcome]:
        """A search for each number and B1 that the file has."""
        self._input, lines, faults = residues.read(path)
        yield from (Refusal(*fault) for fault in faults)
        groups: dict[tuple[int, int], dict[int, Residue]] = {}
        for index, each in lines.items():
            b1 = max(each.b1, self._options.b1 or 2)
            groups.setdefault((each.n, b1), {})[index] = each
        for (n, b1), group in groups.items():
            try:
                yield self._admit(n, (self._input, b1, group))
            except UsageError as error:
                yield Refusal(f"{path}, line {min(group)}", str(error))

    def run(self, arriving: Iterator[_Outcome]) -> Iterator[Answer | Refusal]:
        scheduler, queue = self._scheduler, deque[_Outcome]()

        def status() -> str | None:
            with scheduler.lock:
                return progress.line(scheduler.open())

        def has_answer() -> bool:
            return bool(queue) and (isinstance(queue[0], Answer | Refusal) or queue[0].done)

        try:
            with progress.display(status) as refresh:
                for outcome in arriving:
                    queue.append(outcome)
                    while (ready := scheduler.wait(has_answer, 0)) or scheduler.has(_MOST_OPEN):
                        if ready or scheduler.wait(has_answer):
                            yield self._known(queue.popleft())
                        refresh()
                    refresh()
                while queue:
                    if scheduler.wait(has_answer):
                        yield self._known(queue.popleft())
                    refresh()
        except KeyboardInterrupt:
            scheduler.stop()
            yield from (self._known(e) for e in queue if not isinstance(e, FixedSearch) or e.done)
            if self._searches:
                self.journal.catch_up(wholly=True)
                say("To go on, run the same command again.")
            raise
        scheduler.stop()
        if "journal" in vars(self):
            self.journal.end()

    def _known(self, outcome: _Outcome) -> Answer | Refusal:
        with self._scheduler.lock:
            if isinstance(outcome, FixedSearch):
                return answers.of_fixed(outcome)
            if isinstance(outcome, WholeSearch):
                return answers.of_whole(outcome.parts, outcome)
            return outcome

    def _admit(
        self, n: int, resumed: tuple[Source, int, dict[int, Residue]] | None = None
    ) -> _Outcome:
        options, key = self._options, (n, resumed[1] if resumed else None)
        if key in self._searches:
            return self._searches[key]
        parts = Parts(n, by_rho=not options.fixed_by)
        search: FixedSearch | WholeSearch
        if options.fixed_by:
            if parts.finds or not parts.composites:
                return answers.at_a_glance(parts)
            search = self._fixed(parts, resumed)
        else:
            if not parts.composites:
                return answers.of_whole(parts)
            search = WholeSearch(
                parts, self.journal, self._seed(n, None), options.digits, options.b2
            )
        if not search.done:
            self._start(search)
        self._searches[key] = search
        return search

    def _start(self, search: FixedSearch | WholeSearch) -> None:
        bits, devices = search.modulus.bit_length(), self._scheduler.devices
        with self._scheduler.lock:
            if isinstance(search, FixedSearch) or devices.interpreter is None:
                title = devices.ranked(words_for(bits), search.most_curves)[0].title(
                    words_for(bits)
                )
                search.announce(title)
        if words_for(bits) > GPU_WORDS and not self._on_cpu:
            say(f"A GPU takes up to {32 * GPU_WORDS} bits, so {bits} are handed to {ON_CPU}.")
        self._scheduler.add(search)

    def _fixed(
        self, parts: Parts, resumed: tuple[Source, int, dict[int, Residue]] | None
    ) -> FixedSearch:
        options, n, first = self._options, parts.n, self._options.first or 0
        b1, curves = (
            options.b1 or DEFAULT_B1,
            range(first, first + (options.curves or _DEFAULT_CURVES)),
        )
        group = None
        if resumed:
            source, b1, group = resumed
        elif options.sigma is not None:
            source, curves = Source("sigma", options.sigma % n), range(1)
        else:
            source = Source("seed", self._seed(n, b1))
        bounds = self._bounds(n, b1, len(group or curves))
        return FixedSearch(
            parts, self.journal, Plan(source, curves, bounds, not options.all_curves), group
        )

    def _bounds(self, n: int, b1: int, curves: int) -> Bounds:
        """A saved job keeps its B2, though the costs that are measured may have changed."""
        b2 = self.journal.history.b2(n, b1) if self._options.b2 is None else self._options.b2
        if b2 is not None or (self.journal.history.finds[n] and not self._options.all_curves):
            return Bounds(b1, b2 or 0)
        words = words_for(n.bit_length())
        with self._scheduler.lock:
            costs = self._scheduler.devices.ranked(words, curves)[0].require(words).costs
            return ladder.with_best_b2(b1, costs.ratio)

    def _seed(self, n: int, b1: int | None) -> int:
        seeds = (self._options.seed, self.journal.seed(n, b1), self._random_seed)
        return next(each for each in seeds if each is not None)
