import os
from pathlib import Path

import pytest

from limbench.analysis import stored
from limbench.harness import gpu
from limbench.harness.build import HOST
from support import ROOT

# Tests change directory, and should still find each other's libraries.
os.environ.setdefault("LIMBENCH_CACHE", str(ROOT / "build" / "cache"))
# Or each of the hundreds of commands and workers would compile the package anew.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
# Snakemake's plugin asks SLURM at every start, and a client without a configuration asks DNS.
os.environ.setdefault("SLURM_CONF", os.devnull)


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="run the slow tests on the host too")


def pytest_runtest_setup(item):
    on_gpu = hasattr(item, "callspec") and item.callspec.params.get("backend") == "cuda"
    if item.get_closest_marker("slow") and not on_gpu and not item.config.getoption("--slow"):
        pytest.skip("slow without a GPU; pass --slow")


@pytest.fixture
def device():
    if (found := gpu.find()) is None:
        pytest.skip("needs an NVIDIA GPU, and this machine has none")
    return found


@pytest.fixture(params=["host", "cuda"])
def backend(request):
    if request.param == "cuda":
        request.getfixturevalue("device")
    return request.param


@pytest.fixture
def target(backend):
    return HOST if backend == "host" else gpu.require().arch


@pytest.fixture
def vectors():
    directory = Path(os.environ.get("LIMBENCH_VECTORS") or ROOT.parent / "shared" / "vectors")
    if not directory.is_dir():
        pytest.skip("the public test vectors are absent; set LIMBENCH_VECTORS to their directory")
    return directory


@pytest.fixture(scope="session")
def field():
    """The H200's committed run of the experiment of that name."""
    runs = [run for run in stored.load_runs(ROOT / "results") if run.manifest["name"] == "field"]
    runs = [run for run in runs if run.directory.parent.name == "h200"]
    if not runs:
        pytest.skip("there is no stored run of the experiment `field`")
    return runs[-1]


@pytest.fixture
def workdir(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path
