"""A library in a child process, so that its crash or hang costs one cell and no more."""

import signal
import subprocess
from collections.abc import Callable, Sequence
from typing import Concatenate, ParamSpec, Self, TypeVar

from limbench.harness.build.libraries import build
from limbench.harness.build.recipes import Recipe
from limbench.harness.support import processes
from limbench.harness.support.errors import Status, VariantError
from limbench.harness.worker import channel, child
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
        self._child = child.start(under)
        self._connection, self._process = self._child.connection, self._child.process
        try:
            self.call(Session.ready)
            self.time_limit = time_limit
            self.load(recipe)
        except BaseException:
            self.close()
            raise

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
        self._child.kill()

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
