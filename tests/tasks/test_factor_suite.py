"""`limbench time factor`: its counts, its use of GMP-ECM, and its exhibits."""

import random
import re
import shutil
import subprocess
import sys
from math import prod
from pathlib import Path

import gmpy2
import pytest

from limbench import tasks
from limbench.analysis.exhibits import figures, tables
from limbench.analysis.query import plan
from limbench.analysis.query.dataset import Dataset
from limbench.harness.device.gpu import Gpu
from limbench.harness.measure.tasks import Setting
from limbench.harness.support import paths
from limbench.harness.support.errors import UsageError, VariantError
from limbench.harness.tools.factor.plan import Bounds
from limbench.harness.tools.factor.saved import residues
from limbench.tasks.factor import counts, peer, planted

needs_ecm = pytest.mark.skipif(not shutil.which("ecm"), reason="GMP-ECM is not installed")

WITH_GPU = r'''
"""GMP-ECM with GPU code, whose curves the installed one runs in turn."""
import os, re, subprocess, sys
words = sys.argv[1:]
if words == ["-printconfig"]:
    print("WITH_GPU = 1")
elif words[0] != "-gpu":
    os.execvp("ecm", ["ecm", *words])
else:
    curves, first, b1 = int(words[2]), int(words[4][2:]) + SHIFT, int(words[-2])
    for i in range(curves if first > 2 + SHIFT else 0):
        command = ["ecm", "-sigma", f"3:{first + i}", *words[5:]]
        output = subprocess.run(command, capture_output=True, text=True).stdout
        for factor in re.findall(r"found in step 1: (\d+)", output):
            print(f"GPU: factor {factor} found in Step 1 with curve {i} (-sigma 3:{first + i})")
    print(f"Computing {curves} Step 1 took 1ms of CPU time / {curves * b1 // 500}ms of GPU time")
'''


def peer_with_gpu(directory, shift=0):
    program = directory / "ecm"
    program.write_text(f"#!{sys.executable}\nSHIFT = {shift}{WITH_GPU}")
    program.chmod(0o755)
    rival = peer.Peer(program, Setting(None))
    rival._gpu = Gpu("mock", "sm_90", 1, 0, "", 0)
    return rival


def test_intervals_are_those_of_the_tables():
    assert (counts.mean(0).low, counts.mean(0).high) == pytest.approx((0, 3.689), abs=1e-3)
    assert (counts.mean(10).low, counts.mean(10).high) == pytest.approx((4.795, 18.390), abs=1e-3)
    ratio = counts.ratio(5, 5)  # 5 of 10 is a share from 0.1871 to 0.8129
    assert (ratio.low, ratio.value, ratio.high) == pytest.approx((0.2301, 1, 4.345), abs=1e-3)


def test_planted_primes_are_spread_over_their_digits():
    primes = planted.primes(30, 9, rng := random.Random(1))
    assert [p // 10**29 for p in primes] == list(range(1, 10))
    n = planted.number(primes[::3], 512, rng)
    assert n.bit_length() == 512
    assert gmpy2.is_prime(n // prod(primes[::3]))


def test_a_divisor_counts_for_each_planted_prime_in_it():
    hunt = planted.Hunt("", [11, 13], Bounds(10), 5, [11, 11 * 13, 17, 11], 1.0)
    assert (hunt.finds, hunt.trials) == (4, 10)


@needs_ecm
@pytest.mark.slow
def test_the_points_for_its_stage_2_are_those_that_gmp_ecm_saves(tmp_path):
    primes = planted.primes(12, 4, random.Random(2))
    points, finds = peer.after_stage_1(primes, range(70, 100), 2000, Setting(None))
    assert points
    assert finds
    for sigma in range(70, 100):
        command = ["ecm", "-sigma", f"3:{sigma}", "-save", tmp_path / f"{sigma}", "2000", "0"]
        done = subprocess.run(command, input=str(prod(primes)), capture_output=True, text=True)
        found = prod(map(int, re.findall(r"found in step 1: (\d+)", done.stdout)))
        assert found == prod(p for p in primes if (sigma, p) in finds)
        if found == 1:
            assert points[sigma] == residues.parse((tmp_path / f"{sigma}").read_text()).u


@needs_ecm
def test_a_pipeline_counts_every_find_of_both_stages(tmp_path):
    primes = planted.primes(12, 4, random.Random(3))
    hunt = peer_with_gpu(tmp_path).hunt(primes, peer.Effort(2, [20_000], 2))
    assert "GPU" in hunt.by
    assert hunt.seconds == max(hunt.facts["gpu_seconds"], hunt.facts["cpu_seconds"])
    assert 0.5 < hunt.finds / hunt.predicted_finds < 1.6


@needs_ecm
def test_a_peer_that_runs_other_curves_is_caught(tmp_path):
    primes = planted.primes(12, 4, random.Random(3))
    with pytest.raises(VariantError, match="find different primes"):
        peer_with_gpu(tmp_path, shift=1000).hunt(primes, peer.Effort(2, [20_000], 2))


def test_a_program_that_is_not_gmp_ecm_is_refused_at_once(tmp_path):
    with pytest.raises(UsageError, match="not an executable"):
        tasks.measure("factor", tmp_path, quick=True, program=tmp_path / "none")
    with pytest.raises(UsageError, match="not GMP-ECM"):
        tasks.measure("factor", tmp_path, quick=True, program=Path(shutil.which("true")))


@needs_ecm
def test_the_suite_fills_its_exhibits(tmp_path):
    tasks.measure("factor", tmp_path, quick=True)
    data = Dataset(tmp_path)
    theirs, ours = (row for row in data.tasks if row["task"] == "a factor of 12 digits")
    for row in (theirs, ours):
        assert row["seconds"] == pytest.approx(row["job_seconds"] * row["primes"] / row["finds"])
        assert row["seconds_low"] < row["seconds"] < row["seconds_high"]
    gain = ours["gain"].estimate
    assert gain.value == pytest.approx(theirs["seconds"] / ours["seconds"])
    assert gain.low < gain.value < gain.high
    for exhibit in plan.section(paths.CONFIGS / "report/73-factor.yaml").exhibits:
        (figures if exhibit.is_figure else tables).write(exhibit, data, tmp_path)
    assert "GMP-ECM" in (tmp_path / "figures/factor-chance.csv").read_text()
    assert "its kernels alone" in (tmp_path / "tables/factor-share.md").read_text()
