"""Parameters, experiments and manifests, as people write them."""

import shutil
import textwrap
import time

import pytest

from helpers import PLAIN_C
from limbench.harness.catalog import experiments, lookup
from limbench.harness.inputs.numbers import parse_integer
from limbench.harness.operations import named
from typed import refused, saved

TOY_CURVE = "p: 23\na: 1\nb: 4\ngx: 0\ngy: 2\nn: 29\n"


def test_a_curve_as_a_standard_gives_it(workdir):
    plain = named.resolve(str(saved(TOY_CURVE, "plain.yaml")))
    saved("Name: toy\nh: 01\nseed: C49D3608 86E70493\n" + TOY_CURVE.replace("g", "G"), "toy.txt")
    assert named.resolve("toy.txt") == plain
    assert plain.curve.generator == (0, 2)
    with refused("line 7: the cofactor h is the number of points over n"):
        named.resolve(str(saved(TOY_CURVE + "h: 0\n")))
    with refused("'gx' is repeated"):
        named.resolve(str(saved(TOY_CURVE + "Gx: 8\n")))


def test_the_standards_names_of_a_curve():
    for name in ("P-256", "NIST P-256", "nistp256", "secp256r1", "prime256v1"):
        assert named.resolve(name).name == "p256"
    assert named.resolve("secp521r1").name == "p521"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("secp160r1", "unknown parameter name 'secp160r1'"),
        ("rand100", "a multiple of 32"),
    ],
)
def test_what_names_no_modulus(text, message):
    with refused(message):
        named.resolve(text)


def test_a_list_of_numbers_is_never_misread(workdir):
    def batches(text):
        matrices = "matrices: {variants: gmp, ops: mul, params: p256}"
        file = saved(f"summary: small\nbatches: {text}\n{matrices}", "SMALL.YAML")
        return list(next(iter(experiments.load(str(file)).measures.values())).batches)

    assert batches("[128,256, 1 000 000, 65_536, 2^20, 3M]") == [
        128,
        256,
        10**6,
        65536,
        2**20,
        3 * 10**6,
    ]
    for text in ("1024 65536", "[128 256]", "[1,024]"):
        with refused("line 2: batches: "):
            batches(text)


def test_an_experiment_without_cells_is_refused(workdir):
    with refused("line 2: no variant takes"):
        experiments.load(str(saved("summary: none\nmatrices: []", "none.yaml")))


@pytest.mark.parametrize("line", ["flags: -DONE -DTWO", "libraries: gmp m"])
def test_a_manifest_s_list_is_not_taken_for_one_word(workdir, line):
    directory = shutil.copytree(PLAIN_C, workdir / "mine")
    with (directory / "variant.yaml").open("a") as file:
        print(line, file=file)
    with refused("needs a list"):
        lookup.find("./mine")


def test_a_near_miss_for_a_variant_says_what_is_needed(workdir):
    with refused(f"goes by its directory, {PLAIN_C}"):
        lookup.find(str(PLAIN_C / "variant.yaml"))
    (workdir / "variants" / "mine").mkdir(parents=True)
    with refused("there is no variants/mine/variant.yaml"):
        lookup.find("mine")


@pytest.mark.parametrize("text", ["2^255-19", "2**127-1", "(10^37-1)/9", "20!+1", "13#+1"])
def test_a_modulus_may_be_an_expression_anywhere(workdir, text):
    p = parse_integer(text)
    assert named.resolve(text).p == named.resolve(str(saved(f"p: {text}", "p.yaml"))).p == p
    assert moduli(text) == moduli(f"[{text}]") == [p]
    assert named.resolve(f"{text}-b1000").numbers == {"p": p, "b1": 1000, "done": 1}


def moduli(text):
    matrices = f"matrices:\n- variants: gmp\n  ops: mul\n  params: {text}\n"
    cells = experiments.load(str(saved(f"summary: s\n{matrices}", "e.yaml"))).cells
    return [cell.problem.params.p for cell in cells]


def test_two_moduli_are_never_read_as_one(workdir):
    assert moduli("[101, 103]") == [101, 103]
    assert moduli("1 000 003") == [1000003]
    assert moduli("0xffffffff 00000001") == [2**64 - 2**32 + 1]
    for text in ("101 103", "0x65 0x67", "0x65 103", "101, 103", "2^7-1 2^5-1", "[11,003]"):
        with refused("line 5: "):
            moduli(text)
    with refused("may be several moduli"):
        named.resolve("101 103")


def test_a_path_is_told_from_a_division(workdir):
    (workdir / "2024").mkdir()
    assert named.resolve("2024/8").p == 253
    assert named.resolve(str(saved("p: 7", "2024/8").relative_to(workdir))).p == 7
    with refused("cannot read curves/none"):
        named.resolve("curves/none")


def test_a_modulus_beside_bare_hexadecimal():
    for text in ("101", "101-b1000", "23:1:4:0:2:29"):
        with refused("is ambiguous"):
            named.resolve(text, bare_hex=True)
    read = {"7": 7, "0x101": 257, "fb": 251, "1e3": 0x1E3, "2^13-1": 8191, "p521": 2**521 - 1}
    assert {text: named.resolve(text, bare_hex=True).p for text in read} == read


def test_hexadecimal_as_a_standard_prints_it(workdir):
    digits = "FFFFFFFE FFFFFFFF FFFFFFFF FFFFFFFF\n  FFFFFFFF 00000000 FFFFFFFF FFFFFFFF"
    assert named.resolve(str(saved(f"p: 0x{digits}"))).name == "sm2"
    for text in (str(saved(f"p: {digits}")), digits[:35]):
        with refused("put 0x before it"):
            named.resolve(text)


def test_a_project_s_names_stand_for_values(workdir):
    (workdir / "configs").mkdir()
    toy = "Toy:\n" + textwrap.indent(TOY_CURVE, "  ")
    for p in (2**127 - 1, 2**89 - 1):
        saved(f"mine: {{p: {p}}}\nshort: 2^255-19\n{toy}p521: 2^521-1\n", "configs/params.yaml")
        assert (named.resolve("mine").p, named.resolve("mine").name) == (p, hex(p))
    assert moduli("[mine, short]") == [2**89 - 1, 2**255 - 19]
    assert named.resolve("toy") == named.resolve("23:1:4:0:2:29")
    assert named.resolve("p521").curve.a
    assert named.names()[-3:] == ["mine", "short", "toy"]


@pytest.mark.parametrize("name", ["p256", "P-256", "rand256", "ecm280", "mine-b5", "101"])
def test_a_project_cannot_give_a_known_name_another_value(workdir, name):
    (workdir / "configs").mkdir()
    saved(f"{name}: 103", "configs/params.yaml")
    with refused("configs/params.yaml, line 1: "):
        named.resolve(name)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("p: [" + "1," * 500_000 + "]", "limit of 50000 keys and values"),
        ("a: &a [" + "1," * 300 + "]\np: [" + "*a," * 300 + "]", "limit of 50000 keys"),
        ("p: " + "[" * 1_000_000, "limit of 32 levels"),
        ("p: " + "7" * 1_000_000, "the limit is 20000"),
        ("#" * 2**20 + "\n", "limit of 1 MiB"),
    ],
    ids=["list", "aliases", "depth", "number", "size"],
)
def test_a_file_past_a_limit_is_refused_at_once(workdir, text, message):
    start = time.process_time()
    with refused(message):
        named.resolve(str(saved(text)))
    assert time.process_time() - start < 5


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_the_encoding_of_a_comment_is_of_no_account(workdir, encoding):
    assert named.resolve(str(saved("# Ant\u00e3o\r\np: 23\r\n", encoding=encoding))).p == 23
