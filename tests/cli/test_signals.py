"""However a command or its children are ended, nothing hangs and nothing is left behind."""

import os
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import gmpy2
import pytest

from helpers import PLAIN_C, SMALL_PRIME, limbench
from limbench.harness.support.processes import ENDING_SIGNALS
from watching import children_of, state_of, wait_for

HARD = gmpy2.next_prime(2**62) * gmpy2.next_prime(2**63)
BUILD = ["-m", "limbench", "build", PLAIN_C, "--params", SMALL_PRIME]
CHECK = ["-c", f"import limbench; limbench.check('{PLAIN_C}', params='{SMALL_PRIME}')"]
ON_TWO_CORES = """
from limbench.cli import main
from limbench.harness.support import processes
from limbench.harness.tools.factor.engine import runners
processes.cores, runners.cores = lambda: 2, lambda: 1 << 14
main()
"""
"""A batch is so large that children write its residues."""


@contextmanager
def started(arguments, ignoring=None, **variables):
    def hear_signals():
        for number in ENDING_SIGNALS:
            signal.signal(number, signal.SIG_IGN if number == ignoring else signal.SIG_DFL)

    with subprocess.Popen(
        [sys.executable, *map(str, arguments)],
        stderr=subprocess.PIPE,
        text=True,
        env={**os.environ, **variables},
        preexec_fn=hear_signals,
    ) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def building(workdir, arguments, ignoring=None):
    """Yields the process, and the child of its compiler, which would take ten minutes."""
    (workdir / "tmp").mkdir()
    compiler, pid = workdir / "compiler", workdir / "pid"
    compiler.write_text(
        '#!/bin/sh\ncase "$*" in *library.so*)\n'
        f'touch "$TMPDIR/part.o"; sleep 600 & echo $! > {pid}.new; mv {pid}.new {pid}; wait\n'
        'esac\nexec g++ "$@"\n'
    )
    compiler.chmod(0o755)
    places = {"CXX": compiler, "TMPDIR": workdir / "tmp", "LIMBENCH_CACHE": workdir / "cache"}
    with started(arguments, ignoring, **places) as process:
        wait_for(lambda: pid.exists() or process.poll() is not None)
        yield process, int(pid.read_text())


@pytest.mark.parametrize("number", ENDING_SIGNALS, ids=lambda number: number.name)
def test_a_signal_ends_a_build(workdir, number):
    with building(workdir, BUILD) as (process, compiler):
        process.send_signal(number)
        assert process.wait(100) == 130
        assert list((workdir / "tmp").iterdir()) == []
        assert process.stderr.read().endswith("limbench: interrupted\n")
    wait_for(lambda: state_of(compiler) is None)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM], ids=lambda number: number.name)
def test_a_signal_ends_a_build_from_python(workdir, number):
    with building(workdir, CHECK) as (process, compiler):
        process.send_signal(number)
        assert process.wait(100) == -number
    wait_for(lambda: state_of(compiler) is None and not any((workdir / "tmp").iterdir()))


def test_nohup_is_respected_and_sigkill_leaves_nothing(workdir):
    with building(workdir, BUILD, ignoring=signal.SIGHUP) as (process, compiler):
        process.send_signal(signal.SIGHUP)
        with pytest.raises(subprocess.TimeoutExpired):
            process.wait(1)
    wait_for(lambda: state_of(compiler) is None and not any((workdir / "tmp").iterdir()))


def test_a_signal_during_a_finalizer_is_not_lost():
    script = """
import signal
from limbench import cli
class Signalled:
    def __del__(self):
        signal.raise_signal(signal.SIGTERM)
cli.app = lambda **_: bool(Signalled())
cli.main()
"""
    with started(["-c", script]) as process:
        assert process.communicate(timeout=100)[1] == "limbench: interrupted\n"


@contextmanager
def factoring():
    """Yields the process, once it has forked, and those children."""
    options = ["--b1", 2, "--curves", 10**7, "--seed", 1, "--save", "saved", "--variant", "gmp"]
    with started(["-c", ON_TWO_CORES, "factor", HARD, *options]) as process:

        def forks():
            own = Path(f"/proc/{process.pid}/cmdline").read_bytes()
            found = [pid for pid, command in children_of(process.pid).items() if command == own]
            return found if len(found) == 2 else None

        yield process, wait_for(forks)


def test_a_killed_child_ends_factor_with_a_message(workdir):
    with factoring() as (process, children):
        os.kill(children[0], signal.SIGKILL)
        assert "a child process was killed" in process.communicate(timeout=100)[1]
    assert process.returncode == 2


def test_sigterm_to_every_process_is_an_interruption(workdir):
    with factoring() as (process, _):
        everyone = [*children_of(process.pid), process.pid]
        for pid in everyone:
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGTERM)
        assert process.communicate(timeout=100)[1].endswith("limbench: interrupted\n")
    assert process.returncode == 130
    wait_for(lambda: not any(map(state_of, everyone)))


def test_the_children_of_a_killed_factor_end_and_hold_no_lock(workdir):
    with factoring() as (process, _):
        everyone = children_of(process.pid)
    limbench("factor", 7, "--save", "saved")
    wait_for(lambda: not any(map(state_of, everyone)))
