"""The workers that `limbench.evaluate` keeps, and the choices that it recalls."""

import os
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import limbench
from helpers import PLAIN_C, SMALL_PRIME
from limbench.harness.device import gpu
from limbench.harness.support import processes
from limbench.harness.tools.evaluate import Evaluation, recall
from limbench.harness.worker import idle
from watching import children_of, state_of, wait_for

PROGRAM = f"""
import os, limbench
def product(a):
    return limbench.evaluate("{PLAIN_C}", "mul", [(a, 7)], "{SMALL_PRIME}")[0]
"""


@pytest.fixture(autouse=True)
def afresh(monkeypatch):
    idle.release()
    monkeypatch.setattr(recall, "_SETTLED_NANOSECONDS", 0)
    monkeypatch.setattr(recall, "_recalled", {})
    yield
    idle.release()


def product(a=6, variant=PLAIN_C):
    return limbench.evaluate(variant, "mul", [(a, 7)], SMALL_PRIME)[0]


def workers(parent=None):
    children = children_of(parent or os.getpid())
    return {pid for pid, command in children.items() if b"worker.session" in command}


def test_a_second_call_starts_nothing_and_chooses_nothing(monkeypatch):
    assert product() == 42
    (worker,) = workers()
    monkeypatch.delattr(Evaluation, "evaluator")
    assert product(3) == 21
    assert workers() == {worker}


def test_a_worker_that_was_killed_while_idle_is_replaced():
    product()
    (worker,) = workers()
    os.kill(worker, signal.SIGKILL)
    os.waitid(os.P_PID, worker, os.WEXITED | os.WNOWAIT)
    assert product() == 42


def test_an_interrupted_call_leaves_no_answer_for_the_next(monkeypatch):
    def interrupted(*_):
        raise KeyboardInterrupt

    product()
    with monkeypatch.context() as patched, pytest.raises(KeyboardInterrupt):
        patched.setattr(processes, "answers_within", interrupted)
        product(1)
    assert not workers()
    assert product(2) == 14


def test_threads_get_their_own_answers_and_few_workers_stay(monkeypatch):
    monkeypatch.setattr(idle, "MOST_KEPT", 2)
    with ThreadPoolExecutor(3) as threads:
        assert list(threads.map(product, range(9))) == [7 * a for a in range(9)]
    assert 1 <= len(workers()) <= 2


def test_an_edit_or_another_directory_is_seen_at_the_next_call(workdir, monkeypatch):
    mine = workdir / "first" / "variants" / "mine"
    shutil.copytree(PLAIN_C, mine)
    monkeypatch.chdir(workdir / "first")
    assert [product(variant="mine") for _ in range(2)] == [42, 42]
    monkeypatch.chdir(workdir)
    with pytest.raises(limbench.UsageError, match="unknown variant"):
        product(variant="mine")
    monkeypatch.chdir(workdir / "first")
    (source,) = mine.glob("*.c")
    source.write_text(source.read_text() + "\n#error edited\n")
    with pytest.raises(limbench.VariantError, match="edited"):
        product(variant="mine")


def test_a_forked_child_neither_uses_nor_ends_the_worker_and_a_kill_does():
    script = f"""{PROGRAM}
product(1), print(flush=True), input()
if os.fork() == 0:
    raise SystemExit(product(2))
print(os.waitstatus_to_exitcode(os.wait()[1]), product(3), flush=True), input()
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script], text=True, **pipes) as program:
        try:
            program.stdout.readline()
            (worker,) = workers(program.pid)
            print(file=program.stdin, flush=True)
            assert program.stdout.readline() == "14 21\n"
            assert workers(program.pid) == {worker}
        finally:
            program.kill()
    wait_for(lambda: state_of(worker) is None)


def test_an_idle_worker_leaves_the_gpu_to_a_timing(device):
    assert limbench.evaluate("sos", "mul", [(6, 7)], "p256", backend="cuda") == [42]
    kept = workers()
    with gpu.reserved(device, alone=True):
        assert len(kept) == 1
    assert limbench.evaluate("sos", "mul", [(6, 8)], "p256", backend="cuda") == [48]
    assert workers() == kept
