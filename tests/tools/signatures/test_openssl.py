"""OpenSSL accepts what we sign, and we accept what it signs."""

import shutil
import subprocess

import pytest
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from limbench import evaluate

MESSAGES = [b"", b"\0", b"sample", bytes(range(256)) * 300]


@pytest.mark.parametrize(
    ("name", "curve", "hash_name", "algorithm"),
    [
        ("brainpoolp256r1", ec.BrainpoolP256R1(), "SHA-512/224", hashes.SHA512_224()),
        ("p224", ec.SECP224R1(), "sha3_256", hashes.SHA3_256()),
        ("p256", ec.SECP256R1(), "SM3", hashes.SM3()),
        ("secp256k1", ec.SECP256K1(), "SHA2-384", hashes.SHA384()),
        ("p256", ec.SECP256R1(), "sha224", hashes.SHA224()),
        ("p521", ec.SECP521R1(), "sha3-512", hashes.SHA3_512()),
    ],
)
def test_ecdsa_both_ways(name, curve, hash_name, algorithm):
    d, scheme = 3**100, ec.ECDSA(algorithm)
    private = ec.derive_private_key(d, curve)
    rows = [{"d": d, "message": message} for message in MESSAGES]
    ours = evaluate("gmp", "ecdsa-sign", rows, name, hash=hash_name)
    for signature, message in zip(ours, MESSAGES, strict=True):
        private.public_key().verify(signature, message, scheme)

    forms = PublicFormat.CompressedPoint, PublicFormat.UncompressedPoint
    keys = [private.public_key().public_bytes(Encoding.X962, form) for form in forms]
    theirs = [
        {"key": key, "signature": private.sign(message, scheme), "message": message}
        for key in keys
        for message in MESSAGES
    ]
    negated = {**theirs[0], "key": bytes([keys[0][0] ^ 1]) + keys[0][1:]}
    verdicts = evaluate("gmp", "ecdsa-verify", [negated, *theirs], name, hash=hash_name)
    assert verdicts == [False] + [True] * len(theirs)


@pytest.mark.skipif(not shutil.which("openssl"), reason="the openssl command is absent")
@pytest.mark.parametrize("identity", [None, "爱丽丝@example.org"])
def test_sm2_both_ways(workdir, identity):
    def openssl(*arguments, data=b""):
        done = subprocess.run(["openssl", *arguments], input=data, capture_output=True, check=True)
        return done.stdout

    d = 3**150
    # SEC 1's ECPrivateKey: a version, d, and the curve's object identifier.
    der = bytes.fromhex(f"30310201010420{d:064x}a00a06082a811ccf5501822d")
    openssl("pkey", "-inform", "DER", "-out", "key.pem", data=der)
    key = openssl("pkey", "-in", "key.pem", "-pubout", "-outform", "DER")[-65:]
    dgst = ["dgst", "-sm3", "-sigopt", f"distid:{identity or '1234567812345678'}"]

    rows = [{"d": d, "message": message} for message in MESSAGES]
    ours = evaluate("gmp", "sm2-sign", rows, "sm2", id=identity)
    for signature, message in zip(ours, MESSAGES, strict=True):
        (workdir / "ours").write_bytes(signature)
        assert b"OK" in openssl(*dgst, "-prverify", "key.pem", "-signature", "ours", data=message)

    theirs = [
        {"key": form, "message": text, "signature": openssl(*dgst, "-sign", "key.pem", data=text)}
        for form in (key, bytes([2 + key[-1] % 2]) + key[1:33])
        for text in MESSAGES
    ]
    assert evaluate("gmp", "sm2-verify", theirs, "sm2", id=identity) == [True] * len(theirs)
    assert not any(evaluate("gmp", "sm2-verify", theirs, "sm2", id="another"))
