"""Messages and progress bars, on standard error."""

import os
import re
import shlex
import sys
import textwrap
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import contextmanager
from contextvars import copy_context
from typing import TextIO, TypeVar

from limbench.harness.support import guards

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

COLUMNS = 100
"""What every command's output fits."""

_SECONDS_BETWEEN_LINES = 10
_COMMAND = re.compile(r"`[^`]*`|(?<=: )limbench .*")
_UNITS = (("years", 365 * 86400), ("days", 86400), ("h", 3600), ("min", 60))


def say(message: str) -> None:
    print(for_reader(message, sys.stderr), file=sys.stderr, flush=True)


def for_reader(text: str, stream: TextIO) -> str:
    """On a terminal it is wrapped between words. For a log or a script, its lines stay whole."""
    return "\n".join(map(wrapped, text.split("\n"))) if stream.isatty() else text


def wrapped(line: str, indent: str = "") -> str:
    """No number, path or command is broken. Text that comes indented is a compiler's."""
    if len(line) <= COLUMNS or (line[0].isspace() and not indent):
        return line
    joined = _COMMAND.sub(lambda command: command[0].replace(" ", "\0"), line)
    filled = textwrap.fill(
        joined, COLUMNS, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
    )
    return filled.replace("\0", " ")


def say_command(intro: str, command: str) -> None:
    """A long one is continued with backslashes, so that it can still be pasted."""
    lines = [intro]
    for word in map(shlex.quote, shlex.split(command)):
        if len(lines[-1]) + len(word) + 3 > COLUMNS and sys.stderr.isatty():
            lines.append(" ")
        lines[-1] += f" {word}"
    print(" \\\n".join(lines), file=sys.stderr, flush=True)


def duration(seconds: float) -> str:
    name, length = next((unit for unit in _UNITS if seconds >= 2 * unit[1]), ("s", 1))
    return f"{seconds / length:,.0f} {name}"


@contextmanager
def bar(title: str | None, total: int | None) -> Iterator[Callable[[int], None]]:
    """Yields the function that advances it. Where there is no terminal, a line now and then."""
    if title is None:
        yield lambda _: None
        return
    if sys.stderr.isatty():
        from rich import progress
        from rich.console import Console

        with progress.Progress(
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.MofNCompleteColumn(),
            *(
                (progress.TimeRemainingColumn(), "left")
                if total
                else [progress.TimeElapsedColumn()]
            ),
            console=Console(stderr=True),
            transient=True,
            redirect_stdout=sys.stdout.isatty(),
        ) as display:
            task = display.add_task(title, total=total)
            yield lambda count: display.advance(task, count)
        return

    started = last = time.monotonic()
    done = 0

    def advance(count: int) -> None:
        nonlocal done, last
        done += count
        if done and time.monotonic() - last >= _SECONDS_BETWEEN_LINES:
            last = time.monotonic()
            left = total and f" of {total}, {duration((last - started) * (total / done - 1))} left"
            say(f"{title}: {done}{left or ''}")

    yield advance


def cores() -> int:
    return len(os.sched_getaffinity(0))


def in_parallel(
    title: str | None,
    work: Callable[[Item], Outcome],
    items: Iterable[Item],
    jobs: int | None = None,
) -> list[Outcome]:
    """`work` on every item, in threads, behind a bar. The outcomes keep the items' order."""
    pending = list(items)
    pool = ThreadPoolExecutor(jobs or cores())
    try:
        with guards.abandoning_threads(), bar(title, len(pending)) as advance:
            futures = [pool.submit(copy_context().run, work, item) for item in pending]
            for future in as_completed(futures):
                future.result()
                advance(1)
        return [future.result() for future in futures]
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
