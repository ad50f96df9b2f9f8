"""Exports, compiled and run as their users would."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

import limbench as package
from helpers import ROOT, copy_runs, limbench, slow
from limbench.commands import export as command
from limbench.harness.abi import Launch
from limbench.harness.build import toolchain
from limbench.harness.build.recipes import HOST
from limbench.harness.catalog import lookup
from limbench.harness.export import directory
from limbench.harness.export.design import Needs
from limbench.harness.export.names import Name
from limbench.harness.measure import tasks
from limbench.harness.operations.named import resolve
from limbench.harness.sass import counts
from limbench.harness.selection import best
from limbench.harness.store import NO_GPU
from limbench.harness.store.hardware import DEFAULT_ARCH
from limbench.harness.support.errors import Status, UsageError, VariantError
from limbench.tasks import export as suite

USER = Path(__file__).with_name("user.cu")
WARNINGS = ["-Wall", "-Wextra"]


@pytest.fixture(scope="module")
def exports(tmp_path_factory):
    place = tmp_path_factory.mktemp("exports") / "with a space"
    done = limbench("export", "hybrid", "--params", "rand256", "--name", "fp", "--output", place)
    assert sorted(done.stdout.splitlines()) == sorted(map(str, place.iterdir()))
    assert package.export("hybrid", "bn254-r", name="fr", output=place) == place / "fr.cuh"
    package.export("hybrid", "secp256k1", name="fq", output=place)
    return place


def compiled(source, exports, work, *flags, arch=None):
    """With no flag but the warnings', and in silence."""
    shutil.copytree(exports, work / "export")
    shutil.copy(source, work / "user.cu")
    if arch:
        tools, own = toolchain.for_gpu(arch), [f"-arch={arch}", "-Xcompiler", ",".join(WARNINGS)]
    else:
        tools, own = toolchain.for_host(), ["-x", "c++", *WARNINGS]
    done = tools.run([*own, *flags, "-Iexport", "user.cu", "-o", "user"], work)
    assert done.returncode == 0, done.stderr
    # The assembler remarks on a block's team in a kernel that has calls.
    assert [line for line in done.stderr.splitlines() if "(C7510)" not in line] == []
    return work / "user"


def printed(*words):
    return [int(line, 16) for line in toolchain.output_of(words).split()]


def users_answers():
    w = sum(word << 32 * i for i, word in enumerate([1, 2, 3, 4, 5, 6, 7, 0xFFFFFFFF]))
    p, r, curve = resolve("rand256").p, resolve("bn254-r").p, resolve("secp256k1").curve
    return [
        (w * w + 42) % p,
        (pow(w, -1, p) - w * w + pow(w, w, p) + pow(w, -3, p) + 1) % p,
        (pow(-7 * w, w % 2**64, r) + 1) % r,
        w * w % curve.p,
        *curve.multiply(w),
        *(0, 0),
        *[2**256 - 1] * 2,
    ]


@pytest.mark.parametrize("arch", [None, DEFAULT_ARCH])
def test_exports_share_a_file_and_compute_in_host_code(exports, tmp_path, arch):
    assert printed(compiled(USER, exports, tmp_path, arch=arch)) == users_answers()


@pytest.mark.parametrize("flags", [[], ["-rdc=true", "--use_fast_math", "-std=c++20"], ["-G"]])
def test_a_lone_thread_computes_on_a_value_from_the_host(exports, tmp_path, device, flags):
    program = compiled(USER, exports, tmp_path, *flags, arch=device.arch)
    assert printed(program, "gpu") == users_answers()


@pytest.mark.slow
def test_fast_math_gives_no_wrong_result_on_the_host(exports, tmp_path):
    done = subprocess.run([compiled(USER, exports, tmp_path, "-Ofast")], capture_output=True)
    assert (done.stdout, done.returncode != 0) == (b"", True)
    assert b"-ffast-math" in done.stderr


def test_an_old_standard_gets_one_error(exports, tmp_path):
    done = toolchain.for_host().run(["-std=c++14", "-xc++", "-E", exports / "fp.cuh"], tmp_path)
    assert done.stderr.count("error:") == 1
    assert "fp.cuh needs -std=c++17" in done.stderr


def test_each_source_says_where_it_came_from(exports):
    for name in ("fq.cuh", "fq-arithmetic.cuh"):
        top = (exports / name).read_text().partition("#")[0]
        wanted = ["hybrid:design=shaped", "secp256k1", hex(resolve("secp256k1").p), "Apache-2.0"]
        assert [each for each in wanted if each not in top] == []
    assert all(str(ROOT) not in file.read_text() for file in exports.iterdir())


def cmake(source, build, *options, cuda=False):
    """With the nvcc that limbench chose, or with none."""
    if shutil.which("cmake") is None:
        pytest.skip("cmake is not installed")
    env = dict(os.environ)
    if cuda:
        nvcc = toolchain.for_gpu(DEFAULT_ARCH).nvcc.resolve()
        env |= {"CUDACXX": str(nvcc), "CUDAFLAGS": f"-L{nvcc.parent.parent / 'lib'}"}
    else:
        options = (*options, "-DCMAKE_CUDA_COMPILER=NOTFOUND")
    for words in (["-S", source, "-B", build, *options], ["--build", build]):
        done = subprocess.run(["cmake", *words], env=env, capture_output=True, text=True)
        assert (done.returncode, done.stderr) == (0, ""), done.stdout


@pytest.mark.parametrize("cuda", [False, slow(True)])
def test_the_example_is_built_by_cmake(exports, tmp_path, cuda):
    cmake(ROOT / "examples" / "export", tmp_path, f"-DEXPORT={exports}", cuda=cuda)
    assert "products are right" in toolchain.output_of([tmp_path / "chains"])


@pytest.mark.slow
@pytest.mark.parametrize("cuda", [False, True])
def test_the_directory_is_a_project_that_tests_each_export(exports, tmp_path, cuda):
    cmake(exports, tmp_path, cuda=cuda)
    assert "0 tests failed out of 3" in toolchain.output_of(["ctest"], cwd=tmp_path)


@pytest.mark.parametrize(
    ("variant", "params"),
    [
        ("hybrid", "rand256"),
        *(slow("hybrid", each) for each in ("secp256k1", "p384", "rand128", "rand512")),
        slow("fold", "rand384"),
        slow("cgbn-style", "rand1024"),
        slow("tensor", "rand2048"),
    ],
)
def test_a_product_costs_what_the_benchmarks_does(tmp_path, variant, params):
    program = suite.build(variant, params, tmp_path, cuda=True)
    record, _ = counts.count(program.cell, program.plan.arch)
    assert 0.8 < program.instructions() / record["per_lane"]["total"] <= 1.1


@pytest.mark.slow
def test_the_suite_times_the_example():
    [timing] = suite.timings(tasks.Setting(None, quick=True))
    assert min(timing.seconds) > 0


@pytest.mark.slow
def test_the_example_and_the_benchmark_take_turns(tmp_path):
    program = suite.build("sos", "rand256", tmp_path, cuda=False)
    assert list(map(len, suite.in_turns(program, 4, Launch(16, 32), HOST))) == [9, 9]


@pytest.mark.parametrize(
    ("variant", "params", "needs"),
    [
        ("fold", "rand256", Needs.BLOCK),
        slow("hybrid", "bls12-377", Needs.THREAD),
        slow("hybrid", "brainpoolp256r1", Needs.THREAD),
        slow("hybrid", "23:1:1:17:3:7:4", Needs.THREAD),
        slow("hybrid", "p521", Needs.THREAD),
        slow("hybrid", "3", Needs.THREAD),
        slow("hybrid", "2^64-1", Needs.THREAD),
        slow("hybrid", "rand2048", Needs.THREAD),
        *(slow(each, "p256", Needs.THREAD) for each in ("twin", "dpf", "madc", "schoolbook")),
        *(slow(each, "rand256", Needs.WARP) for each in ("fp32", "rns")),
        slow("cgbn-style:lanes=4", "p256", Needs.WARP),
        slow("hybrid:design=integer-lanes", "rand1024", Needs.WARP),
        slow("paired", "rand1024", Needs.WARP),
        slow("tensor", "rand2048", Needs.WARP),
    ],
)
def test_a_design_by_name_says_what_it_needs(tmp_path, variant, params, needs):
    done = command.export(variant, params, "fp", tmp_path / "out")
    assert (done.plan.design.needs, done.plan.standard) == (needs, 17)
    assert f"Needs::{needs}>;" in (tmp_path / "out" / "fp.cuh").read_text()
    hardened = ["-O1", "-U_FORTIFY_SOURCE", "-D_FORTIFY_SOURCE=2"]  # as Ubuntu's g++ is
    program = compiled(tmp_path / "out" / "fp-test.cu", tmp_path / "out", tmp_path, *hardened)
    assert "host: 0 of" in toolchain.output_of([program])
    if needs is not Needs.THREAD:
        (tmp_path / "alone.cpp").write_text('#include "out/fp.cuh"\nfp a = fp::load(nullptr);\n')
        refused = toolchain.for_host().run(["-fsyntax-only", "alone.cpp"], tmp_path)
        assert "needs a whole warp or block" in refused.stderr


@pytest.mark.parametrize(
    ("params", "arch", "label"),
    [
        ("rand512", "sm_90", "hybrid:design=paired"),
        slow("rand512", "sm_89", "hybrid:design=integer"),
        slow("rand1024", "sm_90", "cios"),
    ],
)
def test_hybrid_passes_over_what_needs_a_team(params, arch, label):
    design = command.choose(lookup.select("hybrid", arch), resolve(params), arch)
    assert (design.configuration.label, design.needs) == (label, Needs.THREAD)


@pytest.mark.slow
def test_best_passes_over_what_needs_a_team(workdir, capsys):
    known = best.Best(copy_runs(workdir / "results", "h100*"), NO_GPU)
    design = command.choose(known, resolve("rand512"), DEFAULT_ARCH)
    assert design.configuration.label in ("paired:lanes=1", "hybrid:design=paired")
    assert "hybrid chooses" not in capsys.readouterr().err


@pytest.mark.slow
def test_hybrid_refuses_a_width_that_no_thread_holds():
    with pytest.raises(UsageError, match="hybrid:design=tensor"):
        command.choose(lookup.select("hybrid"), resolve("rand4096"), DEFAULT_ARCH)


def own_variant(place, old, new):
    shutil.copytree(ROOT / "examples" / "starter", place)
    text = (place / "field.cuh").read_text()
    assert old in text
    (place / "field.cuh").write_text(text.replace(old, new))
    return str(place)


def test_a_wrong_variant_is_not_written(tmp_path, monkeypatch):
    monkeypatch.setattr(toolchain, "toolkit", lambda arch: None)  # as with g++ alone
    variant = own_variant(tmp_path / "mine", "(N), overflow,", "(N), 0,")
    with pytest.raises(VariantError, match="should be") as raised:
        command.export(variant, "rand256", "fp", tmp_path / "out")
    assert raised.value.status is Status.WRONG
    assert not (tmp_path / "out").exists()


@pytest.mark.slow
def test_a_variant_that_needs_cpp20_gets_it(tmp_path):
    needy = "consteval int two() { return 2; }\n\nstruct Product {"
    variant = own_variant(tmp_path / "mine", "struct Product {", needy)
    done = command.export(variant, "rand64", "fp", tmp_path / "out")
    assert done.plan.standard == 20
    assert "keep their author's" in " ".join(done.files[0].read_text().replace("//", "").split())
    cmake(tmp_path / "out", tmp_path / "build", cuda=True)


def test_only_its_own_unedited_files_are_replaced(tmp_path):
    directory.write(tmp_path, {"a.cuh": "first\n", "a.cmake": "\n"})
    directory.write(tmp_path, {"a.cuh": "second\n", "b.cmake": "\n"})
    assert (tmp_path / "a.cuh").read_text().startswith("second")
    assert "include(a.cmake)\ninclude(b.cmake)" in (tmp_path / "CMakeLists.txt").read_text()

    (tmp_path / "CMakeLists.txt").write_text("project(mine)\n")
    assert directory.write(tmp_path, {"c.cmake": "\n"}) == [tmp_path / "c.cmake"]
    (tmp_path / "a.cuh").write_text("// edited\n" + (tmp_path / "a.cuh").read_text())
    (tmp_path / "mine.cuh").write_text("")
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    for name in ("a.cuh", "mine.cuh"):
        with pytest.raises(UsageError, match=name):
            directory.write(tmp_path, {"new.cuh": "\n", name: "third\n"})
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before
    assert before[tmp_path / "CMakeLists.txt"] == b"project(mine)\n"


@pytest.mark.parametrize(
    "name", ["", "1x", "a-b", "../fp", "fp\n", "a__b", "_F", "é", "uint4", "test", "x" * 65]
)
def test_a_name_is_an_identifier(name):
    with pytest.raises(UsageError, match="name"):
        Name(name)


@pytest.mark.parametrize(
    ("variant", "params", "name", "complaint"),
    [
        ("gmp", "p256", "fp", "not a field"),
        ("sos", "rand1024", "fp", "at most 544 bits"),
        ("sos", "101", "pow", "cannot name an export"),
        slow("sos", "101", "class", "cannot name an export"),
    ],
)
def test_a_mistake_writes_nothing(tmp_path, variant, params, name, complaint):
    with pytest.raises(UsageError, match=complaint):
        command.export(variant, params, name, tmp_path / "out")
    assert not (tmp_path / "out").exists()
