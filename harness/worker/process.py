"""A library in a child process, so that its crash or hang costs one cell and no more."""

import signal
import subprocess
import weakref
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from multiprocessing import Pipe
from typing import Concatenate, ParamSpec, Self, TypeVar

from limbench.harness.build.libraries import build
from limbench.harness.build.recipes import Recipe
from limbench.harness.support import forks, guards, processes
from limbench.harness.support.errors import Status, VariantError
from limbench.harness.worker import channel
from limbench.harness.worker.session import Session

Arguments = ParamSpec("Arguments")
Reply = TypeVar("Reply")

DEFAULT_TIME_LIMIT = 120.0
_START_SECONDS = 120.0


class Worker:
    """Calls the methods of a Session in the child, each within the time limit."""

    def __init__(
        self, recipe: Recipe, time_limit: float = DEFAULT_TIME_LIMIT, under: Sequence[str] = ()
    ) -> None:
        """`under` is a tool, such as a profiler, to start the child with."""
        build(recipe)
        self.time_limit = max(time_limit, _START_SECONDS)
        stack = ExitStack()
        self._kill = weakref.finalize(self, stack.close)
        try:
            self._start(under, stack)
            self.call(Session.ready)
            self.time_limit = time_limit
            self.load(recipe)
        except BaseException:
            self.close()
            raise

    def _start(self, under: Sequence[str], stack: ExitStack) -> None:
        python, environment = processes.python_running(Session.__module__, OMP_NUM_THREADS="1")
        if under:
            environment["LC_ALL"] = "C"  # the tool's output is parsed
        group = stack.enter_context(guards.process_group())
        with forks.barred:
            self._connection, theirs = Pipe()
            stack.enter_context(forks.private(self._connection))
            with theirs:
                self._process = subprocess.Popen(
                    [*under, *python, str(theirs.fileno())],
                    pass_fds=[theirs.fileno()],
                    stdin=subprocess.PIPE,
                    stdout=2,  # a library's printf must not land among the data
                    env=environment,
                    process_group=group,
                )
            stack.enter_context(self._process)
            stack.callback(self._process.kill)

    def load(self, recipe: Recipe) -> None:
        """Later calls go to this library."""
        self.description = self.call(Session.load, build(recipe), recipe.preload)

    @property
    def alive(self) -> bool:
        return not self._connection.closed

    @property
    def listening(self) -> bool:
        """Between calls: whether the child is still there. Only its end could be read then."""
        return self.alive and not self._connection.poll()

    def call(
        self,
        method: Callable[Concatenate[Session, Arguments], Reply],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Reply:
        try:
            channel.send(self._connection, (method.__name__, args, kwargs))
            if not processes.answers_within(self._connection, self.time_limit):
                self.close()
                raise VariantError(Status.TIMED_OUT, f"no answer within {self.time_limit:g} s")
            reply: Reply | Exception = channel.receive(self._connection)
        except (EOFError, OSError):
            cause = self._cause_of_death()
            self.close()
            raise VariantError(Status.CRASHED, cause) from None
        if isinstance(reply, VariantError) and reply.status is Status.CRASHED:
            self.close()  # a CUDA context does not recover
        if isinstance(reply, Exception):
            raise reply
        return reply

    def finish(self) -> int:
        """Lets the child end by itself, as a tool around it needs. Returns its exit status."""
        self._connection.close()
        try:
            return self._process.wait(self.time_limit)
        except subprocess.TimeoutExpired:
            raise VariantError(Status.TIMED_OUT, "its process did not end") from None
        finally:
            self.close()

    def close(self) -> None:
        self._kill()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _cause_of_death(self) -> str:
        try:
            code = self._process.wait(5)
        except subprocess.TimeoutExpired:
            return "its process stopped answering"
        processes.raise_if_ending(code)
        if code < 0:
            return f"its process was killed: {signal.strsignal(-code)}"
        return f"its process exited with status {code}"
