"""The public vectors, with their own field names and values."""

import csv
import io
import json

import pandas as pd
import pytest

from helpers import limbench, slow
from limbench import evaluate


@pytest.fixture(params=["gmp", pytest.param("jacobian", marks=pytest.mark.gpu)])
def variant(request):
    return request.param


def statuses(done):
    return [row["status"] for row in csv.DictReader(io.StringIO(done.stdout))]


def groups_of(path):
    return json.loads(path.read_text())["testGroups"]


@pytest.mark.parametrize(
    ("file", "curve"),
    [
        ("der/ecdsa_secp256r1_sha256", "p256"),
        ("der/ecdsa_secp256k1_sha3_256", "secp256k1"),
        ("wycheproof/ecdsa_secp224r1_sha512_p1363", "p224"),
        ("wycheproof/ecdsa_secp256k1_sha256_p1363", "secp256k1"),
        slow("wycheproof/ecdsa_secp224r1_sha224_p1363", "p224"),
        slow("wycheproof/ecdsa_secp224r1_sha256_p1363", "p224"),
        slow("wycheproof/ecdsa_secp256r1_sha256_p1363", "p256"),
        slow("wycheproof/ecdsa_secp256r1_sha512_p1363", "p256"),
        slow("wycheproof/ecdsa_secp256k1_sha512_p1363", "secp256k1"),
    ],
)
def test_wycheproof_signatures(vectors, variant, file, curve):
    groups = groups_of(vectors / f"{file}_test.json")
    tests = pd.DataFrame(
        {"key": group["publicKey"]["uncompressed"], **test}
        for group in groups
        for test in group["tests"]
    )
    options = ["--hash", groups[0]["sha"], *["--signature-format", "p1363"] * ("p1363" in file)]
    command = ["eval", variant, "ecdsa-verify", "--params", curve, "--input", "-", *options]
    done = limbench(*command, stdin=tests.to_csv())
    assert statuses(done) == ["ok" if each == "valid" else "invalid" for each in tests["result"]]


@pytest.mark.parametrize("bits", [224, 256])
def test_wycheproof_key_agreement(vectors, variant, bits):
    groups = groups_of(vectors / f"wycheproof/ecdh_secp{bits}r1_ecpoint_test.json")
    tests = [test for group in groups for test in group["tests"]]
    expected = [None if test["result"] == "invalid" else int(test["shared"], 16) for test in tests]
    assert evaluate(variant, "ecdh", tests, f"p{bits}") == expected


def test_bip340_file_goes_in_unedited(vectors, variant):
    path = vectors / "bip340" / "test-vectors.csv"
    frame = pd.read_csv(path, dtype=str)
    valid = list(frame["verification result"] == "TRUE")
    done = limbench("eval", variant, "schnorr-verify", "--params", "secp256k1", "--input", path)
    assert statuses(done) == ["ok" if each else "invalid" for each in valid]
    assert evaluate(variant, "schnorr-verify", frame, "secp256k1") == valid
    signers = frame.dropna(subset="secret key")
    keys = evaluate(variant, "base-mul", signers, "secp256k1", key_format="x-only")
    assert keys == list(map(bytes.fromhex, signers["public key"]))


def test_rfc6979_signatures(vectors, variant):
    tests = json.loads((vectors / "rfc6979" / "ecdsa_p224_p256.json").read_text())["tests"]
    for (curve, name), same in pd.DataFrame(tests).groupby(["curve", "hash"]):
        rows = same[["d", "msg"]].rename(columns={"d": "private_key"})
        made = evaluate(variant, "ecdsa-sign", rows, curve, hash=name, signature_format="integers")
        assert made == [(int(row.r, 16), int(row.s, 16)) for row in same.itertuples()]


def test_the_sm2_standards_example(vectors, variant):
    test = json.loads((vectors / "sm2" / "sm2_published.json").read_text())["signatures"][0]
    mine = {"private_key": test["d"], "k": "0x" + test["k"], "message": test["msg"]}
    signature = bytes.fromhex(test["r"] + test["s"])
    assert evaluate(variant, "sm2-sign", [mine], "sm2", signature_format="p1363") == [signature]
    public = [{"key": "04" + test["qx"] + test["qy"], "sig": signature, "msg": test["msg"]}]
    for identity, valid in [(None, True), (bytes.fromhex(test["id"]), True), ("", False)]:
        options = {"id": identity, "signature_format": "p1363"}
        assert evaluate(variant, "sm2-verify", public, "sm2", **options) == [valid]


@pytest.mark.slow
def test_a_variant_without_decompress_takes_compressed_keys(vectors, backend):
    tests = groups_of(vectors / "wycheproof/ecdh_secp256r1_ecpoint_test.json")[0]["tests"][:2]
    assert [test["public"][:2] for test in tests] == ["04", "03"]
    got = evaluate("batch-affine", "ecdh", tests, "p256", backend=backend)
    assert got == [int(test["shared"], 16) for test in tests]
