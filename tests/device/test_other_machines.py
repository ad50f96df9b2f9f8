"""GPUs, drivers and settings other than an H100's, against mocks of the drivers."""

import json
import subprocess
import sys

import pytest

from helpers import PLAIN_C, SMALL_PRIME, limbench, rows_of
from limbench.harness.build import toolchain
from mock_gpus import compile_mock, plugged_in


@pytest.fixture
def machine(workdir, monkeypatch):
    with plugged_in(["Mock"], workdir / "driver", monkeypatch):
        compile_mock("timed_driver.c", workdir / "driver" / "libcuda.so.1")
        yield


@pytest.fixture
def timed(workdir, machine):
    """A variant that computes on the CPU, and is timed as if it were on the GPU."""
    (variant := workdir / "mine").mkdir()
    for file in PLAIN_C.iterdir():
        text = file.read_text().replace("LIMBENCH_ON_CPU", "LIMBENCH_ON_CUDA")
        (variant / file.name).write_text(text)
    return variant


@pytest.mark.parametrize("command", [["doctor"], ["bench", "sos"], ["check", "sos"]])
@pytest.mark.parametrize(
    ("machine_has", "remedy"),
    [
        ({"MOCK_CUDA": "11040"}, "Install driver 5"),
        ({"MOCK_SM": "70"}, "CUDA 13 has dropped sm_70"),
    ],
)
@pytest.mark.slow_cases(
    "machine_has0-Install driver 5-command0", "machine_has1-CUDA 13 has dropped sm_70-command0"
)
def test_an_old_driver_or_gpu_is_named_at_once(machine, command, machine_has, remedy):
    if "MOCK_SM" in machine_has and toolchain.toolkit("sm_70"):
        pytest.skip("this machine's nvcc still compiles for sm_70")
    done = limbench(*command, env=machine_has, expect=2)
    assert remedy in done.stdout + done.stderr


@pytest.mark.parametrize(("instant", "watts"), [("1", "300.0"), ("0", "None")])
def test_power_is_never_the_mean_of_a_second(machine, monkeypatch, instant, watts):
    monkeypatch.setenv("MOCK_POWER_INSTANT", instant)
    code = "from limbench.harness.device.telemetry import Sensors; print(Sensors().read().power_w)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == watts


def test_rivals_are_timed_on_a_gpu_that_serves_one_process(workdir, timed):
    exclusive = {"MOCK_COMPUTE_MODE": "3", "MOCK_CONTEXT": str(workdir / "context")}
    rivals = [f"{timed}:fault=none", f"{timed}:fault=slow"]
    limbench("bench", *rivals, "--params", SMALL_PRIME, env=exclusive)
    (run,) = workdir.glob("results/mock/*")
    assert [row["verified"] for row in rows_of(run / "measurements.csv")] == ["true", "true"]
    assert "exclusive-process" in json.loads((run / "manifest.json").read_text())["notes"][0]


@pytest.mark.parametrize(
    ("gpus", "said"), [("2", "OpenCL error -1001"), ("1", "the GPU that CUDA uses")]
)
def test_opencl_opens_cuda_s_gpu_and_no_other(workdir, machine, gpus, said):
    driver = compile_mock("opencl.c", workdir / "opencl.so")
    (workdir / "mock.icd").write_text(str(driver))
    env = {"OCL_ICD_VENDORS": str(workdir), "MOCK_OPENCL_GPUS": gpus}
    command = ["eval", "ladder-opencl:device=gpu", "base-mul", "--params", "p256", "--input", "-"]
    assert (
        said in limbench(*command, stdin="k\n1\n", env=env, expect=1 if gpus == "2" else 2).stderr
    )
