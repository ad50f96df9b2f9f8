"""`factor`: from the numbers that a user gives to what was found of each."""

from collections import deque
from collections.abc import Generator, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from limbench.harness.abi import words_for
from limbench.harness.support import paths
from limbench.harness.support.errors import UsageError
from limbench.harness.support.progress import say
from limbench.harness.tools.factor import answers, numbers, progress
from limbench.harness.tools.factor.answers import Answer
from limbench.harness.tools.factor.engine.devices import GPU_WORDS, ON_CPU
from limbench.harness.tools.factor.engine.scheduler import Scheduler
from limbench.harness.tools.factor.options import Options
from limbench.harness.tools.factor.saved import residues
from limbench.harness.tools.factor.saved.journal import Journal
from limbench.harness.tools.factor.saved.residues import Residue
from limbench.harness.tools.factor.search.fixed import FixedSearch
from limbench.harness.tools.factor.search.opening import Opener, Resumed
from limbench.harness.tools.factor.search.parts import Parts
from limbench.harness.tools.factor.search.whole import WholeSearch

_MOST_OPEN = 1 << 12
_NO_OPTIONS = Options()


@dataclass(frozen=True)
class Refusal:
    place: str
    reason: str


_Outcome = Answer | Refusal | FixedSearch | WholeSearch


def factor_each(
    arguments: Sequence[str],
    files: Sequence[Path] = (),
    options: Options = _NO_OPTIONS,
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
        self._input: object = None
        self._searches: dict[tuple[int, int | None], FixedSearch | WholeSearch] = {}

    @cached_property
    def journal(self) -> Journal:
        """Without --save it is made for the first number that needs a curve."""
        job = self._input, replace(self._options, resume=None)
        return Journal.of_job(repr(job), self._saving)

    @cached_property
    def _opener(self) -> Opener:
        return Opener(self._options, self.journal, self._ratio)

    def given(self, entries: list[numbers.Entry]) -> Iterator[_Outcome]:
        self._input = [entry.text for entry in entries]
        for entry in entries:
            try:
                yield self._admit(entry.number())
            except UsageError as error:
                yield Refusal(entry.place, str(error))

    def resumed(self, path: Path) -> Iterator[_Outcome]:
        """A search for each number and B1 that the file has."""
        file, lines, faults = residues.read(path)
        self._input = file
        yield from (Refusal(*fault) for fault in faults)
        groups: dict[tuple[int, int], dict[int, Residue]] = {}
        for index, each in lines.items():
            b1 = max(each.b1, self._options.b1 or 2)
            groups.setdefault((each.n, b1), {})[index] = each
        for (n, b1), group in groups.items():
            try:
                yield self._admit(n, Resumed(file, b1, group))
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
                    if isinstance(outcome, FixedSearch | WholeSearch) and not outcome.done:
                        scheduler.add(outcome)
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

    def _admit(self, n: int, resumed: Resumed | None = None) -> _Outcome:
        if (key := (n, resumed.b1 if resumed else None)) in self._searches:
            return self._searches[key]
        parts = Parts(n, by_rho=not self._options.fixed_by)
        if self._options.fixed_by and (parts.finds or not parts.composites):
            return answers.at_a_glance(parts)
        if not parts.composites:
            return answers.of_whole(parts)
        if not (search := self._opener.search(parts, resumed)).done:
            self._announce(search)
        self._searches[key] = search
        return search

    def _announce(self, search: FixedSearch | WholeSearch) -> None:
        """It raises if the variant that was named does not take the number."""
        words, devices = words_for(bits := search.modulus.bit_length()), self._scheduler.devices
        with self._scheduler.lock:
            if isinstance(search, FixedSearch) or devices.interpreter is None:
                search.announce(devices.ranked(words, search.most_curves)[0].title(words))
        if words > GPU_WORDS and not self._on_cpu:
            say(f"A GPU takes up to {32 * GPU_WORDS} bits, so {bits} are handed to {ON_CPU}.")

    def _ratio(self, n: int, curves: int) -> float:
        words = words_for(n.bit_length())
        with self._scheduler.lock:
            return self._scheduler.devices.ranked(words, curves)[0].require(words).costs.ratio
