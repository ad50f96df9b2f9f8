"""What --params names: a modulus or a curve, by name, by value or from a file."""

import dataclasses
import hashlib
import re
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path

import gmpy2

from limbench.harness import paths
from limbench.harness.documents import Node, names_yaml, read_yaml
from limbench.harness.errors import UsageError, unknown
from limbench.harness.numbers import parse_integer, words_for
from limbench.harness.weierstrass import KEYS, Curve

MAX_BITS = 16384
DEFAULT_B1, MAX_B1 = 8192, 2**32 - 1
RANDOM_NAMES = tuple(f"rand{bits}" for bits in (256, 384, 1024, 2048, 3072, 4096))

_NIST_NAME = re.compile(r"(?:nist[ -]?)?p-?(\d+)|secp(\d+)r1|prime(192|256)v1")
_ALSO_IN_STANDARDS = ("h", "name", "seed")


@dataclass(frozen=True)
class Params:
    name: str
    p: int
    curve: Curve | None = None
    b1: int = DEFAULT_B1
    done: int = 1
    """ECM's bound, and the bound that its points have reached already."""
    lacks: tuple[str, ...] = dataclasses.field(default=(), compare=False)
    """The keys of a curve that its file has not."""

    @property
    def bits(self) -> int:
        return self.p.bit_length()

    @cached_property
    def words(self) -> int:
        """A curve's order may be a bit longer than its modulus."""
        return words_for(max(self.p, self.curve.n if self.curve else 0).bit_length())

    @property
    def field(self) -> "Params":
        """The modulus alone."""
        return of_modulus(self.p) if self.curve else self.with_b1(DEFAULT_B1)

    def with_b1(self, b1: int) -> "Params":
        """Its name ends in the bound, unless that is the default."""
        if b1 == self.b1:
            return self
        if not 2 <= b1 <= MAX_B1:
            raise UsageError(f"B1 must be from 2 to {MAX_B1}, not {b1}")
        name = self.field.name if self.curve else self.name.removesuffix(f"-b{self.b1}")
        return Params(name + f"-b{b1}" * (b1 != DEFAULT_B1), self.p, b1=b1)

    def fit(self, value: int) -> int:
        """Reduced, unless its column holds it as it is."""
        return value % self.p if value < 0 or value >> 32 * self.words else value


def names() -> list[str]:
    return [*_named(), *RANDOM_NAMES, "ecm280"]


def resolve(text: str) -> Params:
    name = text.strip().lower()
    if match := _NIST_NAME.fullmatch(name):
        name = "p" + "".join(match.groups(""))
    if name in _named():
        return _named()[name]
    if match := re.fullmatch(r"rand([1-9]\d{1,4})", name):
        if int(match[1]) % 32:
            raise UsageError(f"there is no {name}: the bits of randN are a multiple of 32")
        _require_width(int(match[1]))
        return Params(name, _seeded_modulus(int(match[1])))
    if match := re.fullmatch(r"ecm([4-9]\d|[1-9]\d\d|1\d\d\d)", name):
        return Params(name, _seeded_composite(int(match[1])))
    if match := re.fullmatch(r"(.+)-b(\d{1,20})", text.strip(), re.IGNORECASE):
        return resolve(match[1]).with_b1(int(match[2]))
    is_number = re.match(r"[+-]?\d|[0-9a-f]{16}", name)
    if names_yaml(name) or "/" in name or (not is_number and Path(text).is_file()):
        return _from_node(read_yaml(Path(text)))
    if not is_number:
        raise unknown("parameter name", text, names())
    try:
        if text.count(":") == len(KEYS) - 1:
            return of_curve(Curve.of(*map(parse_integer, text.split(":"))))
        return of_modulus(parse_integer(text))
    except ValueError as error:
        raise UsageError(f"cannot read the modulus: {error}") from None


def modulus_at(node: Node) -> Params:
    """What a value in a file names."""
    text = node.text()
    try:
        return resolve(text)
    except UsageError as error:
        raise node.error(error) from None


def of_modulus(p: int) -> Params:
    """A modulus goes by its value, unless it has a name. So one name never means two moduli."""
    _require_width(p.bit_length())
    if p < 3 or p % 2 == 0:
        fault = "is below 3" if p < 3 else "is even"
        raise UsageError(f"the modulus {p:#x} {fault}; limbench takes odd moduli from 3 up")
    return Params(next((name for name, known in _named().items() if known.p == p), f"{p:#x}"), p)


def of_curve(curve: Curve) -> Params:
    """So does a curve, as its six numbers. Only an operation on curves asks whether it is sound."""
    unnamed = replace(
        of_modulus(curve.p), name=":".join(map(hex, curve.numbers.values())), curve=curve
    )
    return next((known for known in _named().values() if known.curve == curve), unnamed)


def _require_width(bits: int) -> None:
    if bits > MAX_BITS:
        raise UsageError(f"the modulus has {bits} bits, and limbench takes at most {MAX_BITS}")


def _from_node(node: Node) -> Params:
    keys = node.fields(["p"], [*KEYS[1:], *_ALSO_IN_STANDARDS], any_case=True)
    if "h" in keys and keys["h"].integer() != 1:
        raise keys["h"].error("the cofactor h must be 1: only curves of prime order are taken")
    p = keys["p"].integer()
    try:
        modulus = of_modulus(p)
    except UsageError as error:
        raise keys["p"].error(error) from None
    if curve := _curve(keys):
        return of_curve(curve)
    return replace(modulus, lacks=tuple(key for key in KEYS if key not in keys))


def _curve(keys: dict[str, Node]) -> Curve | None:
    return Curve.of(*(keys[key].integer() for key in KEYS)) if keys.keys() >= set(KEYS) else None


@cache
def _named() -> dict[str, Params]:
    entries = read_yaml(paths.CONFIGS / "params.yaml").entries()
    fields = {name: node.fields(["p"], KEYS[1:]) for name, node in entries.items()}
    return {name: Params(name, keys["p"].integer(), _curve(keys)) for name, keys in fields.items()}


@cache
def _seeded_modulus(bits: int) -> int:
    """Top bit set and no special form; prime below RSA's sizes. Stored runs rely on these."""
    digest = hashlib.shake_256(f"limbench rand{bits}".encode()).digest(bits // 8)
    value = int.from_bytes(digest, "big") | 1 << (bits - 1) | 1
    return int(gmpy2.next_prime(value)) if bits < 1024 else value


@cache
def _seeded_composite(bits: int) -> int:
    """Two primes, each with its two top bits set. Stored runs rely on these."""
    product = 1
    for side, length in enumerate((bits // 2, bits - bits // 2)):
        digest = hashlib.shake_256(f"limbench ecm{bits} {side}".encode()).digest(length // 8 + 1)
        start = int.from_bytes(digest, "big") % (1 << length - 3) | 3 << length - 2
        product *= int(gmpy2.next_prime(start))
    return product
