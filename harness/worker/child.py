"""The process of a Worker. This module is quick to import, so that one can be started early."""

import subprocess
import weakref
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from multiprocessing import Pipe

from limbench.harness.support import forks, guards, processes


class Child:
    """A new Python that serves a Session. It ends with `kill`, with this object, or with us."""

    def __init__(self, command: Sequence[str], environment: dict[str, str]) -> None:
        self.started_as = command, environment
        stack = ExitStack()
        self.kill = weakref.finalize(self, stack.close)
        group = stack.enter_context(guards.process_group())
        with forks.barred:
            self.connection, theirs = Pipe()
            stack.enter_context(forks.private(self.connection))
            with theirs:
                self.process = subprocess.Popen(
                    [*command, str(theirs.fileno())],
                    pass_fds=[theirs.fileno()],
                    stdin=subprocess.PIPE,
                    stdout=2,  # a library's printf must not land among the data
                    env=environment,
                    process_group=group,
                )
            stack.enter_context(self.process)
            stack.callback(self.process.kill)


_early: list[Child] = []


def start_early() -> None:
    """For a command that will want one soon. The two then load their modules side by side."""
    _early.append(start())


def start(under: Sequence[str] = ()) -> Child:
    """`under` is a tool, such as a profiler, to start it with."""
    python, environment = processes.python_running(f"{__package__}.session", OMP_NUM_THREADS="1")
    if under:
        environment["LC_ALL"] = "C"  # the tool's output is parsed
    wanted = [*under, *python], environment
    with suppress(IndexError):
        if (early := _early.pop()).started_as == wanted:
            return early
        early.kill()  # as when another GPU has been chosen since
    return Child(*wanted)
