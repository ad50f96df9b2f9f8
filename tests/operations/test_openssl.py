"""OpenSSL judges our signatures, keys and shared secrets. It shares no code with the checker."""

import os
import random
import shutil
import subprocess

import pytest
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, utils

from helpers import limbench, rows_of, slow
from limbench.harness.catalog import lookup
from limbench.harness.operations import named
from limbench.harness.operations.problems import Binding
from limbench.harness.operations.registry import operation
from limbench.harness.tools.evaluate import Evaluator

COUNT = 4


class Ecdsa:
    """Through the package cryptography."""

    scheme = "ecdsa"
    _PREHASHED = ec.ECDSA(utils.Prehashed(hashes.SHA256()))

    def __init__(self, name):
        self.name, self._curve = name, {"p256": ec.SECP256R1, "secp256k1": ec.SECP256K1}[name]()

    def _key(self, d):
        return ec.derive_private_key(d, self._curve)

    def public(self, d):
        numbers = self._key(d).public_key().public_numbers()
        return numbers.x, numbers.y

    def sign(self, d, e):
        return utils.decode_dss_signature(self._key(d).sign(e.to_bytes(32), self._PREHASHED))

    def accepts(self, d, e, r, s):
        signature = utils.encode_dss_signature(r, s)
        try:
            self._key(d).public_key().verify(signature, e.to_bytes(32), self._PREHASHED)
        except InvalidSignature:
            return False
        return True

    def agree(self, d, other):
        return int.from_bytes(self._key(d).exchange(ec.ECDH(), self._key(other).public_key()))


class Sm2:
    """Through the command line. Without -rawin, its input is the finished digest."""

    scheme = name = "sm2"
    # SEC 1's ECPrivateKey in DER: the version, the key, and the curve 1.2.156.10197.1.301.
    _KEY = "3031 020101 0420 {:064x} a00a 0608 2a811ccf5501822d"

    def __init__(self, directory):
        self._key, self._signature = directory / "key", directory / "signature"

    def _run(self, d, *arguments, e=0):
        self._key.write_bytes(bytes.fromhex(self._KEY.format(d)))
        command = ["openssl", *map(str, arguments)]
        return subprocess.run(command, input=e.to_bytes(32), capture_output=True).stdout

    def _use(self, d, e, *arguments):
        return self._run(d, "pkeyutl", "-inkey", self._key, "-keyform", "DER", *arguments, e=e)

    def public(self, d):
        der = self._run(d, "pkey", "-in", self._key, "-inform", "DER", "-pubout", "-outform", "DER")
        return int.from_bytes(der[-64:-32]), int.from_bytes(der[-32:])

    def sign(self, d, e):
        return utils.decode_dss_signature(self._use(d, e, "-sign"))

    def accepts(self, d, e, r, s):
        self._signature.write_bytes(utils.encode_dss_signature(r, s))
        return b"Verified Successfully" in self._use(d, e, "-verify", "-sigfile", self._signature)


def need_openssl():
    if shutil.which("openssl") is None:
        pytest.skip("the program openssl is not installed")


@pytest.fixture(params=["p256", slow("secp256k1"), "sm2"])
def judge(request, tmp_path):
    if request.param != "sm2":
        return Ecdsa(request.param)
    need_openssl()
    return Sm2(tmp_path)


@pytest.fixture(params=["gmp", "jacobian", slow("batch-affine")])
def compute(request, backend):
    def results(op, curve, rows):
        selection, modulus = lookup.select(request.param), named.resolve(curve)
        with Evaluator(
            selection, operation(op), modulus, backend=backend, binding=Binding.RUN
        ) as run:
            return run.results([run.admit(row) for row in rows])

    return results


def scalars(curve, seed):
    n, rng = named.resolve(curve).curve.n, random.Random(seed)
    return [rng.randrange(1, n - 1) for _ in range(COUNT)]


def test_openssl_accepts_our_signatures(compute, judge):
    rows = list(zip(*(scalars(judge.name, seed) for seed in "dke"), strict=True))
    signatures = compute(f"{judge.scheme}-sign", judge.name, rows)
    for (d, _, e), signature in zip(rows, signatures, strict=True):
        assert judge.accepts(d, e, *signature)
    assert not judge.accepts(d, e ^ 1, *signature)


def test_we_accept_its_signatures_and_reject_altered_ones(compute, judge):
    keys, digests = scalars(judge.name, "d"), scalars(judge.name, "e")
    signed = [(*judge.public(d), e, *judge.sign(d, e)) for d, e in zip(keys, digests, strict=True)]
    x, y, e, r, s = signed[0]
    altered = [
        (x, y, e ^ 1, r, s),
        (x, y, e, r ^ 1, s),
        (x, y, e, r, s ^ 1),
        (*signed[1][:2], e, r, s),
    ]
    verdicts = compute(f"{judge.scheme}-verify", judge.name, [*signed, *altered])
    assert verdicts == [()] * len(signed) + [None] * len(altered)


@pytest.mark.parametrize("judge", ["p256", "sm2"], indirect=True)
def test_public_keys_agree(compute, judge):
    keys = scalars(judge.name, "d")
    assert compute("base-mul", judge.name, [(d,) for d in keys]) == list(map(judge.public, keys))


def test_shared_secrets_agree(compute):
    judge = Ecdsa("p256")
    pairs = list(zip(scalars("p256", "ours"), scalars("p256", "theirs"), strict=True))
    secrets = compute("ecdh", "p256", [(ours, *judge.public(theirs)) for ours, theirs in pairs])
    assert secrets == [(judge.agree(theirs, ours),) for ours, theirs in pairs]


def test_a_run_has_openssl_as_a_peer(tmp_path):
    need_openssl()
    work = ["--op", "ecdh", "--params", "p256", "--params", "secp256k1", "--batch", "4"]
    limbench("bench", "gmp", *work, "--openssl", "--results", tmp_path)
    (measurements,) = tmp_path.glob("*/*/measurements.csv")
    rows = [row for row in rows_of(measurements) if row["variant"] == "openssl"]
    assert [row["params"] for row in rows] == ["p256", "secp256k1"]
    for row in rows:
        assert (row["origin"], row["device"], row["verified"]) == ("peer", "cpu", "false")
        assert row["version"][0].isdigit()
        # No core takes a tenth of a second over one, or as little as a microsecond.
        assert 10 < float(row["ops_per_s"]) < 1e6 * os.cpu_count()
