"""Workers that are kept between uses, since starting one takes a thousand times as long as a call.

One that is in use is off the list, so no two threads share it. Each ends with this process.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from limbench.harness.build.libraries import Library
from limbench.harness.build.recipes import Recipe
from limbench.harness.support import forks
from limbench.harness.worker.process import Worker

MOST_KEPT = 4

_idle: list[tuple[object, Worker]] = []
"""The longest unused first, each with what it serves. `forks.barred` guards the list."""
os.register_at_fork(after_in_child=_idle.clear)


@contextmanager
def borrowed(recipe: Recipe, library: Library, time_limit: float) -> Iterator[Worker]:
    """As a new Worker would be: with that library, and in the present environment.

    After any exception it is ended, since it may be in the middle of a call.
    """
    serves = library.path(recipe), library.made, dict(os.environ)
    worker = _take(serves) or Worker(recipe, time_limit)
    try:
        worker.time_limit = time_limit
        yield worker
    except BaseException:
        worker.close()
        raise
    with forks.barred:
        _idle.append((serves, worker))
    release(MOST_KEPT)


def release(leaving: int = 0) -> None:
    """Ends the idle workers, but for the last so many."""
    with forks.barred:
        ended = [_idle.pop(0) for _ in range(len(_idle) - leaving)]
    for _, worker in ended:
        worker.close()


def _take(serves: object) -> Worker | None:
    with forks.barred:
        places = [at for at, (its, _) in enumerate(_idle) if its == serves]
        worker = _idle.pop(places[-1])[1] if places else None
    if worker and not worker.listening:  # killed meanwhile, as for lack of memory
        worker.close()
        return None
    return worker
