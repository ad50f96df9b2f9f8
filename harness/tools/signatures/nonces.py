"""Deterministic nonces, by RFC 6979."""

import hmac
from dataclasses import dataclass
from functools import cached_property

from limbench.harness.operations import named
from limbench.harness.operations.curves.params import curve_of
from limbench.harness.operations.curves.weierstrass import Curve
from limbench.harness.tools.signatures import hashes


@dataclass(frozen=True)
class Nonces:
    n: int
    hash: str
    additional: bytes = b""
    """The k' of section 3.6."""

    @classmethod
    def of(cls, curve: Curve, message_hash: str | None, *, sm2: bool) -> "Nonces":
        """Ethereum's signers hash with Keccak, but draw their nonces with SHA-256.

        One nonce in both an ECDSA and an SM2 signature gives the key away, and an ECDSA message
        can be chosen to have an SM2 message's digest. So where both would draw with SM3, the
        scheme that is not at home on the curve adds data.
        """
        name = "sm3" if sm2 else "sha256" if message_hash in (None, "keccak256") else message_hash
        assert name
        visiting = name == "sm3" and sm2 != (curve == curve_of(named.resolve("sm2")))
        return cls(curve.n, name, (b"SM2" if sm2 else b"ECDSA") if visiting else b"")

    @cached_property
    def _digest_bytes(self) -> int:
        return len(hashes.function(self.hash)(b""))

    def draw(self, d: int, e: int, rejected: int = 0) -> int:
        """Section 3.2, for 0 < d < n, after so many nonces have given no signature."""
        n, name, size = self.n, self.hash, hashes.length(self.n)
        seed = d.to_bytes(size) + (e % n).to_bytes(size) + self.additional
        key, value = bytes(self._digest_bytes), b"\1" * self._digest_bytes
        for separator in (b"\0", b"\1"):
            key = hmac.digest(key, value + separator + seed, name)
            value = hmac.digest(key, value, name)
        while True:
            stream = b""
            while len(stream) < size:
                value = hmac.digest(key, value, name)
                stream += value
            if 0 < (k := hashes.leftmost(stream, n)) < n:
                if not rejected:
                    return k
                rejected -= 1
            key = hmac.digest(key, value + b"\0", name)
            value = hmac.digest(key, value, name)
