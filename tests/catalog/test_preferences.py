"""A knob that is left open takes the first value that suits the problem and the GPU."""

import re

import pytest

from helpers import copy_variant, slow
from limbench.commands import check, sass
from limbench.harness.build import libraries
from limbench.harness.build.recipes import recipe_for
from limbench.harness.catalog import experiments, lookup
from limbench.harness.catalog.cells import expand
from limbench.harness.device import gpu
from limbench.harness.operations import named
from limbench.harness.operations.registry import operation
from limbench.harness.selection import best
from limbench.harness.selection.query import Query
from limbench.harness.support.errors import UsageError

FAST_FP64 = ["sm_90", "sm_100"]
SLOW_FP64 = ["sm_75", "sm_80", "sm_86", "sm_89", "sm_120"]
COMPILED_FOR = pytest.mark.parametrize("archs", [["sm_89", "sm_90"], slow(SLOW_FP64 + FAST_FP64)])


def default(variant, op, params, arch=None, binding=None):
    (cell,) = Query([variant], [op], [params], binding).cells(arch=arch)
    assert not cell.refusal("cuda")
    return cell


def choice(*arguments, **options):
    """The field and the design, where there is either."""
    label = default(*arguments, **options).configuration.label
    return " ".join(re.findall(r"(?:field|design)=([\w-]+)", label))


def plug_in(monkeypatch, arch):
    monkeypatch.setattr(gpu, "_probe", lambda: gpu.Gpu("Mock", arch, 1, 1, "Mock", 2048))


@pytest.mark.parametrize(
    ("variant", "op", "params", "fast", "slow"),
    [
        ("hybrid", "mul", "rand192", "paired", "integer"),
        ("hybrid", "exp", "rand1024", "paired-lanes", "integer-lanes"),
        ("hybrid", "exp", "rand1536", "fp64", "integer-lanes"),
        ("hybrid", "exp", "rand4096", "tensor", "tensor"),
        ("jacobian", "point-mul", "sm2", "hybrid shaped", "hybrid shaped"),
        ("batch-affine", "base-mul", "sm2", "hybrid shaped", "hybrid shaped"),
        ("edwards-ecm", "ecm", "ecm192", "hybrid paired", "sos"),
        ("edwards-ecm", "ecm", "ecm128", "sos", "sos"),
    ],
)
def test_the_default_follows_the_fp64_pipe(variant, op, params, fast, slow):
    assert {choice(variant, op, params, arch) for arch in [*FAST_FP64, "sm_90a"]} == {fast}
    assert {choice(variant, op, params, arch) for arch in SLOW_FP64} == {slow}


@pytest.mark.parametrize(
    ("variant", "op", "params", "archs"),
    [
        ("hybrid", "mul", "rand256", ""),
        ("hybrid", "add", "rand1024", ""),
        ("hybrid", "sqr", "rand256", "80 90 100"),
        ("hybrid", "mul", "rand384", "75 80 86 89 90 100 120"),
        ("hybrid", "exp", "rand1024", "75 80 86 89 90 100 120"),
        ("hybrid", "exp", "rand2048", "80 90 100"),
        ("edwards-ecm", "ecm", "ecm256", "80 90 100"),
        ("edwards-ecm", "ecm", "ecm1024", "75 80 86 89 90 100 120"),
    ],
)
def test_one_modulus_is_folded_where_the_tensor_cores_pay(variant, op, params, archs):
    every = [*FAST_FP64, *SLOW_FP64, "sm_103"]
    folding = {arch for arch in every if choice(variant, op, params, arch, "run") == "fold"}
    assert folding == {f"sm_{number}" for number in archs.split()}


@COMPILED_FOR
def test_the_fold_multiplies_matrices_on_each_architecture_and_spares_the_multiplier(archs):
    counts = sass.count(Query(["hybrid"], ["mul"], ["rand384"]), archs)
    assert len(counts) == len(archs)
    for each in counts:
        opcodes = each.record["opcodes"]
        used = {name.partition(".")[0] for name in opcodes}
        assert used & {"IMMA", "IGMMA", "DFMA"} == {
            "IGMMA" if each.record["arch"] == "sm_90" else "IMMA"
        }
        assert sum(n for name, n in opcodes.items() if name.startswith("IMAD.WIDE")) <= 12 * 13


def test_a_field_beneath_an_algorithm_suits_the_gpu_too():
    assert choice("jacobian", "ecdh", "p256", "sm_90", "run") == "hybrid paired"
    assert choice("jacobian", "ecdh", "p256", "sm_89", "run") == "hybrid integer"


@pytest.mark.parametrize(
    ("arch", "narrowest"), [("sm_80", 2048), ("sm_89", 3072), ("sm_103", 8192), ("sm_999", 8192)]
)
def test_slow_tensor_cores_and_unknown_ones_take_over_later(arch, narrowest):
    for bits in (1024, 2048, 3072, 4096, 8192):
        expected = "tensor" if bits >= narrowest else "integer-lanes"
        assert choice("hybrid", "exp", f"rand{bits}", arch) == expected


@COMPILED_FOR
def test_the_default_has_no_fp64_instruction_where_that_pipe_is_slow(archs):
    counts = sass.count(Query(["hybrid"], ["mul"], ["rand192"]), archs)
    assert [each.record["arch"] for each in counts] == archs
    for each in counts:
        used = {name.partition(".")[0] for name in each.record["opcodes"]}
        fp64 = {"DFMA", "DMUL", "DADD"}
        assert used & fp64 == (fp64 if each.record["arch"] in FAST_FP64 else set())


def test_a_value_that_is_named_is_taken_anywhere():
    assert choice("hybrid:design=paired", "mul", "rand256", "sm_89") == "paired"
    assert choice("edwards-ecm:field=twin", "ecm", "ecm128", "sm_89") == "twin"


def test_the_gpu_that_is_found_decides_unless_an_architecture_is_named(monkeypatch):
    plug_in(monkeypatch, "sm_89")
    assert choice("edwards-ecm", "ecm", "ecm280") == "sos"
    assert choice("edwards-ecm", "ecm", "ecm280", "sm_90") == "twin"
    for_tools = best.for_this_machine(lookup.select("hybrid"), None)
    cell, _ = best.choose(for_tools, operation("mul"), named.resolve("rand192"), [])
    assert cell.configuration.label == "hybrid:design=integer"


def test_build_and_experiments_take_the_architecture(workdir):
    matrix = "{variants: hybrid, ops: mul, params: rand192}"
    (workdir / "mine.yaml").write_text(f"summary: mine\nmatrices: [{matrix}]\n")
    (cell,) = experiments.load("mine.yaml", "sm_89").cells
    assert cell.configuration.label == "hybrid:design=integer"
    _, built = check.build(Query(experiment="mine.yaml"), arch="sm_89")
    assert built == [libraries.find(recipe_for(cell, "sm_89"))]


@pytest.mark.parametrize(
    ("variant", "op", "params", "field"),
    [
        ("jacobian", "ecdh", "sm2", "special"),
        ("jacobian", "ecdh", "p384", "sos"),
        ("edwards-ecm", "ecm", "ecm280", "sos"),
        ("edwards-ecm", "ecm", "ecm1024", "cios"),
    ],
)
def test_the_host_keeps_the_light_fields(variant, op, params, field):
    (cell,) = expand(
        best.for_this_machine(lookup.select(variant), "host"), operation(op), named.resolve(params)
    )
    assert cell.configuration.fields[0].variant.name == field


def test_the_cells_of_a_stored_experiment_do_not_depend_on_the_gpu():
    for name in ("across-gpus", "blocks", "curves", "signatures", "ecm-widths", "gecc-steps"):
        assert experiments.load(name, "sm_89").cells == experiments.load(name, "sm_90").cells


def test_for_ops_binds_a_field_beneath_an_algorithm(workdir):
    edit = ("variant.yaml", "max_bits: 544", "max_bits: 544\nfor_ops: [mul, ecm]")
    copy_variant("sos", workdir / "variants" / "partial", edit)
    default("edwards-ecm:field=partial", "ecm", "ecm280")
    (cell,) = Query(["jacobian:field=partial"], ["ecdh"], ["p256"]).cells()
    assert cell.refusal() == "partial serves only mul, ecm"


def test_specific_instructions_are_asked_for_on_their_architecture_alone():
    cell = default("edwards-ecm:field=fold", "ecm", "ecm512")
    assert "-gencode=arch=compute_90a,code=sm_90a" in recipe_for(cell, "sm_90").all_flags
    assert "-gencode=arch=compute_100,code=sm_100" in recipe_for(cell, "sm_100").all_flags


def test_an_unknown_need_is_a_mistake(workdir):
    edit = ("variant.yaml", "{fp64: 64}", "{fp46: 64}")
    copy_variant("hybrid", workdir / "variants" / "mine", edit)
    with pytest.raises(UsageError, match=r"line \d+.*fp46"):
        lookup.select("mine")
