"""The command line. Commands import the harness when they run, so that --help is quick."""

import gc
import os
import signal
import sys
from collections.abc import Callable
from typing import NoReturn

import typer
from typer.core import TyperGroup

from limbench.cli import (
    constant_time,
    evaluate,
    export,
    factor,
    ledger,
    listing,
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
from limbench.harness.support.progress import COLUMNS, say
from limbench.harness.support.version import __version__

_INTERRUPTED = 128 + signal.SIGINT

JOBS: dict[str, dict[str, Callable[..., object]]] = {
    "Regenerate the figures": {"run": report.run, "report": report.report, "stale": stale.stale},
    "Write a variant": {
        "list": listing.list_variants,
        "new": project.new,
        "build": verify.build,
        "check": verify.check,
        "sass": sass.sass,
        "constant-time": constant_time.constant_time,
    },
    "Measure": {
        "bench": measure.bench,
        "compare": measure.compare,
        "tune": tune.tune,
        "profile": measure.profile,
        "time": time.time,
    },
    "Compute with the fastest kernels": {
        "eval": evaluate.evaluate,
        "export": export.export,
        "factor": factor.factor,
        "ledger": ledger.ledger,
    },
    "Set up": {"doctor": project.doctor, "config": project.config},
}


class _ByJob(TyperGroup):
    def format_commands(
        self, ctx: "typer._click.Context", formatter: "typer._click.HelpFormatter"
    ) -> None:
        width = max(map(len, self.commands))
        for job, names in JOBS.items():
            with formatter.section(job):
                summaries = (self.commands[name].get_short_help_str(200) for name in names)
                padded = (name.ljust(width) for name in names)
                formatter.write_dl(list(zip(padded, summaries, strict=True)))


app = typer.Typer(
    cls=_ByJob,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": COLUMNS},
)
for _commands in JOBS.values():
    for _name, _command in _commands.items():
        app.command(
            _name,
            cls=measure.BenchCommand if _name == "bench" else None,
            context_settings=factor.SETTINGS if _name == "factor" else None,
        )(_command)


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
