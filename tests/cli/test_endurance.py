"""Long inputs, Ctrl-C and a full disk."""

import os
import re
import resource
import select
import signal
import subprocess
import sys
from itertools import islice
from pathlib import Path

import pytest

from helpers import PLAIN_C, SMALL_PRIME, limbench
from limbench.harness import store
from watching import wait_for

COMMAND = [sys.executable, "-m", "limbench"]
BENCH = ["bench", str(PLAIN_C), "--params", SMALL_PRIME, "--batch", "64"]


@pytest.fixture
def cache(workdir, monkeypatch):
    monkeypatch.setenv("LIMBENCH_CACHE", str(workdir / "cache"))
    return workdir / "cache"


def leftovers(directory):
    return [path for path in directory.rglob("*") if path.is_file() and path.suffix != ".lock"]


def interrupt(arguments, when, **env):
    """As a terminal does: to the whole group of processes."""
    with subprocess.Popen(
        [*COMMAND, *arguments],
        stderr=subprocess.PIPE,
        text=True,
        env={**os.environ, **env},
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        wait_for(lambda: when(process) or process.poll() is not None)
        os.killpg(process.pid, signal.SIGINT)
        said = process.stderr.read()
    assert "Traceback" not in said
    assert (process.returncode, said.splitlines()[-1]) == (130, "limbench: interrupted")


def compiler(workdir, body):
    """One that has written half a library."""
    script = workdir / "compiler"
    script.write_text(f"#!/bin/sh\necho half > library.so\n{body}\n")
    script.chmod(0o755)
    return str(script)


def test_ctrl_c_in_a_build_leaves_no_library(workdir, cache):
    stuck = compiler(workdir, f"touch '{workdir}/started'; sleep 100")
    interrupt(BENCH, lambda _: (workdir / "started").exists(), CXX=stuck)
    assert leftovers(cache) == []
    assert Path(limbench("build", *BENCH[1:4]).stdout.strip()).read_bytes().startswith(b"\x7fELF")


def test_ctrl_c_while_measuring_leaves_no_run(workdir):
    # This library prints when it is loaded, which is after the build.
    interrupt([*BENCH, "--rounds", "10000"], lambda p: "may print" in p.stderr.readline())
    assert leftovers(workdir) == []


def test_a_full_disk_in_a_build_is_not_the_variant_s_fault(workdir, cache):
    full = compiler(workdir, "echo 'ld: final link failed: No space left on device'; exit 1")
    assert "the disk is full" in limbench(*BENCH, expect=2, env={"CXX": full}).stderr
    assert leftovers(cache) == []


def test_a_write_that_fails_leaves_no_run(workdir):
    """A limit on the size of files makes writes stop short, as a full disk does."""
    limbench("build", *BENCH[1:4])
    done = subprocess.run(
        [*COMMAND, *BENCH],
        capture_output=True,
        text=True,
        env={**os.environ, "PYTHONDONTWRITEBYTECODE": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (700, 700)),
    )
    assert (done.returncode, done.stderr.splitlines()[-1]) == (2, "limbench: File too large")
    assert leftovers(workdir) == []
    assert store.directories(workdir / "results") == []


def test_eval_takes_b1_up_to_its_limit():
    """The time limit is then over 2^31 ms. A point off its curve needs no work."""
    arguments = ["eval", "gmp", "ecm", "--params", 2**127 - 1, "--input", "-", "--b1"]
    done = limbench(*arguments, 3 * 8192, "--timeout", 1e6, stdin="d,x,y\n1,2,3\n")
    assert done.stdout.endswith(",invalid\n")
    assert limbench(*arguments, 2**28, stdin="d,x,y\n").stdout == "gcd,rx,ry,status\n"
    assert "up to 268435456" in limbench(*arguments, 2**28 + 1, stdin="", expect=2).stderr


def test_eval_answers_before_its_input_ends():
    arguments = ["eval", PLAIN_C, "mul", "--params", SMALL_PRIME, "--input", "-"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, *arguments], text=True, **pipes) as process:
        process.stdin.write("a,b\n" + "3,5\n" * 33_000)
        process.stdin.flush()
        assert select.select([process.stdout], [], [], 120)[0]
        process.stdin.close()
        assert process.stdout.read() == "r,status\n" + "0xf,ok\n" * 33_000


@pytest.mark.slow
def test_eval_takes_linear_time_and_constant_memory(workdir):
    def cost(rows):
        with (workdir / "in.csv").open("w") as file:
            file.write("a,b\n")
            file.writelines(f"{2**255 + i:#x},{3**160 + i}\n" for i in range(rows))
        arguments = ["eval", "sos", "mul", "--params", "p256", "--input", "in.csv"]
        with subprocess.Popen([*COMMAND, *arguments], stdout=subprocess.PIPE) as process:
            assert process.stdout.readline() == b"r,status\n"
            # It cannot end before its last rows are read. ru_maxrss would count this process's too.
            early = sum(line.endswith(b",ok\n") for line in islice(process.stdout, rows - 5000))
            status = Path(f"/proc/{process.pid}/status").read_text()
            assert early + process.stdout.read().count(b",ok\n") == rows
            usage = os.wait4(process.pid, 0)[2]
        return usage.ru_utime + usage.ru_stime, int(re.search(r"VmHWM:\s*(\d+)", status)[1])

    limbench("build", "sos", "--params", "p256", "--binding", "run", "--backend", "host")
    # It reads several blocks ahead, so its memory levels off only at about 500,000 rows.
    (short, little), (long, much) = cost(500_000), cost(2_000_000)
    print(f"500,000 rows: {short:.1f} s, {little} KiB; two million: {long:.1f} s, {much} KiB")
    assert long < 6 * short
    assert much < 1.25 * little
