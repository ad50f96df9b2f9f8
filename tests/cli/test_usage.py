"""A user's mistake gets one clear message, and exit status 2."""

import json
import re

import gmpy2
import pytest

from helpers import PLAIN_C, SMALL_PRIME, copy_variant, limbench
from limbench.harness.operations import named
from limbench.harness.support.errors import UsageError

NO_GPU = {"CUDA_VISIBLE_DEVICES": ""}


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("check soss", "Did you mean sos?"),
        ("check sos:reducton=sm2", "Did you mean reduction?"),
        ("check sos:reduction=generik", "Did you mean generic?"),
        ("check sos:reduction", "knob=value"),
        ("check sos --op mult", "Did you mean mul"),
        ("check sos --params p265", "Did you mean p256"),
        ("check sos --backend cdua", "Did you mean cuda?"),
        ("check --experiment quik", "Did you mean quick?"),
        ("check ./nowhere", "there is no nowhere/variant.yaml"),
        ("check sos --params 1000", "is even"),
        ("check sos --params 1", "below 3"),
        ("check sos --op mul --params rand1024", "at most 544 bits, and this one has 1024"),
        ("check sos:reduction=sm2 --params p256", "takes only sm2"),
        ("check cios --op wide-mul", "cios has no wide-mul"),
        ("check sos --backend cuda", "no GPU"),
        ("bench sos", "no GPU"),
        ("eval sos mul --input missing.csv --params p256", "cannot read missing.csv"),
        ("eval sos mul --input -", "needs --params"),
        ("sass gmp", "runs on the CPU"),
        ("sass sos --arch sm_35", "'sm_35'"),
        ("compare sos madc", "Measure them together"),
    ],
)
def test_one_message(workdir, command, message):
    done = limbench(*command.split(), stdin="", expect=2, env=NO_GPU)
    assert message in done.stderr
    assert len(done.stderr.splitlines()) == 1
    assert done.stdout == ""
    assert list(workdir.iterdir()) == []


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("max_bits:", "maxbits:", "Did you mean max_bits"),
        ("max_bits: 544", "max_bits: 544\nmax_bits: 256", "'max_bits' is repeated"),
        ("max_bits: 544", "max_bits: many", "'many' is not an integer"),
        ("source: field.cuh", "source: absent.cuh", "there is no file"),
        ("source: field.cuh\n", "", "lacks source"),
        ("field: sos::Field", 'field: "x; evil()"', "must be a C++ name"),
        ("generic:", '"gen\\"eric":', "must be a number, or lower-case"),
        ("ops: [", "ops: [[", "not valid YAML"),
    ],
)
def test_a_broken_manifest_is_named_and_hides_no_other(workdir, old, new, message):
    copy_variant("sos", workdir / "variants" / "mine", ("variant.yaml", old, new))
    done = limbench("list", "--json", expect=2)
    assert "mine/variant.yaml, line" in done.stderr
    assert message in done.stderr
    assert "sos" in [variant["name"] for variant in json.loads(done.stdout)]


def test_a_directory_is_all_that_a_variant_needs(workdir):
    copy_variant("sos", workdir / "variants" / "mine")
    listed = {variant["name"]: variant for variant in json.loads(limbench("list", "--json").stdout)}
    assert listed["mine"]["knobs"] == {"reduction": ["sm2-factored", "sm2", "generic"]}
    assert "wide-sqr" in listed["mine"]["ops"]


def test_data_is_utf_8_in_any_locale(workdir):
    edit = ("variant.yaml", "summary: ", "summary: Ångström's ")
    copy_variant("cios", workdir / "variants" / "mine", edit)
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert " Ångström's " in limbench("list", env=ascii_only).stdout


def test_too_little_memory(workdir):
    said = limbench("bench", PLAIN_C, "--params", SMALL_PRIME, "--batch", 10**15, expect=2).stderr
    assert "too little memory" in said.splitlines()[-1]
    assert not (workdir / "results").exists()


def test_too_little_gpu_memory(workdir, device):
    said = limbench("bench", "sos", "--batch", device.memory_bytes, expect=2).stderr
    assert "too little memory" in said
    assert "on the GPU" in said


def test_the_doctor_says_what_is_absent(workdir):
    rows = re.sub(r"\n +", " ", limbench("doctor", env=NO_GPU).stdout).splitlines()
    assert any(row.startswith("GPU") and "absent" in row and "host back end" in row for row in rows)
    assert "FAILED" in limbench("doctor", env={"CXX": "no-such-compiler"}, expect=2).stdout


def test_named_moduli():
    assert named.resolve("SM2").p == 2**256 - 2**224 - 2**96 + 2**64 - 1
    assert named.resolve("p521").p == 2**521 - 1
    assert named.resolve(str(2**224 - 2**96 + 1)).name == "p224"
    assert named.resolve("rand256").p % 2**64 == 0xECF35BC5C449D015  # stored runs rely on it
    for modulus in map(named.resolve, named.names()):
        if modulus.name.startswith("ecm"):
            assert not gmpy2.is_prime(modulus.p)
        else:
            assert gmpy2.is_prime(modulus.p) or modulus.bits >= 1024
        assert not modulus.name.startswith("rand") or modulus.name == f"rand{modulus.bits}"


def test_a_modulus_in_a_file_is_never_misread(tmp_path):
    file = tmp_path / "field.yaml"
    for text, p in [("p: 0011", 11), (f"p: {10**80 + 129}", 10**80 + 129), ("p: 0X1_01", 257)]:
        file.write_text(text)
        assert named.resolve(str(file)).p == p
    file.write_text("p: |\n  0xffffffff\n  ffffffc5\n")
    assert named.resolve(str(file)).p == int(SMALL_PRIME, 16)
    file.write_text("p: 7\na:\u00a01\nb: 1\n", encoding="utf-8")
    with pytest.raises(UsageError, match="Line 2 has a no-break space"):
        named.resolve(str(file))
    file.write_text("p: " + "[" * 5000)
    with pytest.raises(UsageError, match="nests deeper"):
        named.resolve(str(file))
