"""What the tests share beside fixtures."""

import csv
import os
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from limbench.harness.check import checker
from limbench.harness.support.errors import Status

ROOT = Path(__file__).parent.parent
FAULTY = ROOT / "tests" / "variants" / "faulty"
PLAIN_C = ROOT / "tests" / "variants" / "plain-c"
RELEASED_RUN = ROOT / "tests" / "runs" / "h200" / "20261227T110604Z-hybrid-widths"
"""In format 1, as the last release has it."""
SMALL_PRIME = "0xffffffffffffffc5"
FIELDS = ["gmp", "schoolbook", "madc", "cios", "sos", "dpf", "cgbn-style"]
"""Those that take any modulus and share their tests. The other fields have their own."""


def limbench(*arguments, stdin=None, expect=0, env=None):
    """Runs the command as a user would. No outcome may show a traceback."""
    done = subprocess.run(
        [sys.executable, "-m", "limbench", *map(str, arguments)],
        input=stdin,
        capture_output=True,
        text=True,
        env={**os.environ, **(env or {})},
    )
    assert "Traceback" not in done.stderr
    assert done.returncode == expect, done.stderr
    return done


@contextmanager
def running(*arguments):
    """The command, meanwhile. It hears Ctrl-C even under nohup, and does not outlive the test."""
    with subprocess.Popen(
        [sys.executable, "-m", "limbench", *map(str, arguments)],
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def assert_right(cells, target):
    verdicts = checker.check_all([cell for cell in cells if not cell.refusal()], target)
    assert verdicts
    assert [
        f"{v.cell}: {v.status}: {v.detail}" for v in verdicts if v.status is not Status.OK
    ] == []
    assert all(verdict.items > 0 for verdict in verdicts)


def slow(*values):
    """A case that runs on a GPU, and on the host only with --slow."""
    return pytest.param(*values, marks=pytest.mark.slow)


def need(*tools):
    for tool in tools:
        if shutil.which(tool) is None:
            pytest.skip(f"{tool} is not installed")


def rows_of(path):
    return list(csv.DictReader(path.read_text().splitlines()))


def copy_variant(name, target, *edits):
    """Each edit is (file, old text, new text)."""
    shutil.copytree(ROOT / "variants" / name, target)
    for file, old, new in edits:
        text = (target / file).read_text()
        assert old in text
        (target / file).write_text(text.replace(old, new))
    return target


def copy_runs(target, *left_out):
    """The committed runs, without what is derived from them."""
    derived = shutil.ignore_patterns("figures", "tables", "report.html", *left_out)
    if (ROOT / "results").is_dir():
        shutil.copytree(ROOT / "results", target, ignore=derived)
    return target
