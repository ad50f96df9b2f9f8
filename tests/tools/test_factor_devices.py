"""Where `factor` runs its curves: lists, widths, several GPUs and a cluster."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import gmpy2
import pytest

import one_node_slurm
from helpers import limbench, slow
from limbench.harness.build import libraries
from limbench.harness.pipeline import cluster, factoring, workflow
from limbench.harness.support.errors import UsageError
from limbench.harness.tools.factor.engine import devices, runners, scheduler
from limbench.harness.tools.factor.job import factor_each
from limbench.harness.tools.factor.options import Options
from mock_gpus import plugged_in

HARD = int(gmpy2.next_prime(2**62) * gmpy2.next_prime(2**63))
CLUSTER = f"""
account: {one_node_slurm.ACCOUNT}
gpus:
  big: {{arch: sm_90, partition: gpu, count: 2, cores: 2, minutes: 10}}
"""
ON_MOCK_GPUS = """
import os, threading
from limbench.cli import main
from limbench.harness.tools.factor.engine import devices, runners, scheduler

made, run = devices.Compiled.__init__, runners.LibraryRunner.run
used, both = set(), threading.Event()

def on_gpus(self, *arguments, **keywords):
    made(self, *arguments, **keywords)
    self.gpu = devices.gpu.require()
    self.uuids = devices.gpu.alike(self.gpu)

def watched(self, kit, op, with_bounds, operands):
    used.add(self._uuid)
    both.set() if len(used) == 2 else both.wait(100)
    results = run(self, kit, op, with_bounds, operands)
    shown = open(f"/proc/{self._worker._process.pid}/environ").read().split("\\0")
    os.write(2, "".join(f"{each}\\n" for each in shown if "VISIBLE" in each).encode())
    return results

devices.Compiled.__init__, runners.LibraryRunner.run = on_gpus, watched
runners._THREADS_PER_SM = scheduler._MOST_CURVES = 1
main()
"""
"""The mock runs no kernel, so each of its GPUs gets gmp's library. Neither starts alone."""


@pytest.fixture
def launches(monkeypatch):
    """The words of the kit and the moduli, for each call of stage 1."""
    calls, run = [], runners.LibraryRunner.run

    def watched(self, kit, op, with_bounds, operands):
        if op == "ecm":
            calls.append((kit.words, [modulus for modulus, _ in operands]))
        return run(self, kit, op, with_bounds, operands)

    monkeypatch.setattr(runners.LibraryRunner, "run", watched)
    monkeypatch.setattr(scheduler, "_LONGEST_PYTHON_CURVE", 0)
    monkeypatch.setattr(scheduler, "_BEFORE_COMPILING", 0)
    return calls


def test_a_list_shares_launches_and_each_number_gets_what_it_would_alone(launches, monkeypatch):
    monkeypatch.setattr(runners, "cores", lambda: 256)
    numbers = [
        int(gmpy2.next_prime(2**33 + 999 * i) * gmpy2.next_prime(2**60 << i * 9)) for i in range(12)
    ]
    options = Options(200, 9000, 16, seed=1, all_curves=True)
    together = list(factor_each(list(map(str, numbers)), [], options, backend="host"))
    assert max(len(moduli) for _, moduli in launches) > 4
    assert sum(len(answer.finds) for answer in together) > len(numbers)
    for at in (0, 11):
        (alone,) = factor_each([str(numbers[at])], [], options, backend="host")
        assert alone.finds == together[at].finds


def test_a_cofactor_moves_to_a_narrower_library(launches):
    list(factor_each([str(HARD)], [], Options(2, curves=1), variant="gmp"))  # builds that one
    launches.clear()
    n = HARD * int(gmpy2.next_prime(10**9))
    (answer,) = factor_each([str(n)], [], Options(seed=1, digits=12), variant="gmp")
    assert answer.factors[0] == n // HARD
    assert (launches[0], launches[-1]) == ((5, [n]), (4, [HARD]))


def test_a_library_that_would_only_be_faster_may_fail_to_build(launches, monkeypatch, capsys):
    def run():
        return list(factor_each([str(HARD)], [], Options(500, 0, 200, seed=1), backend="host"))

    def refuse(_recipe):
        raise UsageError("there is no compiler")

    run()
    find = libraries.find
    monkeypatch.setattr(devices, "_SECONDS_BEFORE_AN_EXACT_KIT", -1)
    monkeypatch.setattr(devices, "libraries", SimpleNamespace(build=refuse, find=find))
    devices.libraries.find = lambda recipe: find(recipe) if "256 bits" in recipe.title else None
    assert run()[0].n == HARD
    assert capsys.readouterr().err.count("for 128 bits: there is no compiler") == 1
    devices.libraries.find = lambda _: None
    with pytest.raises(UsageError, match="there is no compiler"):
        run()


@pytest.mark.parametrize("options", [[], slow(["--variant", "edwards-ecm"])])
def test_a_number_too_wide_for_a_gpu_goes_to_gmp(workdir, options):
    n = "1000003*(2^4253-1)"
    done = limbench("factor", n, "--b1", 200, "--seed", 1, *options)
    assert "A GPU takes up to 4096 bits, so 4273 are handed to gmp." in done.stderr
    assert ": factor 1000003 (prime), by curve" in done.stdout


def test_several_gpus_share_one_job(workdir, monkeypatch):
    arguments = ["factor", HARD, "--b1", 100, "--b2", 0, "--curves", 3000, "--save", "saved"]
    command = [sys.executable, "-c", ON_MOCK_GPUS, *map(str, arguments), "--variant", "gmp"]
    with plugged_in(["H100", "A100", "H100"], workdir / "driver", monkeypatch) as uuids:
        done = subprocess.run(
            [*command, "--all-curves"], capture_output=True, text=True, check=True
        )
    assert "on 2 x NVIDIA H100" in done.stderr
    used = {line.split("=")[1] for line in done.stderr.splitlines() if "VISIBLE" in line}
    assert used == {uuids[0], uuids[2]}
    saved = Path("saved").read_text().splitlines()
    curves = [int(line.split("curve ")[1].split()[0].strip(";")) for line in saved]
    assert sorted(curves) == list(range(3000))


@pytest.fixture
def project(workdir, monkeypatch):
    monkeypatch.setenv("SLURM_CONF", os.devnull)
    cluster.DEFAULT.parent.mkdir()
    cluster.DEFAULT.write_text(CLUSTER)
    return workdir


@pytest.mark.slow
def test_a_job_runs_through_the_slurm_profile(project, monkeypatch):
    pytest.importorskip("snakemake_executor_plugin_slurm_jobstep", reason="needs the extra `slurm`")
    settings = shutil.copytree(workflow.profiles()["slurm"], project / "mine") / "config.yaml"
    haste = settings.read_text().replace("checks: 10", "checks: 1")
    settings.write_text(f"{haste}slurm-status-command: squeue\n")  # this one has no accounting
    with one_node_slurm.running(["h100", "h100b"], monkeypatch):
        options = ["--profile", "./mine", "--format", "json", "--backend", "host"]
        done = limbench("factor", "-", "1", *options, stdin="1000003*(2^89-1)\n", expect=2)
        (job,) = one_node_slurm.job_records()
    assert json.loads(done.stdout)["factors"] == ["1000003", str(2**89 - 1)]
    assert "argument 2: a number to factor must be at least 2" in done.stderr
    assert (job["JobState"], job["Partition"], job["TimeLimit"]) == ("COMPLETED", "gpu", "00:10:00")
    assert job["TresPerJob"].endswith("gpu:2")


def test_a_job_that_outlasts_its_time_limit_is_submitted_again(project, monkeypatch, capsys):
    turns = []

    def on_a_node(_snakefile, _profile, settings):
        turn = factoring.Turn.load(**{"directory": settings["turn"], "cluster": cluster.DEFAULT})
        timeout, _, seconds, *command = turn.command()
        turns.append(seconds)
        with turn.answers.open("w") as out, turn.messages.open("w") as log:
            limit = "0.01" if len(turns) == 1 else seconds
            status = subprocess.run([timeout, limit, *command], stdout=out, stderr=log).returncode
        return turn.status.write_text(f"{status}\n") > 0

    monkeypatch.setattr(workflow, "submit", on_a_node)
    assert factoring.submit([15], ["--seed=1"], "slurm", None) == 0
    assert turns == ["480", "480"]
    assert capsys.readouterr().out.endswith("15 = 3 * 5\n")

    monkeypatch.setattr(workflow, "submit", lambda *_: False)
    with pytest.raises(UsageError, match="run the same command again"):
        factoring.submit([15], [], "slurm", None)
