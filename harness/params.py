"""What --params names: a modulus, by name, by value or from a file."""

import hashlib
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import gmpy2

from limbench.harness import paths
from limbench.harness.documents import Node, read_yaml
from limbench.harness.errors import UsageError, unknown
from limbench.harness.numbers import parse_integer, words_for

MAX_BITS = 16384
RANDOM_NAMES = tuple(f"rand{bits}" for bits in (256, 384, 1024, 2048, 3072, 4096))


@dataclass(frozen=True)
class Params:
    name: str
    p: int

    @property
    def bits(self) -> int:
        return self.p.bit_length()

    @property
    def words(self) -> int:
        return words_for(self.bits)


def names() -> list[str]:
    return [*_named(), *RANDOM_NAMES]


def resolve(text: str) -> Params:
    name = text.strip().lower()
    if name in _named():
        return _named()[name]
    if (match := re.fullmatch(r"rand([1-9]\d{1,4})", name)) and int(match[1]) % 32 == 0:
        _require_width(int(match[1]))
        return Params(name, _seeded_modulus(int(match[1])))
    if name.endswith((".yaml", ".yml")) or "/" in name:
        return _from_node(read_yaml(Path(text)))
    if not re.match(r"[+-]?\d|[0-9a-f]{16}", name):
        raise unknown("parameter name", text, names())
    try:
        return of_modulus(parse_integer(text))
    except ValueError as error:
        raise UsageError(f"cannot read the modulus: {error}") from None


def of_modulus(p: int) -> Params:
    """A modulus goes by its value, unless it has a name. So one name never means two moduli."""
    _require_width(p.bit_length())
    if p < 3 or p % 2 == 0:
        fault = "is below 3" if p < 3 else "is even"
        raise UsageError(f"the modulus {p:#x} {fault}; limbench takes odd moduli from 3 up")
    return next((known for known in _named().values() if known.p == p), Params(f"{p:#x}", p))


def _require_width(bits: int) -> None:
    if bits > MAX_BITS:
        raise UsageError(f"the modulus has {bits} bits, and limbench takes at most {MAX_BITS}")


def _from_node(node: Node) -> Params:
    modulus = node.fields(["p"], ["a", "b", "gx", "gy", "n"])["p"]
    p = modulus.integer()
    try:
        return of_modulus(p)
    except UsageError as error:
        raise modulus.error(error) from None


@cache
def _named() -> dict[str, Params]:
    entries = read_yaml(paths.CONFIGS / "params.yaml").entries()
    return {name: Params(name, node.fields(["p"])["p"].integer()) for name, node in entries.items()}


@cache
def _seeded_modulus(bits: int) -> int:
    """Top bit set and no special form; prime below RSA's sizes. Stored runs rely on these."""
    digest = hashlib.shake_256(f"limbench rand{bits}".encode()).digest(bits // 8)
    value = int.from_bytes(digest, "big") | 1 << (bits - 1) | 1
    return int(gmpy2.next_prime(value)) if bits < 1024 else value
