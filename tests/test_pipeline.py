"""Snakemake draws everything from the stored runs, and can never harm one."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from limbench.analysis import plan
from support import PLAIN_C, ROOT, SMALL_PRIME, copy_runs, limbench, rows_of


def snakemake(*arguments):
    command = [
        sys.executable,
        "-m",
        "snakemake",
        *arguments,
        "-s",
        ROOT / "Snakefile",
        "--cores",
        "2",
    ]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout + done.stderr


def stored_files():
    return {
        path: (path.read_bytes(), path.stat().st_mtime_ns) for path in Path("results").glob("*/*/*")
    }


@pytest.fixture
def project(workdir):
    """The committed run `field`, one more, and experiments cut down to what is quick to build."""
    copy_runs(workdir / "results", "*Z-[!f]*")
    shutil.copytree(PLAIN_C, workdir / "variants" / "plain-c")
    experiments = workdir / "configs" / "experiments"
    experiments.mkdir(parents=True)
    cells = {
        "quick": ("plain-c", SMALL_PRIME),
        **dict.fromkeys(plan.sass_experiments(), ("sos", "rand256")),
    }
    for name, (variant, modulus) in cells.items():
        matrix = f"{{variants: {variant}, ops: mul, params: {modulus}}}"
        (experiments / f"{name}.yaml").write_text(f"summary: small\nmatrices: [{matrix}]")
    limbench("bench", "plain-c", "--params", SMALL_PRIME)
    return workdir


def test_drawing_and_deleting_leave_the_stored_runs_alone(project):
    before, outputs = stored_files(), plan.outputs(Path("results"))
    assert before
    snakemake()
    assert all(path.stat().st_size > 0 for path in outputs)
    assert ["multiplies", "136"] in [
        list(row.values()) for row in rows_of(Path("results/tables/sass-mul.csv"))
    ]
    assert "Nothing to be done" in snakemake()

    source = project / "variants" / "plain-c" / "variant.c"
    source.write_text(source.read_text() + "/* edited */\n")
    planned = snakemake("--dry-run")
    assert "rule build" in planned
    assert "rule sass" not in planned

    for flag in ("--forceall", "--touch", "--delete-temp-output", "--delete-all-output"):
        snakemake(flag)
        assert stored_files() == before
    assert not any(path.exists() for path in outputs)


def test_measuring_only_ever_adds_a_run(project):
    before = stored_files()
    snakemake("measure")
    snakemake("profile", "--forceall")
    snakemake("measure", "--delete-all-output")
    after = stored_files()
    assert before.items() < after.items()
    assert len({path.parent for path in after.keys() - before.keys()}) == 2
