"""A curve as parameters: its modulus, five more numbers, and perhaps a cofactor."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property

from limbench.harness.abi import words_for
from limbench.harness.inputs.documents import Node
from limbench.harness.inputs.numbers import parse_integer
from limbench.harness.operations.curves.weierstrass import KEYS, Curve
from limbench.harness.operations.params import Params

FILE_KEYS = (*KEYS[1:], "h", "name", "seed")
"""The last two stand in the standards too."""

_BITS = "(192|224|256|384|521)"
_NIST_NAME = re.compile(rf"(?:nist[ -]?)?p-?{_BITS}|secp{_BITS}r1|prime(192|256)v1")


@dataclass(frozen=True)
class CurveParams(Params):
    curve: Curve
    modulus_name: str

    @classmethod
    def of(cls, curve: Curve, modulus: Params) -> "CurveParams":
        """It goes by its numbers. Only an operation on curves asks whether it is sound."""
        return cls(":".join(map(hex, curve.numbers.values())), curve.p, curve, modulus.name)

    @cached_property
    def words(self) -> int:
        """The order may be a bit longer than the modulus."""
        return words_for(max(self.p, self.curve.n).bit_length())

    @property
    def modulus(self) -> Params:
        return Params(self.modulus_name, self.p)

    @property
    def numbers(self) -> dict[str, int]:
        return self.curve.numbers

    @property
    def constants(self) -> dict[str, int]:
        return super().constants | {"coefficient_a": self.curve.a}

    @property
    def sizes(self) -> dict[str, int]:
        return {"kOrderBits": self.curve.n.bit_length()} if has_cofactor(self) else {}


@dataclass(frozen=True)
class PartialCurve(Params):
    """A file that has only some of a curve's numbers. It still gives a modulus."""

    lacks: tuple[str, ...]

    @property
    def modulus(self) -> Params:
        return Params(self.name, self.p)


def curve_of(params: Params) -> Curve:
    assert isinstance(params, CurveParams)  # a problem without a curve is refused
    return params.curve


def has_cofactor(params: Params) -> bool:
    return isinstance(params, CurveParams) and params.curve.h != 1


def named(text: str, resolve: Callable[[str], Params]) -> Params | None:
    """Another name of a NIST curve, or six numbers between colons, or seven with h."""
    if match := _NIST_NAME.fullmatch(text.lower()):
        return resolve("p" + "".join(match.groups("")))
    if text.count(":") not in (len(KEYS) - 1, len(KEYS)) or not text[0].isdigit():
        return None
    p, *others = text.split(":")
    modulus = resolve(p).modulus
    return CurveParams.of(Curve.of(modulus.p, *map(parse_integer, others)), modulus)


def in_file(keys: Mapping[str, Node], modulus: Params) -> Params:
    h = keys["h"].integer() if "h" in keys else 1
    if h < 1:
        raise keys["h"].error("the cofactor h is the number of points over n, so at least 1")
    if lacks := tuple(key for key in KEYS if key not in keys):
        return PartialCurve(modulus.name, modulus.p, lacks)
    numbers = {key: keys[key].integer() for key in KEYS}
    return CurveParams.of(Curve.of(**numbers, h=h), modulus)
