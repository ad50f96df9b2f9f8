"""The command line. Commands import the harness when they run, so that --help is quick."""

import gc
import os
import signal
import sys
from typing import NoReturn

import typer

from limbench.cli import (
    constant_time,
    evaluate,
    export,
    factor,
    ledger,
    measure,
    project,
    report,
    sass,
    stale,
    time,
    tune,
    verify,
)
from limbench.harness.support import guards, streams
from limbench.harness.support.errors import UsageError, VariantError
from limbench.harness.support.progress import say
from limbench.harness.support.version import __version__

_INTERRUPTED = 128 + signal.SIGINT

app = typer.Typer(
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(project.new)
app.command()(report.run)
app.command("list")(verify.list_variants)
app.command()(verify.build)
app.command()(verify.check)
app.command("eval")(evaluate.evaluate)
app.command()(export.export)
app.command(context_settings=factor.SETTINGS)(factor.factor)
app.command()(ledger.ledger)
app.command()(constant_time.constant_time)
app.command()(sass.sass)
app.command(cls=measure.BenchCommand)(measure.bench)
app.command()(measure.profile)
app.command()(time.time)
app.command()(tune.tune)
app.command()(measure.compare)
app.command()(stale.stale)
app.command()(report.report)
app.command()(project.config)
app.command()(project.doctor)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"limbench {__version__}")
        raise typer.Exit


@app.callback()
def _root(
    _version: bool = typer.Option(
        False, "--version", callback=_show_version, is_eager=True, help="Show the version."
    ),
) -> None:
    """Check, time and disassemble big modular arithmetic on GPUs.

    Exit status: 0 success, 1 a wrong result or a regression, 2 bad usage or input.
    """


def _leave(status: int, message: object = None) -> NoReturn:
    """Without waiting for threads that are still in a compiler or a worker."""
    try:
        guards.end_all()
        if message:
            say(f"limbench: {message}")
    finally:
        os._exit(status)


def _hear_interruption(lost: "sys.UnraisableHookArgs") -> None:
    """Python drops an exception that is raised in a finalizer, and a signal may come just then."""
    if lost.exc_type is KeyboardInterrupt:
        _leave(_INTERRUPTED, "interrupted")
    sys.__unraisablehook__(lost)


def _run() -> None:
    try:
        app(prog_name="limbench")
    except SystemExit as stop:
        if stop.code == _INTERRUPTED:
            raise KeyboardInterrupt from None
        if not stop.code:
            streams.require_written()
        raise


def main() -> None:
    # Nothing here multiplies matrices, and idle threads spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(100_000)  # the default sweeps the imports again and again
    streams.install()
    # A scheduler's SIGTERM and a closed terminal unwind as Ctrl-C does, so that nothing
    # half-written is left.
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            signal.signal(number, signal.default_int_handler)
    sys.unraisablehook = _hear_interruption
    try:
        _run()
    except KeyboardInterrupt:
        _leave(_INTERRUPTED, "interrupted")
    except UsageError as error:
        _leave(2, error)
    except VariantError as error:
        _leave(1 if error.status.failed else 2, f"{error.status}: {error}")
    except streams.WriteError as error:
        _leave(error.status, None if error.reader_left else error)
    except OSError as error:
        _leave(2, f"{error.filename}: " * bool(error.filename) + (error.strerror or str(error)))
    except MemoryError:
        _leave(2, "out of memory")
    finally:
        gc.freeze()  # spares the last sweep, at exit
