"""Mixtures of columns, recovery, nonces, and what is malformed or refused."""

import hashlib
import itertools

import pytest
from cryptography.hazmat.primitives.asymmetric.utils import encode_dss_signature

from helpers import limbench
from limbench import evaluate
from limbench.harness.operations import named
from limbench.harness.operations.registry import operation
from limbench.harness.support.errors import UsageError
from limbench.harness.tools.signatures import Conventions, form
from limbench.harness.tools.signatures.nonces import Nonces

K1 = named.resolve("secp256k1").curve
TOY = "23:1:4:0:2:29"

# The example of EIP-155.
D = int("46" * 32, 16)
MESSAGE = (
    "ec098504a817c800825208943535353535353535353535353535353535353535880de0b6b3a764000080018080"
)
DIGEST = "daf5a779ae972f972197303d7b574746c7ef83eadac0f2791ad23db92e4c8e53"
R = 0x28EF61340BD939BC2195FE537567866003E1A15D3C71FF63E1590620AA636276
S = 0x67CBE9D8997F761AECB703304B3800CCF555C9F3DC64214B297FB1966A3B6D83
X, Y = K1.multiply(D)
RS = R.to_bytes(32) + S.to_bytes(32)
DER = encode_dss_signature(R, S)
KEY = b"\4" + X.to_bytes(32) + Y.to_bytes(32)
COMPRESSED = bytes([2 + Y % 2]) + X.to_bytes(32)
SIGNED = {"key": KEY, "signature": DER, "digest": DIGEST}


def on_k1(op, rows, **options):
    return evaluate("gmp", op, rows, "secp256k1", **options)


def command(op, text, *options, expect=0):
    arguments = "eval", "gmp", op, "--params", "secp256k1", "--input", "-", *options
    return limbench(*arguments, stdin=text, expect=expect)


def test_the_columns_mix_freely():
    keys = [{"x": X, "y": Y}, {"Public Key": COMPRESSED}]
    signatures = [{"r": R, "s": S}, {"signature": "0x" + DER.hex().upper()}]
    messages = [{"e": int(DIGEST, 16)}, {"digest": DIGEST}, {"message": MESSAGE}]
    for key, signature, message in itertools.product(keys, signatures, messages):
        options = {"hash": "Keccak-256"} if "message" in message else {}
        assert on_k1("ecdsa-verify", [key | signature | message], **options) == [True]


@pytest.mark.parametrize(("name", "v"), [("rsv", b"\0"), ("ethereum", b"\x1b")])
def test_signing_gives_ethereums_own_bytes(name, v):
    rows = [{"d": D, "message": MESSAGE}]
    assert on_k1("ecdsa-sign", rows, hash="keccak256", signature_format=name) == [RS + v]
    assert on_k1("ecdsa-sign", [{"d": D, "digest": DIGEST}], signature_format=name) == [RS + v]


def test_recovery_reads_either_v_and_no_other():
    rows = [{"digest": DIGEST, "signature": RS + v} for v in (b"\0", b"\x1b", b"\4", b"%", b"")]
    address = bytes.fromhex("9d8a62f656a8d1615c1294fd71e9cfb3e4855a4f")
    assert on_k1("ecdsa-recover", rows, key_format="address") == [address] * 2 + [None] * 3
    assert on_k1("ecdsa-recover", [{"digest": DIGEST, "signature": DER, "v": 0}]) == [(X, Y)]


@pytest.mark.parametrize(("params", "ids"), [("secp256k1", 2), ("103:8:19:0:15:89", 4)])
def test_every_recovery_id_leads_back_to_the_key(params, ids):
    curve = named.resolve(params).curve
    rows = [{"d": 5, "message": bytes([i])} for i in range(100)]
    made = evaluate("gmp", "ecdsa-sign", rows, params, hash="sha256", signature_format="rsv")
    assert {signature[-1] for signature in made} == set(range(ids))
    assert all(2 * int.from_bytes(each[len(each) // 2 : -1]) < curve.n for each in made)
    rows = [row | {"signature": signature} for row, signature in zip(rows, made, strict=True)]
    keys = evaluate("gmp", "ecdsa-recover", rows, params, hash="sha256")
    assert set(keys) == {curve.multiply(5)}


def test_a_nonce_that_gives_no_signature_is_followed_by_the_next():
    curve = named.resolve(TOY).curve
    pairs = list(itertools.product(range(1, curve.n), range(curve.n)))
    first = Nonces.of(curve, None, sm2=False).draw
    assert None in evaluate("gmp", "ecdsa-sign", [(d, first(d, e), e) for d, e in pairs], TOY)
    made = evaluate("gmp", "ecdsa-sign", [{"d": d, "e": e} for d, e in pairs], TOY)
    rows = [(*curve.multiply(d), e, *rs) for (d, e), rs in zip(pairs, made, strict=True)]
    assert all(evaluate("gmp", "ecdsa-verify", rows, TOY))


@pytest.mark.parametrize("name", ["sm2", "p256"])
def test_ecdsa_and_sm2_never_share_a_nonce(name):
    curve = named.resolve(name).curve
    assert len({Nonces.of(curve, "sm3", sm2=sm2).draw(D, 1) for sm2 in (False, True)}) == 2


def test_a_given_nonce_is_used_and_an_empty_one_is_drawn():
    rows = [{"d": D, "digest": DIGEST, "k": k} for k in (1, "", None, 0)]
    given, empty, absent, zero = on_k1("ecdsa-sign", rows, signature_format="integers")
    assert (given[0], empty[0], absent[0], zero) == (K1.gx, R, R, None)


def test_malformed_cells_spoil_only_their_rows():
    off_curve = KEY[:-1] + bytes([KEY[-1] ^ 2])
    keys = [b"", b"\0", KEY[1:], KEY + b"\0", off_curve, bytes([6 + Y % 2]) + KEY[1:]]
    keys += [b"\2" + x.to_bytes(32) for x in (5, K1.p + 1)]
    signatures = [b"", RS, DER + b"\0", DER[:-1], encode_dss_signature(R, S + (K1.n << 300))]
    texts = ["zz", "123", "3.04E+141", "é"]
    pairs = [(key, DER.hex()) for key in [*(each.hex() for each in keys), *texts]]
    pairs += [(KEY.hex(), bad) for bad in [*(each.hex() for each in signatures), *texts]]
    good = f"{COMPRESSED.hex(':')},'{DER.hex(' ')},{DIGEST}\n"
    lines = "".join(f"{key},{signature},{DIGEST}\n{good}" for key, signature in pairs)
    done = command("ecdsa-verify", "key,signature,digest\n" + lines)
    assert done.stdout.split() == ["status", *["invalid", "ok"] * len(pairs)]


def test_points_are_read_and_written():
    keys = [{"key": key} for key in (COMPRESSED, KEY, KEY[:-1] + bytes([KEY[-1] ^ 2]))]
    assert on_k1("decompress", keys) == [Y, Y, None]
    assert on_k1("decompress", keys, key_format="uncompressed") == [KEY, KEY, None]
    done = command("point-mul", f"k,x,y\n1,{X},{Y}\n1,inf,inf\n", "--key-format", "compressed")
    assert done.stdout.split() == ["key,status", f"{COMPRESSED.hex()},ok", ",infinity"]


def test_a_message_is_bytes_and_never_a_number():
    messages = ["", "00", "0000", "00ab", "ab", "1e10", "10", "0010", "00123456789012345000000000"]
    text = "d,message\n" + "".join(f"{D},{message}\n" for message in messages)
    done = command("ecdsa-sign", text, "--hash", "sha256")
    digests = [{"d": D, "digest": hashlib.sha256(bytes.fromhex(m)).digest()} for m in messages]
    assert done.stdout.split()[1:] == [f"{made.hex()},ok" for made in on_k1("ecdsa-sign", digests)]


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        ("1.00E+10", "spreadsheet"),
        ("123", "odd number"),
        ("12345678901234500000000000", "rounded"),
        ("hello", "not hexadecimal"),
        (12, "dtype=str"),
        (None, "missing"),
    ],
)
def test_a_damaged_message_is_not_signed(message, cause):
    rows = [{"d": D, "Msg": "00"}, {"d": D, "Msg": message}]
    with pytest.raises(UsageError, match=f"row 1, Msg: .*{cause}"):
        on_k1("ecdsa-sign", rows, hash="sha256")


@pytest.mark.parametrize("header", ["d,k,e", "k,d,e", "d,digest,other", "k,d,digest"])
def test_no_error_shows_a_secret(header):
    secret = "c9afa9d845ba75166b5c215767b1d693"
    done = command("ecdsa-sign", f"{header}\n{secret},11,11\n", expect=2)
    assert "line 2, column 1" in done.stderr
    assert secret[:6] not in done.stderr
    with pytest.raises(UsageError, match="row 0") as raised:
        on_k1("ecdsa-sign", [dict(zip(header.split(","), [secret, "11", "11"], strict=True))])
    assert secret[:6] not in str(raised.value)


@pytest.mark.parametrize(
    ("op", "row", "options", "cause"),
    [
        ("ecdsa-sign", {"d": 1, "message": b""}, {}, "needs --hash"),
        ("ecdsa-sign", {"d": 1, "message": b""}, {"hash": "sha3"}, "unknown hash"),
        ("ecdsa-sign", {"d": 1, "k": 1, "e": 1}, {"hash": "sha256"}, "--hash is for"),
        ("ecdsa-sign", {"d": 1, "message": b"", "e": 1}, {"hash": "sha256"}, "remove one"),
        ("ecdsa-sign", {"key": KEY, "digest": DIGEST}, {}, r"d \(or private_key\)"),
        ("ecdsa-verify", SIGNED, {"hash": "sha512"}, "32 bytes"),
        ("ecdsa-verify", SIGNED, {"id": "me"}, "--id is for"),
        ("ecdsa-verify", SIGNED, {"key_format": "compressed"}, "--key-format is for"),
        ("ecdsa-verify", SIGNED | {"pubkey": KEY}, {}, "two columns"),
        ("ecdsa-recover", SIGNED, {"signature_format": "der"}, "without a column v"),
        ("sm2-sign", {"d": 1, "message": b""}, {"id": "x" * 8192}, "8191"),
        ("sm2-sign", {"d": 1, "message": b""}, {"signature_format": "rsv"}, "not rsv"),
        ("schnorr-verify", SIGNED | {"message": b""}, {"hash": "sm3"}, "BIP 340"),
        ("mul", {"a": 1, "b": 1}, {"hash": "sha256"}, "--hash is for"),
    ],
)
def test_what_does_not_fit_is_refused(op, row, options, cause):
    with pytest.raises(UsageError, match=cause):
        on_k1(op, [row], **options)


def test_a_format_that_cannot_hold_a_curves_recovery_ids_is_refused():
    rsv = Conventions(signature_format="rsv")
    with pytest.raises(UsageError, match="may exceed 3"):
        form(operation("ecdsa-sign"), named.resolve("bls12-381"), rsv, ["d", "e"])


def test_beside_all_the_integers_other_columns_are_labels():
    row = {"x": X, "y": Y, "e": int(DIGEST, 16), "r": R, "s": S, "key": "Bob", "message": "hi"}
    assert on_k1("ecdsa-verify", [row]) == [True]
