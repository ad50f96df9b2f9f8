"""Keeping every device busy with the searches that are open.

A *lane* is a thread that makes up a launch, runs it, and comes back for the next. A GPU has two, so
that it computes for one while the other gathers gcds and curves. A number goes to the fastest
device whose libraries are built, and meanwhile the compiler works on those of the faster ones.
"""

import math
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from contextvars import copy_context
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from limbench.harness.abi import words_for
from limbench.harness.build.recipes import Recipe
from limbench.harness.support import guards
from limbench.harness.support.progress import cores
from limbench.harness.tools.factor.engine.devices import (
    Compiled,
    Device,
    Devices,
    Interpreter,
    Kit,
    standard,
)
from limbench.harness.tools.factor.engine.runners import Clock, LibraryRunner, PythonRunner, Runner
from limbench.harness.tools.factor.engine.stages import Launch
from limbench.harness.tools.factor.search.base import Offer, Search, Task

_SECONDS_BETWEEN_LOOKS = 0.2
_BEFORE_LIBRARIES, _BEFORE_COMPILING = 0.25, 1.0
"""Seconds of work, in which most small numbers are done. Python does it if nothing else can."""
_LONGEST_PYTHON_CURVE = 3.0
_LONGEST_SPARE_LAUNCH = 5.0
"""In seconds. Beside a longer launch the host's work is nothing, and sharing only delays it."""
_MOST_CURVES, _MOST_NUMBERS = 1 << 17, 1 << 10
_FEWEST_IN_A_WAVE = 4
"""A modulus for each item is slower, so numbers share only if a wave has room for so many."""


@dataclass(frozen=True)
class _Lane:
    device: Device
    runner: Runner
    spare: bool = False


class Scheduler:
    """Its threads, workers and compilers last as long as the stack."""

    def __init__(
        self, variant: str | None, backend: str | None, results: Path, stack: ExitStack
    ) -> None:
        self.lock = threading.Condition()
        self._open: dict[Search, None] = {}
        """In the order of the input, which may have a number twice."""
        self._failure: BaseException | None = None
        self._threads: dict[Device, list[threading.Thread]] = {}
        self._python_is_too_slow = False
        self._begun = math.inf
        self._busy: Counter[Device] = Counter()
        """The lanes in a launch, without the spare ones."""
        self._compilers = ThreadPoolExecutor(max(2, cores() // 2))
        self.devices = Devices(variant, backend, results, self._compile)
        # In a context of its own, since the caller may be a generator that is closed from another.
        self._context, abandoning = copy_context(), guards.abandoning_threads()
        self._context.run(abandoning.__enter__)
        self._stopping = stack.enter_context(ExitStack())
        self._workers = self._stopping.enter_context(ExitStack())
        self._stopping.callback(self._join)
        self._stopping.callback(self._context.run, abandoning.__exit__, None, None, None)
        self._theirs = self._context.copy()

    def add(self, search: Search) -> None:
        with self.lock:
            self._open[search] = None
            self._begun = min(self._begun, time.monotonic())
            self._route(search)
            self.lock.notify_all()

    def open(self) -> list[Search]:
        """The most urgent first. The caller holds the lock."""
        self._open = {each: None for each in self._open if not each.done}
        return sorted(self._open, key=lambda each: each.rank)

    def has(self, count: int) -> bool:
        """Whether so many searches are open."""
        with self.lock:
            return len(self._open) >= count and len(self.open()) >= count

    def wait(self, until: Callable[[], bool], seconds: float = _SECONDS_BETWEEN_LOOKS) -> bool:
        """It raises what a lane has met."""
        with self.lock:
            met = self.lock.wait_for(lambda: self._failure or until(), seconds)
            if self._failure:
                raise self._failure
            if seconds and not met:  # a build may have ended, or be due, while no lane looks
                for search in {_needs(each): each for each in self.open()}.values():
                    self._route(search)
            return bool(met)

    def stop(self) -> None:
        self._stopping.close()

    def _join(self) -> None:
        with self.lock:
            self.lock.notify_all()
            threads = [thread for each in self._threads.values() for thread in each]
        for thread in threads:
            thread.join()
        self._compilers.shutdown(cancel_futures=True)
        for device in self.devices.compiled:
            device.keep_costs()

    def _compile(self, build: Callable[[Recipe], Path], recipe: Recipe) -> Future[Path]:
        return self._compilers.submit(self._theirs.copy().run, build, recipe)

    def _route(self, search: Search) -> tuple[Device, bool] | None:
        """The device that takes the number now, if any, and whether it only stands in."""
        words, python = _words(search), self.devices.interpreter
        worked = python.seconds if python and not self._python_is_too_slow else math.inf
        if search.most_curves is not None or worked >= _BEFORE_LIBRARIES:
            ranked = self.devices.ranked(words, search.most_curves)
            ready = next((each for each in ranked if each.ready(words)), None)
            if max(worked, time.monotonic() - self._begun if ready else 0) >= _BEFORE_COMPILING:
                for device in reversed(ranked[: ranked.index(ready) + 1] if ready else ranked):
                    device.order(words, needed=device is ranked[0] and device is not ready)
            if ready:
                return self._staffed(ready), ready is not ranked[0]
        return (self._staffed(python), True) if python else None

    def _staffed(self, device: Device) -> Device:
        if device not in self._threads:
            guards.raise_if_abandoned()
            self._threads[device] = [
                threading.Thread(
                    target=self._theirs.copy().run, args=(self._work, lane), daemon=True
                )
                for lane in self._lanes(device)
            ]
            for thread in self._threads[device]:
                thread.start()
        return device

    def _lanes(self, device: Device) -> list[_Lane]:
        if isinstance(device, Interpreter):
            return [_Lane(device, PythonRunner())]
        if not device.uuids:
            return [_Lane(device, LibraryRunner(device, None, Clock(), self._workers))]
        runners = [LibraryRunner(device, uuid, Clock(), self._workers) for uuid in device.uuids]
        return [_Lane(device, runner, spare) for runner in runners for spare in (False, True)]

    def _work(self, lane: _Lane) -> None:
        try:
            while True:
                self._turn(lane)
        except guards.Abandoned:
            pass
        except BaseException as error:
            with self.lock:
                self._failure = self._failure or error
                self.lock.notify_all()

    def _turn(self, lane: _Lane) -> None:
        with self.lock:
            while (work := self._next(lane)) is None:
                self.lock.wait(_SECONDS_BETWEEN_LOOKS)
            kit, tasks = work
            self._busy[lane.device] += bool(tasks) and not lane.spare
            self.lock.notify_all()
        if (wave := lane.runner.wave(kit)) is None:
            assert isinstance(lane.runner, LibraryRunner)
            lane.runner.prepare(kit)
            return
        words = max(words_for(task.modulus.bit_length()) for task in tasks)
        launch = Launch(tasks, kit, lane.runner, wave, self.lock)
        launch.run()
        with self.lock:
            self._busy[lane.device] -= not lane.spare
            lane.device.spent(words, launch.seconds)

    def _next(self, lane: _Lane) -> tuple[Kit, list[Task]] | None:
        """A launch; or a kit with no tasks, if the lane must first prepare for it."""
        guards.raise_if_abandoned()
        searches = self.open()
        routes: dict[tuple[int, int | None], tuple[Device, bool] | None] = {}

        def mine(among: list[Search]) -> Iterator[tuple[Search, bool]]:
            for search in among:
                if (key := _needs(search)) not in routes:
                    routes[key] = self._route(search)
                if (route := routes[key]) and route[0] is lane.device:
                    yield search, route[1]

        for search, stands_in in mine(searches):
            kit = lane.device.ready(_words(search))
            assert kit
            if (wave := lane.runner.wave(kit)) is None:
                return kit, []
            offer = search.offer(1, kit.costs)
            if offer and self._suits(lane, offer, kit, wave, stands_in):
                others = (each for each, _ in mine(searches))
                if work := self._shared(lane, search, offer, kit, wave, others):
                    return work
                if (offer := search.offer(room := wave * kit.costs.units, kit.costs)) is not None:
                    count = _count(offer, _size(lane, offer, kit, wave))
                    return kit, [search.take(offer, count, room, kit.costs)]
        return None

    def _suits(self, lane: _Lane, offer: Offer, kit: Kit, wave: int, stands_in: bool) -> bool:
        seconds = kit.costs.seconds(offer.course.bounds) * wave
        too_many = offer.indivisible and offer.curves > _size(lane, offer, kit, wave)
        if isinstance(lane.device, Interpreter) and (too_many or seconds > _LONGEST_PYTHON_CURVE):
            self._python_is_too_slow = True
            return False
        if lane.spare:
            no_gpu_is_idle = self._busy[lane.device] == kit.costs.units
            if offer.ahead or seconds > _LONGEST_SPARE_LAUNCH or not no_gpu_is_idle:
                return False
        return not (stands_in and too_many)

    def _shared(
        self, lane: _Lane, head: Search, offer: Offer, own: Kit, wave: int, others: Iterator[Search]
    ) -> tuple[Kit, list[Task]] | None:
        """A launch for the numbers that are like `head`, if it would leave most of a wave empty."""
        if offer.curves * _FEWEST_IN_A_WAVE > wave or not isinstance(lane.device, Compiled):
            return None

        def is_like(other: Search) -> bool:
            theirs = standard(_words(other)) == standard(_words(head)) and other.offer(1, own.costs)
            small = theirs and theirs.curves * _FEWEST_IN_A_WAVE <= wave
            return bool(theirs and small and theirs.course == offer.course)

        peers = list(islice(filter(is_like, others), min(wave, _MOST_NUMBERS)))
        if len(peers) < 2:
            return None
        words = max(map(_words, peers))
        lane.device.order(words, shared=True)
        if (kit := lane.device.ready(words, shared=True)) is None:
            return None
        if (shared_wave := lane.runner.wave(kit)) is None:
            return kit, []
        room, tasks, left = max(1, shared_wave // len(peers)), list[Task](), 0
        for peer in peers:
            theirs = peer.offer(room, kit.costs)
            if theirs is None or (tasks and theirs.course != tasks[0].course):
                continue
            left = left if tasks else _size(lane, theirs, kit, shared_wave)
            if left > 0:
                tasks.append(peer.take(theirs, count := _count(theirs, left), room, kit.costs))
                left -= count
        return kit, tasks


def _words(search: Search) -> int:
    return words_for(search.modulus.bit_length())


def _needs(search: Search) -> tuple[int, int | None]:
    """All that decides its device."""
    return _words(search), search.most_curves


def _size(lane: _Lane, offer: Offer, kit: Kit, wave: int) -> int:
    """Whole waves, and enough of them to outweigh what any launch costs."""
    waves = lane.device.launch_seconds / (wave * kit.costs.seconds(offer.course.bounds))
    return wave * max(1, min(round(waves), _MOST_CURVES // wave))


def _count(offer: Offer, most: int) -> int:
    return offer.curves if offer.indivisible else min(offer.curves, most)
