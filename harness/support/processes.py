"""Other processes: outside tools, a module of ours in a new Python, and work on every core."""

import math
import os
import pwd
import signal
import subprocess
import sys
import time
import warnings
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, NoReturn, TypeVar

from limbench.harness.support import forks, guards, paths
from limbench.harness.support.errors import UsageError
from limbench.harness.support.progress import cores

Outcome = TypeVar("Outcome")

ENDING_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)

_SECONDS_BETWEEN_LOOKS = 0.1
_SECONDS_FOR_A_SIGNAL = 1.0
_tools_have_own_groups = True


def run(
    command: Sequence[str | Path],
    *,
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
    timeout: float | None = None,
    merge_stderr: bool = False,
) -> subprocess.CompletedProcess[str]:
    """An outside tool, in the C locale, with no input and with its output captured.

    The tool and all that it started end with this call, or with this process if that is sooner.
    `env` and `timeout` are as in subprocess.run.
    """
    deadline = time.monotonic() + (math.inf if timeout is None else timeout)
    with ExitStack() as stack:
        group = stack.enter_context(guards.process_group()) if _tools_have_own_groups else None
        with forks.barred:  # or a forked child might keep the pipes from ever ending
            tool = subprocess.Popen(
                command,
                cwd=cwd,
                env={**(os.environ if env is None else env), "LC_ALL": "C"},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT if merge_stderr else subprocess.PIPE,
                encoding="utf-8",
                errors="replace",
                process_group=group,
            )
        stack.enter_context(tool)
        stack.callback(tool.kill)
        while time.monotonic() < deadline:
            guards.raise_if_abandoned()
            with suppress(subprocess.TimeoutExpired):
                output, errors = tool.communicate(timeout=_SECONDS_BETWEEN_LOOKS)
                raise_if_ending(tool.returncode)
                return subprocess.CompletedProcess(command, tool.returncode, output, errors or "")
    raise subprocess.TimeoutExpired(command, timeout or 0)


def raise_if_ending(status: int) -> None:
    """A child that died because this process is being ended has not failed."""
    if -status in ENDING_SIGNALS:
        time.sleep(_SECONDS_FOR_A_SIGNAL)  # a scheduler signals every process, one by one
    guards.raise_if_abandoned()


def keep_tools_in_this_group() -> None:
    """For a process whose parent pauses and kills it, with its tools, by its process group."""
    global _tools_have_own_groups
    _tools_have_own_groups = False


def python_running(module: str, **variables: str) -> tuple[list[str], dict[str, str]]:
    """A command and its environment. It finds this very package, installed or not."""
    search = [str(paths.PACKAGE.parent), *filter(None, [os.environ.get("PYTHONPATH")])]
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(search), **variables}
    try:
        pwd.getpwuid(os.getuid())
    except KeyError:  # a container's user may have no name and no home, and Snakemake needs both
        environment = {"USER": str(os.getuid()), "HOME": "/", **environment}
    return [sys.executable, "-P", "-m", module], environment


def answers_within(connection: Connection, seconds: float) -> bool:
    """As its `poll`, for any length of time, and in a thread that may be abandoned."""
    deadline = time.monotonic() + seconds
    while not connection.poll(min(_SECONDS_BETWEEN_LOOKS, deadline - time.monotonic())):
        guards.raise_if_abandoned()
        if time.monotonic() >= deadline:
            return connection.poll()
    return True


def across_cores(
    function: Callable[..., Outcome], calls: Sequence[tuple[Any, ...]], *, always: bool = False
) -> list[Outcome]:
    """The function on each tuple of arguments, in order. It may do nothing but compute.

    With `always` even a single call has a process, which leaves the GIL to other threads.
    """
    count = min(cores(), len(calls))
    if count <= 1 and not always:
        return [function(*arguments) for arguments in calls]
    # Each child has its share and its pipe from the start. The pools of the standard library
    # share a queue, whose lock a child takes with it if it is killed.
    with guards.process_group() as group, ExitStack() as stack:
        children = [_fork(function, calls[i::count], group, stack) for i in range(count)]
        return [_outcome(children[i % count]) for i in range(len(calls))]


def _fork(
    function: Callable[..., object], calls: Sequence[tuple[Any, ...]], group: int, stack: ExitStack
) -> Connection:
    """The child lasts as long as the stack. It leaves the ending signals to its parent."""
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, ENDING_SIGNALS)
    try:
        # The child touches no lock, so the parent's threads are nothing to it.
        with forks.barred, warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            ours, theirs = Pipe(duplex=False)
            stack.enter_context(forks.private(ours))
            with theirs:
                if (child := os.fork()) == 0:
                    _compute(function, calls, group, theirs)
                stack.callback(os.waitpid, child, 0)
                stack.callback(os.kill, child, signal.SIGKILL)
            return ours
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def _compute(
    function: Callable[..., object],
    calls: Sequence[tuple[Any, ...]],
    group: int,
    parent: Connection,
) -> NoReturn:
    try:
        os.setpgid(0, group)
        for arguments in calls:
            parent.send(function(*arguments))
    except Exception as error:
        parent.send(error)
    finally:
        os._exit(0)


def _outcome(child: Connection) -> Any:
    try:
        answers_within(child, math.inf)
        outcome = child.recv()
    except (EOFError, OSError):
        raise UsageError("a child process was killed, perhaps for lack of memory") from None
    if isinstance(outcome, Exception):
        raise outcome
    return outcome
