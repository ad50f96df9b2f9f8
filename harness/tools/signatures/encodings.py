"""Keys and signatures to and from bytes. A malformed one reads as None."""

from collections.abc import Callable

from limbench.harness.operations.cases import Row
from limbench.harness.tools.signatures import hashes

KEY_FORMATS = ("compressed", "uncompressed", "x-only", "address")
SIGNATURE_FORMATS = ("der", "p1363", "rsv", "ethereum", "integers")
FIRST_V = {"rsv": 0, "ethereum": 27}
"""The formats that end in a recovery id, with the byte that each writes for the id 0."""

_ADDRESS_BYTES = 20
_RECOVERY_IDS = {first + v: v for first in FIRST_V.values() for v in range(4)}


def read_point(data: bytes, size: int) -> tuple[int, int | None, int] | None:
    """SEC 1, 2.3.4: x, y unless it is compressed, and y's parity. Infinity is no key."""
    if len(data) == 1 + size and data[0] in (2, 3):
        return int.from_bytes(data[1:]), None, data[0] & 1
    if len(data) == 1 + 2 * size and data[0] == 4:
        return int.from_bytes(data[1 : 1 + size]), int.from_bytes(data[1 + size :]), data[-1] & 1
    return None


def point_writer(key_format: str, size: int) -> Callable[[int, int], bytes]:
    if key_format == "address":
        keccak = hashes.function("keccak256")
        return lambda x, y: keccak(x.to_bytes(size) + y.to_bytes(size))[-_ADDRESS_BYTES:]
    if key_format == "uncompressed":
        return lambda x, y: b"\4" + x.to_bytes(size) + y.to_bytes(size)
    if key_format == "compressed":
        return lambda x, y: bytes([2 + y % 2]) + x.to_bytes(size)
    return lambda x, _: x.to_bytes(size)


def signature_reader(signature_format: str, size: int) -> Callable[[bytes], Row | None]:
    """To r and s, and then v if the format has it."""
    if signature_format == "der":
        return _der_reader()
    with_v = signature_format in FIRST_V

    def read(data: bytes) -> Row | None:
        if len(data) != 2 * size + with_v:
            return None
        r, s = int.from_bytes(data[:size]), int.from_bytes(data[size : 2 * size])
        if not with_v:
            return r, s
        return (r, s, _RECOVERY_IDS[data[-1]]) if data[-1] in _RECOVERY_IDS else None

    return read


def signature_writer(signature_format: str, size: int) -> Callable[..., bytes]:
    """From r and s, and then v if the format has it."""
    if signature_format == "der":
        from cryptography.hazmat.primitives.asymmetric.utils import encode_dss_signature

        return encode_dss_signature
    first = FIRST_V.get(signature_format, 0)
    return lambda r, s, *v: r.to_bytes(size) + s.to_bytes(size) + bytes(first + i for i in v)


def _der_reader() -> Callable[[bytes], Row | None]:
    """The library takes only the one right encoding of two unsigned integers."""
    from cryptography.hazmat.primitives.asymmetric.utils import decode_dss_signature

    def read(data: bytes) -> Row | None:
        try:
            return decode_dss_signature(data)
        except ValueError:
            return None

    return read
