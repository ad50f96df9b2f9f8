"""How the search that is being worked on stands, on standard error."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from limbench.harness.support.progress import duration, say
from limbench.harness.tools.factor.plan import curves_text
from limbench.harness.tools.factor.search.base import Search

_SECONDS_BETWEEN_LINES, _SECONDS_ON_A_TERMINAL = 10.0, 1.0


def line(searches: list[Search]) -> str | None:
    """Of the first of the open searches that has begun."""
    begun = ((each, status) for each in searches if (status := each.status()))
    search, status = next(begun, (None, None))
    if search is None or status is None:
        return None
    others = f" and {len(searches) - 1} more" * (len(searches) > 1)
    return (
        f"C{len(str(search.modulus))}{others}: {curves_text(status.curves)}, "
        f"now at {status.bounds}; "
        f"a {status.digits}-digit factor is missed with chance {status.missed:.0%}; "
        f"{duration(status.seconds_left)} left for {status.goal}"
    )


@contextmanager
def display(text: Callable[[], str | None]) -> Iterator[Callable[[], None]]:
    """Yields the function to call often. A terminal has one line, and a file one now and then."""
    terminal, last, live = sys.stderr.isatty(), time.monotonic(), None

    def refresh() -> None:
        nonlocal last, live
        pause = _SECONDS_ON_A_TERMINAL if terminal else _SECONDS_BETWEEN_LINES
        if time.monotonic() - last < pause or (now := text()) is None:
            return
        last = time.monotonic()
        if not terminal:
            say(now)
            return
        if live is None:
            from rich.console import Console
            from rich.live import Live

            console = Console(stderr=True, markup=False, highlight=False)
            shown = Live(console=console, transient=True, redirect_stdout=sys.stdout.isatty())
            live = stack.enter_context(shown)
        live.update(now)

    with ExitStack() as stack:
        yield refresh
