"""Threads that size their launches on one device. Each times alone, but they prepare together.

Making a batch takes far longer than timing it, so this keeps every core busy, and yet no launch
is timed while another thread works.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar


class Turns:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._timing = False
        self._waiting = 0
        self._preparing = 0

    @contextmanager
    def alone(self) -> Iterator[None]:
        self._take()
        token = _HELD.set(self)
        try:
            yield
        finally:
            _HELD.reset(token)
            self._give_up()

    @contextmanager
    def _aside(self) -> Iterator[None]:
        """Those who want to time go first, so that the others gather and prepare all at once."""
        self._give_up()
        with self._changed:
            self._changed.wait_for(lambda: not self._timing and not self._waiting)
            self._preparing += 1
        try:
            yield
        finally:
            with self._changed:
                self._preparing -= 1
                self._changed.notify_all()
                self._take()

    def _take(self) -> None:
        with self._changed:
            self._changed.wait_for(lambda: not self._preparing)
            self._waiting += 1
            self._changed.wait_for(lambda: not self._timing)
            self._waiting -= 1
            self._timing = True

    def _give_up(self) -> None:
        with self._changed:
            self._timing = False
            self._changed.notify_all()


_HELD: ContextVar[Turns | None] = ContextVar("turns", default=None)


@contextmanager
def aside() -> Iterator[None]:
    """For work that is not timed. A thread that has a turn gives it up meanwhile."""
    if turns := _HELD.get():
        with turns._aside():
            yield
    else:
        yield
