"""What --params names: a modulus or a family's parameters, by name, by value or from a file."""

import hashlib
import os
import re
from collections.abc import Callable
from dataclasses import replace
from functools import cache, lru_cache, partial
from pathlib import Path

import gmpy2

from limbench.harness.inputs.documents import Node, names_yaml, read_yaml
from limbench.harness.inputs.numbers import (
    is_expression,
    may_be_several,
    parse_integer,
    require_short,
    shown,
)
from limbench.harness.operations.params import MAX_BITS, Params
from limbench.harness.operations.registry import FAMILIES
from limbench.harness.support import paths
from limbench.harness.support.errors import UsageError, unknown

RANDOM_NAMES = tuple(f"rand{bits}" for bits in (256, 384, 1024, 2048, 3072, 4096, 8192))

_FILE_NAME = "params.yaml"
_OWN_NAME = re.compile(r"[a-z][a-z0-9_.-]*")


def names() -> list[str]:
    examples = (name for family in FAMILIES for name in family.examples)
    return list(dict.fromkeys([*_listed(), *RANDOM_NAMES, *examples, *_of_project()]))


def resolve(text: str, *, bare_hex: bool = False) -> Params:
    """With `bare_hex`, numbers beside this one are hexadecimal without 0x."""
    try:
        require_short(text)
        name = text.strip().lower()
        found = _of_project().get(name) or _packaged(text, partial(resolve, bare_hex=bare_hex))
        if found:
            return found
        is_number = re.match(r"[-+(]*\s*\d|[0-9a-f]{8}\s?[0-9a-f]{8}", name) or (
            bare_hex and re.fullmatch(r"[0-9a-f]+", name)
        )
        # Path.is_file raises on a number that is too long to be a name.
        is_file, has_slash = os.path.isfile(text), "/" in name  # noqa: PTH113
        if names_yaml(name) or (is_file and has_slash if is_number else is_file or has_slash):
            return _from_file(read_yaml(Path(text)))
        if not is_number:
            raise unknown("parameter name", text, names())
        return of_modulus(_number(text, bare_hex))
    except ValueError as error:
        raise UsageError(f"cannot read the modulus: {error}") from None


def modulus_at(node: Node) -> Params:
    """What a value in a file names."""
    text = node.text()
    try:
        return resolve(text)
    except UsageError as error:
        raise node.error(error) from None


def _packaged(text: str, inner: Callable[[str], Params]) -> Params | None:
    """What a name means in every project."""
    name = text.strip().lower()
    if name in _listed():
        return _listed()[name]
    if match := re.fullmatch(r"rand([1-9]\d{1,4})", name):
        if int(match[1]) % 32:
            raise UsageError(f"there is no {name}: the bits of randN are a multiple of 32")
        _require_width(int(match[1]))
        return Params(name, _seeded_modulus(int(match[1])))
    found = next(filter(None, (each.params_named(text.strip(), inner) for each in FAMILIES)), None)
    return found and _by_listed_name(found)


def _number(text: str, bare_hex: bool) -> int:
    if may_be_several(text):
        raise ValueError(
            f"{shown(text)} may be several moduli, or one with its digits grouped. "
            "List several one by one, and group digits by _"
        )
    if not bare_hex or re.search(r"\^|\*\*", text):  # a power is always in decimal
        return parse_integer(text)
    p = parse_integer(text, bare_hex=True)
    if p > 9 and not re.search("[a-fx]", text.lower()) and not is_expression(text):
        raise ValueError(
            f"with --hex, {shown(text)} is ambiguous. "
            f"Write {p:#x} if it is hexadecimal, or {parse_integer(text):#x} if it is decimal"
        )
    return p


def of_modulus(p: int) -> Params:
    """A modulus goes by its value, unless it has a name. So one name never means two moduli."""
    _require_width(p.bit_length())
    if p < 3 or p % 2 == 0:
        fault = "is below 3" if p < 3 else "is even"
        raise UsageError(f"the modulus {p:#x} {fault}; limbench takes odd moduli from 3 up")
    return Params(next((name for name, known in _listed().items() if known.p == p), f"{p:#x}"), p)


def _by_listed_name(params: Params) -> Params:
    """So do a family's parameters, where they have more numbers than the modulus."""
    alike = (known for known in _listed().values() if known.numbers == params.numbers)
    return next(alike, params) if len(params.numbers) > 1 else params


def _require_width(bits: int) -> None:
    if bits > MAX_BITS:
        raise UsageError(f"the modulus has {bits} bits, and limbench takes at most {MAX_BITS}")


def _keys(node: Node) -> dict[str, Node]:
    if node.is_scalar and not node.is_root:
        return {"p": node}
    return node.fields(["p"], [key for family in FAMILIES for key in family.keys], any_case=True)


def _extended(modulus: Params, keys: dict[str, Node]) -> Params:
    owner = next((family for family in FAMILIES if keys.keys() & family.keys), None)
    return owner.params_in(keys, modulus) if owner else modulus


def _from_file(node: Node) -> Params:
    keys = _keys(node)
    p = keys["p"].integer()
    try:
        modulus = of_modulus(p)
    except UsageError as error:
        raise keys["p"].error(error) from None
    return _by_listed_name(_extended(modulus, keys))


@cache
def _listed() -> dict[str, Params]:
    """Numbers that are listed twice go by their first name, so their measurements stay together."""
    found: dict[str, Params] = {}
    for name, node in read_yaml(paths.CONFIGS / _FILE_NAME).entries().items():
        keys = _keys(node)
        p = keys["p"].integer()
        first = next((known.name for known in found.values() if known.p == p), name)
        params = _extended(Params(first, p), keys)
        found[name] = replace(params, name=name) if len(params.numbers) > 1 else params
    return found


def _of_project() -> dict[str, Params]:
    own = Path("configs", _FILE_NAME)
    is_other = own.exists() and not own.samefile(paths.CONFIGS / _FILE_NAME)
    return _defined_in(read_yaml(own)) if is_other else {}


@lru_cache(maxsize=4)
def _defined_in(root: Node) -> dict[str, Params]:
    """A project's names only stand for values, and runs store those. So a name may be given
    another value later, or mean something else in the next project."""

    def packaged(text: str) -> Params:
        if found := _packaged(text, packaged):
            return found
        raise UsageError("a name cannot end in a bound, as -b1024")

    defined = {}
    for name, node in root.entries(any_case=True).items():
        if not _OWN_NAME.fullmatch(name):
            raise node.error(f"the name '{name}' needs a letter, and then letters, digits or _ . -")
        params = _from_file(node)
        try:
            known = _packaged(name, packaged)
        except UsageError as error:
            raise node.error(error) from None
        if known and not params.numbers.items() <= known.numbers.items():
            raise node.error(f"limbench has other numbers under the name {name}; rename yours")
        defined[name] = known or params
    return defined


@cache
def _seeded_modulus(bits: int) -> int:
    """Top bit set and no special form; prime below RSA's sizes. Stored runs rely on these."""
    digest = hashlib.shake_256(f"limbench rand{bits}".encode()).digest(bits // 8)
    value = int.from_bytes(digest, "big") | 1 << (bits - 1) | 1
    return int(gmpy2.next_prime(value)) if bits < 1024 else value
