"""The tutorials, as a newcomer follows them in an empty directory. The steps come from the pages.

docs/contributing.md says how a page writes a command, its output, a file and an edit.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import zipfile
from importlib.util import find_spec
from pathlib import Path

import pytest

from helpers import ROOT
from limbench.analysis.query import plan
from limbench.harness.build import toolchain
from limbench.harness.device import gpu

TUTORIALS = {page.stem: page for page in sorted(ROOT.glob("docs/tutorials/*.md"))}
PACKAGED = ["analysis", "configs", "examples", "harness", "limbench", "profiles", "variants"]
PIP = ["-m", "pip", "--quiet", "--disable-pip-version-check"]
FAILS = "exit status 1"


def blocks_of(page):
    return re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


def commands_in(block):
    """Each as (command, remark, lines of its output)."""
    for part in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
        line, *output = part.splitlines()
        command, _, remark = line.partition("   # ")
        yield command, remark, output


def pattern_of(line, *, exact_counts):
    words = (re.escape(word).replace("…", ".*") for word in line.split())
    pattern = r"\s+".join(words)
    return rf"^\s*{pattern if exact_counts else re.sub(r'[0-9]+', '.*', pattern)}\s*$"


def follow(page, project, env, *, on_gpu, patient=False):
    nvcc = toolchain.choose("sm_90").chosen
    runs_here = {
        "": True,
        FAILS: True,
        "takes a minute": patient,
        "takes minutes": patient,
        "needs a GPU": on_gpu,
        "needs a GPU and CuPy": on_gpu and find_spec("cupy"),
        "needs nvcc on the PATH": nvcc,
    }
    # A GPU node needs no Snakemake, and so cannot show what depends on it.
    absent = [] if find_spec("snakemake") else ["limbench run", "results/figures"]
    if nvcc:
        env = {**env, "PATH": f"{env['PATH']}:{nvcc.toolchain.nvcc.parent}"}
    env = env if on_gpu else {**env, "CUDA_VISIBLE_DEVICES": ""}
    definitions = []
    for kind, block in blocks_of(page):
        if kind == "diff":
            file, old, new = block.removeprefix("--- ").splitlines()
            text = (project / file).read_text()
            assert text.count(old[1:]) == 1
            (project / file).write_text(text.replace(old[1:], new[1:]))
        elif kind != "console":
            file = project / re.match(r"(?:#|//) (\S+)\n", block)[1]
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(block)
        for command, remark, expected in commands_in(block):
            if not runs_here[remark] or any(words in command for words in absent):
                continue
            if re.match(r"\w+(=|\(\))", command):  # a variable or a function, for later commands
                definitions.append(command)
                continue
            script = ["bash", "-e", "-o", "pipefail", "-c", "\n".join([*definitions, command])]
            done = subprocess.run(script, cwd=project, env=env, capture_output=True, text=True)
            said = done.stdout + done.stderr
            assert done.returncode == (remark == FAILS), f"{command}\n{said}"
            # The page has the instructions of the pinned compiler.
            exact = "limbench sass" not in command or nvcc.version.startswith("13.0.")
            for line in expected:
                pattern = pattern_of(line, exact_counts=exact)
                assert re.search(pattern, said, re.MULTILINE), f"{command}: {line}\n{said}"


def environment(bin_directory, package):
    """In which `python` and `limbench` are this interpreter's, with that package."""
    bin_directory.mkdir()
    for name, arguments in (("python", ""), ("limbench", "-m limbench")):
        script = bin_directory / name
        script.write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} {arguments} "$@"\n')
        script.chmod(0o755)
    search = os.pathsep.join(filter(None, [str(package), os.environ.get("PYTHONPATH")]))
    return {**os.environ, "PYTHONPATH": search, "PATH": f"{bin_directory}:{os.environ['PATH']}"}


@pytest.mark.parametrize("name", TUTORIALS)
def test_a_tutorial(name, backend, tmp_path):
    project = tmp_path / "my pâper"
    project.mkdir()
    follow(TUTORIALS[name], project, environment(tmp_path / "bin", ROOT), on_gpu=backend == "cuda")


def test_a_tutorial_runs_each_of_the_readmes_commands():
    shown = {
        command
        for page in TUTORIALS.values()
        for _, block in blocks_of(page)
        for command, *_ in commands_in(block)
    }
    lines = (line for _, block in blocks_of(ROOT / "README.md") for line in block.splitlines())
    commands = {line.partition("#")[0].strip() for line in lines if line.startswith("limbench ")}
    assert commands
    assert commands - shown == set()


def succeed(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    """Since building a wheel writes into the tree."""
    root = tmp_path_factory.mktemp("clone")
    for name in PACKAGED:
        junk = shutil.ignore_patterns("__pycache__")
        shutil.copytree(ROOT / name, root / name, symlinks=True, ignore=junk)
    for name in ("pyproject.toml", "README.md", "LICENSE", "Snakefile"):
        shutil.copy(ROOT / name, root)
    return root


@pytest.fixture(scope="module")
def wheel(clone):
    if gpu.find():
        pytest.skip("building a wheel needs a package index, which a GPU node may not reach")
    succeed(sys.executable, *PIP, "wheel", "--no-deps", "--wheel-dir", clone / "dist", clone)
    (built,) = clone.glob("dist/limbench-*.whl")
    return built


def small_experiments(project, variants, modulus):
    """In place of the package's, whose libraries take minutes to build."""
    directory = project / "configs" / "experiments"
    directory.mkdir(parents=True)
    for name in ("quick", *plan.sass_experiments()):
        matrix = f"{{variants: {variants}, ops: mul, params: {modulus}}}"
        (directory / f"{name}.yaml").write_text(f"summary: small\nmatrices: [{matrix}]\n")


def files_under(directory):
    return {file for file in directory.rglob("*") if "__pycache__" not in file.parts}


def test_a_wheel_has_every_file_and_one_package(clone, wheel):
    names = set(zipfile.ZipFile(wheel).namelist())
    sources = (file for name in PACKAGED for file in (clone / name).rglob("*") if file.is_file())
    wanted = {f"limbench/{str(f.relative_to(clone)).removeprefix('limbench/')}" for f in sources}
    assert wanted - names == set()
    assert {name.split("/")[0] for name in names if ".dist-info/" not in name} == {"limbench"}


@pytest.mark.slow
@pytest.mark.parametrize("name", TUTORIALS)
def test_a_whole_tutorial_from_a_wheel(name, wheel, tmp_path):
    site, home, project = (tmp_path / name for name in ("sité packages", "home", "my pâper"))
    succeed(sys.executable, *PIP, "install", "--no-deps", "--no-compile", "--target", site, wheel)
    home.mkdir()
    small_experiments(project, "sos", "rand256")
    env = environment(tmp_path / "bin", site) | {"HOME": str(home)}
    env = {name: value for name, value in env.items() if not name.startswith("XDG_")}
    installed = files_under(site)
    listed = json.loads(succeed(site / "bin" / "limbench", "list", "--json", cwd=home, env=env))
    assert all(Path(variant["path"]).is_relative_to(site) for variant in listed)

    follow(TUTORIALS[name], project, env, on_gpu=False, patient=True)
    assert list(home.iterdir()) == []
    assert files_under(site) == installed


@pytest.mark.slow
def test_the_main_job_from_a_git_url_in_a_new_environment(clone, tmp_path):
    repository = shutil.copytree(clone, tmp_path / "repository", symlinks=True)
    shutil.copy(ROOT / ".gitignore", repository)
    git = ["git", "-C", repository, "-c", "user.name=test", "-c", "user.email=test@example.org"]
    for arguments in (["init"], ["add", "."], ["commit", "--message", "All"]):
        succeed(*git, *arguments)
    binaries, project = tmp_path / "environment" / "bin", tmp_path / "paper"
    succeed(sys.executable, "-m", "venv", binaries.parent)
    url = f"limbench[cuda] @ git+file://localhost{repository}"
    succeed(binaries / "python", *PIP, "install", "--no-compile", url)

    small_experiments(project, "sos", "rand256")
    succeed(binaries / "limbench", "run", "--no-measure", cwd=project)
    assert "sos" in Path(project, "results", "tables", "sass-mul.csv").read_text()
    assert (project / "results" / "report.html").stat().st_size > 0
