"""What is read beside the timings: on other architectures, in other locales, and when it fails."""

import json
import subprocess
import time
from types import SimpleNamespace

import pytest

from helpers import PLAIN_C, SMALL_PRIME, rows_of
from limbench.harness.abi import Launch
from limbench.harness.catalog.measures import Measures
from limbench.harness.device import gpu, telemetry
from limbench.harness.measure import counters, pipes, runs
from limbench.harness.measure.plans import Plan, line_up
from limbench.harness.selection import selecting
from limbench.harness.worker.session import Session

# It runs the worker, and reports 1234.5 of each metric that it knows, as its locale writes that.
NCU = """#!/bin/bash
while [ "$1" != --log-file ]; do [ "$1" = --metrics ] && metrics=$2; shift; done
header='"ID","Kernel Name"' values='"0","range"'
for metric in ${metrics//,/ }; do
  header+=",\\"$metric\\""
  [[ $metric =~ $UNKNOWN ]] && values+=',"n/a"' || values+=$(printf ",\\"%'.1f\\"" 12345e-1)
done
printf '%s\\n' "$header" "$values" > "$2"
exec "${@:3}"
"""


@pytest.fixture
def cell():
    return selecting.matrix([f"{PLAIN_C}:fault=none"], ["mul"], [SMALL_PRIME])[0]


@pytest.fixture
def profile(workdir, monkeypatch, cell):
    (ncu := workdir / "ncu").write_text(NCU)
    ncu.chmod(0o755)
    monkeypatch.setattr(counters, "profiler", lambda: ncu)

    def start_and_end(subjects, arch, under):
        with counters.Worker(counters.recipe_for(cell, arch), under=under) as worker:
            worker.finish()

    monkeypatch.setattr(counters, "_launch_each", start_and_end)

    def profiled(arch, unknown):
        monkeypatch.setenv("UNKNOWN", unknown)
        return counters.profile([counters.Subject(cell, 1, Launch(1))], arch)

    return profiled


@pytest.mark.parametrize(
    ("arch", "unknown"),
    [("sm_80", "fmaheavy|subpipe|gmma"), ("sm_90", "subpipe"), ("sm_120", "tensor_op_")],
)
def test_each_architecture_has_every_counter_under_its_own_name(profile, arch, unknown):
    (row,) = profile(arch, unknown)
    for name in counters.METRICS:
        assert row.get(name) == (None if "warpgroup" in name and arch != "sm_90" else 1234.5)
    assert counters.gaps([row], arch, counters.METRICS) == []


def test_a_counter_that_the_gpu_lacks_is_named(profile):
    (note,) = counters.gaps(profile("sm_121", "dram"), "sm_121", counters.METRICS)
    assert note == "On this sm_121, Nsight Compute has no dram_bytes (dram__bytes.sum)."


def test_counters_are_read_under_a_german_locale(workdir, monkeypatch, profile):
    made = ["localedef", "-i", "de_DE", "-f", "UTF-8", workdir / "de_DE.UTF-8"]
    if subprocess.run(made, capture_output=True).returncode != 0:
        pytest.skip("the sources of the locales are not installed")
    monkeypatch.setenv("LOCPATH", str(workdir))
    monkeypatch.setenv("LC_ALL", "de_DE.UTF-8")
    assert subprocess.check_output(["bash", "-c", 'printf "%\'.1f" 12345e-1']) == b"1.234,5"
    assert profile("sm_90", "none")[0]["warp_instructions"] == 1234.5


def fail(*_):
    raise ValueError("unforeseen")


@pytest.mark.parametrize("probes", ["prepare", "measure"])
def test_no_failed_extra_loses_the_timings(tmp_path, monkeypatch, cell, probes):
    monkeypatch.setattr(runs, "device_for", lambda *_: None)
    monkeypatch.setattr(runs, "_has_kernel", lambda _: True)
    monkeypatch.setattr(runs, "_with_sass", list)
    monkeypatch.setattr(pipes, "prepare", lambda _: {})
    extras = [(pipes, probes), (counters, "profile"), (runs, "stored")]
    for module, name in extras:
        monkeypatch.setattr(module, name, fail)
    plan = Plan("x", {cell: Measures()}, profile=True)
    made = runs.make_run(line_up(plan, {}), tmp_path, pipes.measure)
    (row,) = rows_of(made.directory / "measurements.csv")
    assert float(row["ops_per_s"]) > 0
    notes = json.loads((made.directory / "manifest.json").read_text())["notes"]
    assert ["unforeseen" in note for note in notes] == [True] * len(extras)


def test_a_failing_sensor_reads_as_nothing(monkeypatch):
    monkeypatch.setattr(gpu, "require", lambda: gpu.Gpu("Mock", "sm_90", 1, 1, "", 2048))
    monkeypatch.setattr("pynvml.nvmlInit", lambda: None)
    monkeypatch.setattr("pynvml.nvmlDeviceGetHandleByUUID", lambda _: 1)
    for query in ("FieldValues", "ClockInfo", "Temperature", "TotalEnergyConsumption"):
        monkeypatch.setattr(f"pynvml.nvmlDeviceGet{query}", fail)
    monkeypatch.delattr("pynvml.nvmlDeviceGetCurrentClocksThrottleReasons")
    sensors = telemetry.Sensors()
    assert sensors.read() == telemetry.Reading(None, None, None, ())
    assert sensors.mean_watts(iter([True, True, False]).__next__) is None


def test_energy_is_read_while_a_launch_waits_for_its_own_kernels(monkeypatch):
    monkeypatch.setattr(telemetry, "_SETTLING_SECONDS", 0)
    sensors, session = telemetry.Sensors(), Session()
    sensors._ask = lambda _: int(100_000 * time.perf_counter())  # 100 W, in millijoules
    session._sensors = sensors
    session._watch = SimpleNamespace(start=lambda enqueue: enqueue(), seconds=lambda: 0.5)
    session._jobs[1] = SimpleNamespace(enqueue=lambda *_: time.sleep(0.5))
    assert session.joules(1, Launch(), 5) == pytest.approx(10, rel=0.3)
