"""`limbench new`, and what a shell offers."""

import resource
import subprocess

import pytest

from helpers import assert_right, copy_variant, limbench, rows_of
from limbench.harness.build import libraries, toolchain
from limbench.harness.build.recipes import HOST, recipe_for
from limbench.harness.catalog import experiments, scaffold
from limbench.harness.selection import selecting
from limbench.harness.support.errors import UsageError


@pytest.mark.parametrize(
    "name",
    ["", "a b", "a_b", "a.b", "..", "../up", "a/b", "/tmp/x", "é", "-x", "a\n", "x" * 65, "all"],
)
def test_a_bad_name_changes_nothing(workdir, name):
    with pytest.raises(UsageError, match="name"):
        scaffold.create(name, "starter")
    assert list(workdir.iterdir()) == []


def test_what_exists_is_left_alone(workdir):
    with pytest.raises(UsageError, match="limbench new my-sos --from sos"):
        scaffold.create("sos", "starter")
    with pytest.raises(UsageError, match="Did you mean sos"):
        scaffold.create("mine", "soss")
    assert list(workdir.iterdir()) == []
    (workdir / "variants" / "empty").mkdir(parents=True)
    assert "exists already" in limbench("new", "empty", expect=2).stderr
    assert [path.name for path in workdir.rglob("*")] == ["variants", "empty"]


def test_a_new_field_joins_the_experiments(workdir):
    scaffold.create("mine", "starter")
    for name in ("quick", "field", "instructions"):
        assert "mine" in {cell.configuration.label for cell in experiments.load(name).cells}


def test_a_copy_compiles_its_own_files_in_its_own_namespace(workdir):
    assert scaffold.create("2nd-Try", "sos").field_template == "variant_2nd_Try::Field"
    (cell,) = selecting.matrix(["2nd-Try"], [], [])
    libraries.build(recipe := recipe_for(cell, HOST))
    files = libraries.files_read(recipe)
    assert workdir / "variants" / "2nd-Try" / "product.cuh" in files
    assert not any("limbench::sos" in file.read_text() for file in files)


def test_a_copy_keeps_the_code_that_it_wraps(workdir):
    edit = ("variant.yaml", "max_bits:", "include_dirs: [., '../é lib']\nmax_bits:")
    original = copy_variant("sos", workdir / "peers" / "theirs", edit)
    copy = scaffold.create("mine", str(original))
    assert copy.include_dirs == (copy.directory, workdir / "peers" / "é lib")


def test_a_library_that_wraps_other_code_is_checked_and_timed(workdir):
    limbench("new", "theirs", "--from", "wrapper")
    limbench("bench", "theirs", "--params", "p521", "--batch", 64)
    (row,) = rows_of(next(workdir.glob("results/*/*/measurements.csv")))
    assert (row["variant"], row["verified"]) == ("theirs", "true")


@pytest.mark.slow
def test_the_starter_is_right_in_every_operation(workdir, target):
    scaffold.create("mine", "starter")
    moduli = ["p521", "p256", "3"] if target == HOST else ["p256"]
    assert_right(selecting.matrix(["mine"], [], moduli, "run", every=True), target)


@pytest.mark.slow
@pytest.mark.parametrize("origin", ["starter", "sos"])
def test_a_new_field_carries_a_curve(workdir, origin):
    scaffold.create("mine", origin)
    assert_right(selecting.matrix(["jacobian:field=mine"], ["point-add"], ["p256"]), HOST)


@pytest.mark.slow
@pytest.mark.parametrize("origin", ["madc", "rns", "gmp", "batch-affine", "ladder-type2"])
def test_a_copy_of_a_variant_that_shares_code_compiles(workdir, origin):
    scaffold.create("copy", origin)
    recipe = recipe_for(selecting.matrix(["copy"], [], [])[0], HOST)
    places = [*recipe.include_dirs, *([gmp.include] if (gmp := toolchain.bundled_gmp()) else [])]
    command = [toolchain.host_compiler(), "-fsyntax-only", *recipe.all_flags, "-xc++", "-"]
    subprocess.run([*command, *(f"-I{p}" for p in places)], input=recipe.text.encode(), check=True)


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("ne", ["new"]),
        ("check my", ["my-own"]),
        ("eval sos wide", ["wide-mul", "wide-sqr"]),
        ("sass sos --params sec", ["secp256k1"]),
        ("run --experiment qu", ["quick"]),
    ],
)
def test_completion(workdir, line, offered):
    scaffold.create("my-own", "starter")
    shell = {"COMP_WORDS": f"limbench {line}", "COMP_CWORD": str(len(line.split()))}
    done = limbench(env={"_LIMBENCH_COMPLETE": "complete_bash", **shell})
    assert done.stdout.split() == offered


def test_help_is_quick():
    """In processor time, which other tests beside this one do not lengthen."""

    def seconds():
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        limbench("--help")
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime

    assert any(seconds() < 0.5 for _ in range(10))
    imported = limbench("--help", env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr.split()
    assert not {"numpy", "pandas", "gmpy2", "yaml", "snakemake"} & set(imported)
