"""From a message to the integer e, as each scheme defines it."""

import hashlib
import re
from collections.abc import Callable

from limbench.harness.operations.curves.weierstrass import Curve
from limbench.harness.support.errors import UsageError, unknown

NAMES = (
    *("sha1", "sha224", "sha256", "sha384", "sha512", "sha512-224", "sha512-256"),
    *("sha3-224", "sha3-256", "sha3-384", "sha3-512", "keccak256", "sm3"),
)
DEFAULT_ID = b"1234567812345678"
"""GM/T 0009's identity of a signer who has no other."""
MAX_ID_BYTES = 0xFFFF // 8
"""Z holds an identity's length in bits, in two bytes."""

Hash = Callable[[bytes], bytes]

_CHALLENGE_TAG = 2 * hashlib.sha256(b"BIP0340/challenge").digest()


def named(text: str) -> str:
    """One of NAMES, for any usual spelling: SHA-256, SHA2-256, sha3_256, SHA-512/256."""
    spelled = re.sub(r"^sha-?2[-_/]|^sha", "sha", text.strip().lower())
    for name in NAMES:
        if re.sub("[-_/ ]", "", spelled) == name.replace("-", ""):
            return name
    raise unknown("hash", text, NAMES)


def function(name: str) -> Hash:
    if name == "keccak256":
        from Crypto.Hash import keccak  # loaded only for this hash, which hashlib lacks

        return lambda data: keccak.new(digest_bits=256, data=data).digest()
    try:
        empty = hashlib.new(name)
    except ValueError:
        raise UsageError(f"this Python's OpenSSL was built without {name}") from None

    def digest(data: bytes) -> bytes:
        state = empty.copy()  # quicker than looking the name up again
        state.update(data)
        return state.digest()

    return digest


def length(bound: int) -> int:
    """The bytes of a number below `bound`, which is no power of two."""
    return (bound.bit_length() + 7) // 8


def leftmost(data: bytes, n: int) -> int:
    """As many of the first bits as n has (FIPS 186-5, 6.4.1; RFC 6979's bits2int)."""
    return int.from_bytes(data) >> max(0, 8 * len(data) - n.bit_length())


def sm2_z(digest: Hash, curve: Curve, identity: bytes) -> Callable[[int, int], bytes]:
    """From a key to the Z that SM2 hashes before the message (GB/T 32918.2, 5.5)."""
    size = length(curve.p)
    numbers = b"".join(each.to_bytes(size) for each in (curve.a, curve.b, *curve.generator))
    start = (8 * len(identity)).to_bytes(2) + identity + numbers
    return lambda x, y: digest(start + x.to_bytes(size) + y.to_bytes(size))


def challenge(curve: Curve, r: int, x: int, message: bytes) -> int:
    """BIP 340's tagged hash."""
    size = length(curve.p)
    data = _CHALLENGE_TAG + r.to_bytes(size) + x.to_bytes(size) + message
    return int.from_bytes(hashlib.sha256(data).digest()) % curve.n
