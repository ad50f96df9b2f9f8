"""Each named constant, against its definition or against OpenSSL."""

import random
import re
import shutil
import subprocess

import gmpy2
import pytest

from helpers import slow
from limbench import evaluate
from limbench.harness.operations import named
from limbench.harness.support.errors import UsageError

BN254_SEED = 4965661367192848881
BLS12 = {"bls12-381": (-0xD201000000010000, 4), "bls12-377": (0x8508C00000000001, 1)}
BRAINPOOL = [f"brainpoolP{n}{form}1" for n in (160, 192, 224, 256, 320, 384, 512) for form in "rt"]
FFDHE_OFFSETS = {2048: 560316, 3072: 2625351, 4096: 5736041, 6144: 15705020, 8192: 10965728}


def numbers(name):
    return tuple(named.resolve(name).numbers[key] for key in ("p", "a", "b", "gx", "gy", "n"))


def times(k, point, p):
    """On a curve with a = 0, and by other code than the checker's. None is infinity."""

    def add(first, second):
        if first is None or second is None:
            return first or second
        (x1, y1), (x2, y2) = first, second
        if x1 == x2 and (y1 + y2) % p == 0:
            return None
        rise, run = (3 * x1 * x1, 2 * y1) if x1 == x2 else (y2 - y1, x2 - x1)
        slope = rise * pow(run, -1, p)
        x = (slope * slope - x1 - x2) % p
        return x, (slope * (x1 - x) - y1) % p

    total = None
    for bit in f"{k:b}":
        total = add(add(total, total), point if bit == "1" else None)
    return total


@pytest.mark.parametrize(
    ("name", "digits"),
    [
        ("goldilocks", "ffffffff00000001"),
        ("stark252", "800000000000011" + "0" * 47 + "1"),
        ("curve25519", "7" + "f" * 61 + "ed"),
        ("curve448", "f" * 55 + "e" + "f" * 56),
    ],
)
def test_primes_of_a_special_form(name, digits):
    assert named.resolve(name).p == int(digits, 16)
    assert gmpy2.is_prime(named.resolve(name).p)


def test_bn254_is_its_polynomials_at_the_seed():
    x = BN254_SEED
    p, r = (36 * x**4 + 36 * x**3 + c * x**2 + 6 * x + 1 for c in (24, 18))
    assert numbers("bn254") == (p, 0, 3, 1, 2, r)
    assert named.resolve("bn254-r").p == r
    assert times(r, (1, 2), p) is None


@pytest.mark.parametrize("name", BLS12)
def test_bls12_is_its_polynomials_at_the_seed(name):
    """The generator is the first point by x that has a multiple in G1, times the cofactor."""
    seed, b = BLS12[name]
    r, h = seed**4 - seed**2 + 1, (seed - 1) ** 2 // 3
    p = h * r + seed
    *equation, gx, gy, n = numbers(name)
    assert (*equation, n, named.resolve(name).curve.h) == (p, 0, b, r, h)
    assert named.resolve(f"{name}-r").p == r
    assert times(r, (gx, gy), p) is None
    for point in filter(None, map(named.resolve(name).curve.lift, range(10))):
        if generator := times(h, (point[0], min(point[1], p - point[1])), p):
            break
    assert generator == (gx, gy)


def test_pallas_and_vesta_form_a_cycle():
    p = 0x40000000000000000000000000000000224698FC094CF91B992D30ED00000001
    q = 0x40000000000000000000000000000000224698FC0994A8DD8C46EB2100000001
    for name, modulus, order in [("pallas", p, q), ("vesta", q, p)]:
        assert numbers(name) == (modulus, 0, 5, modulus - 1, 2, order)
        assert times(order, (modulus - 1, 2), modulus) is None


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs the openssl command")
@pytest.mark.parametrize("name", BRAINPOOL)
def test_brainpool_curves_are_openssls(name):
    command = ["openssl", "ecparam", "-name", name, "-param_enc", "explicit", "-text", "-noout"]
    text = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    p, a, b, point, n = (re.sub(r"\W", "", x) for x in re.findall(r"(?:\n {4}\S+)+", text))
    gx, gy = point[2 : len(point) // 2 + 1], point[len(point) // 2 + 1 :]
    assert numbers(name) == tuple(int(each, 16) for each in (p, a, b, gx, gy, n))


@pytest.mark.parametrize("bits", FFDHE_OFFSETS)
def test_ffdhe_groups_are_the_rfcs_digits_of_e(bits):
    with gmpy2.context(precision=bits):
        digits = int(gmpy2.floor(gmpy2.exp(1) * 2 ** (bits - 130)))
    p = named.resolve(f"ffdhe{bits}").p
    assert p == 2**bits - 2 ** (bits - 64) + (digits + FFDHE_OFFSETS[bits]) * 2**64 - 1
    assert gmpy2.is_strong_prp(p // 2, 2)
    assert gmpy2.powmod(2, p // 2, p) == 1


@pytest.mark.parametrize("name", ["bn254", "pallas", "vesta", *BLS12, *BRAINPOOL])
def test_named_curves_are_sound(name):
    assert named.resolve(name).curve.fault is None


def test_the_same_numbers_go_by_one_name():
    assert named.resolve("Curve25519") == named.resolve("2^255-19") == named.resolve("p25519")
    assert named.resolve("curve25519").name == "p25519"
    twisted = named.resolve("brainpoolP256t1")
    assert (twisted.name, twisted.modulus.name) == ("brainpoolp256t1", "brainpoolp256r1")
    for name in ("bn254", "bls12-381"):  # stored rows of field operations have these names
        assert named.resolve(name).modulus == named.of_modulus(named.resolve(name).p)
        assert named.resolve(name).modulus.name == name


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("goldylocks", "goldilocks"),
        ("BLS12_381", "bls12-381"),
        ("bn254r", "bn254-r"),
        ("brainpool256r1", "brainpoolp256r1"),
        ("ffdhe-2048", "ffdhe2048"),
    ],
)
def test_an_unknown_name_suggests_the_nearest(typed, meant):
    with pytest.raises(UsageError, match=f"Did you mean {meant}[ ?]"):
        named.resolve(typed)


@pytest.mark.parametrize(
    "name", ["goldilocks", *(slow(name) for name in ("stark252", "curve448", "bls12-377-r"))]
)
def test_products_on_a_named_modulus(name, backend):
    p, rng = named.resolve(name).p, random.Random(name)
    pairs = [(p - 1, p - 1), (0, 1), *((rng.randrange(p), rng.randrange(p)) for _ in range(20))]
    assert evaluate("sos", "mul", pairs, name, backend=backend) == [a * b % p for a, b in pairs]
