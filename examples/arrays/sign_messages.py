"""Signs many messages with ECDSA on P-256, from NumPy arrays, and verifies every signature.

python sign_messages.py [MESSAGES]
"""

import hashlib
import os
import secrets
import sys
import time

import numpy as np
from numpy.typing import NDArray

import limbench

ORDER = 0xFFFFFFFF00000000FFFFFFFFFFFFFFFFBCE6FAADA7179E84F3B9CAC2FC632551


def nonces(count: int) -> NDArray[np.uint32]:
    """Fresh and secret: whoever learns a nonce, or sees one used twice, has the key."""
    return np.frombuffer(os.urandom(32 * count), np.uint32).reshape(count, 8)


def main(count: int = 1_000_000) -> None:
    # A digest is a big-endian number, and a row is a little-endian one.
    hashes = b"".join(hashlib.sha256(b"message %d" % i).digest()[::-1] for i in range(count))
    digests = np.frombuffer(hashes, np.uint32).reshape(count, 8)
    key = limbench.to_words([1 + secrets.randbelow(ORDER - 1)], 256)
    keys = np.broadcast_to(key, digests.shape)

    with limbench.kernel("jacobian", "ecdsa-sign", "p256") as sign:
        start = time.perf_counter()
        r, s, status = sign(d=keys, k=nonces(count), e=digests)
        # One random nonce in 2^32 is not below the order. Its item is invalid, and draws again.
        while (again := np.flatnonzero(status)).size:
            r[again], s[again], status[again] = sign(
                keys[again], nonces(again.size), digests[again]
            )
        seconds = time.perf_counter() - start

    with limbench.kernel("jacobian", "base-mul", "p256") as public_key:
        x, y, _ = public_key(key)
    public = [np.broadcast_to(each, digests.shape) for each in (x, y)]
    with limbench.kernel("jacobian", "ecdsa-verify", "p256") as verify:
        (status,) = verify(*public, digests, r, s)
    if status.any():
        sys.exit(f"{np.count_nonzero(status)} signatures are wrong")
    print(f"Signed {count} messages in {seconds:.3f} s, nonces and set-up included. All verify.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
