import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from helpers import ROOT
from limbench.analysis.runs import stored
from limbench.harness.build.recipes import HOST
from limbench.harness.device import gpu

# Tests change directory, and should still find each other's libraries.
os.environ.setdefault("LIMBENCH_CACHE", str(ROOT / "build" / "cache"))
# Or each of the hundreds of commands and workers would compile the package anew.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
# Snakemake's plugin asks SLURM at every start, and a client without a configuration asks DNS.
os.environ.setdefault("SLURM_CONF", os.devnull)

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="run the slow tests on the host too")


@pytest.hookimpl(tryfirst=True)  # so that `-m gpu` sees the marks that are added here
def pytest_collection_modifyitems(config, items):
    """What this machine or this call does not run is left out, so that a skip means something."""
    for item in items:
        if "device" in item.fixturenames:
            item.add_marker("gpu")
        if (cases := item.get_closest_marker("slow_cases")) and item.callspec.id in cases.args:
            item.add_marker("slow")

    def is_run(item):
        if item.get_closest_marker("gpu"):
            return gpu.find() is not None
        return config.getoption("--slow") or not item.get_closest_marker("slow")

    config.hook.pytest_deselected(items=[item for item in items if not is_run(item)])
    items[:] = filter(is_run, items)


@pytest.fixture
def device():
    return gpu.require()


@pytest.fixture(params=["host", pytest.param("cuda", marks=pytest.mark.gpu)])
def backend(request):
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
