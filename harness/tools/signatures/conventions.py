"""From a header and the user's options to a form, or to the reason why they do not fit."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from limbench.harness.operations.params import Params
from limbench.harness.operations.problems import Operation
from limbench.harness.support.errors import UsageError, one_of
from limbench.harness.tools.signatures import hashes
from limbench.harness.tools.signatures.columns import missing, signs, stand_ins, usual_name
from limbench.harness.tools.signatures.encodings import FIRST_V, KEY_FORMATS, SIGNATURE_FORMATS
from limbench.harness.tools.signatures.forms import Form

_GIVE_POINTS = ("point-add", "point-mul", "base-mul", "ecdsa-recover", "decompress")


@dataclass(frozen=True)
class Conventions:
    """The options of those names, as the user gave them."""

    hash: str | None = None
    id: str | bytes | None = None
    signature_format: str | None = None
    key_format: str | None = None


def form(
    op: Operation, params: Params | None, conventions: Conventions, names: Collection[Any]
) -> Form | None:
    """None where the rows are just the operation's own integers."""
    usual = {usual_name(name) for name in names}
    others = stand_ins(op)
    if conventions == Conventions():
        # Beside all the integers, a column called key or message is a label like any other.
        own = usual >= set(op.inputs)
        if own or (usual.isdisjoint(others) and missing(op, names)) or not others:
            return None
    if lacking := missing(op, names):
        raise UsageError(f"{op.name} needs the column {', '.join(lacking)}")
    given = _given(op, names)
    chosen = (
        _hash(op, given, conventions.hash),
        _identity(op, given, conventions.id),
        _signature_format(op, given, conventions.signature_format),
        _key_format(op, conventions.key_format),
    )
    assert params  # only operations on curves have come this far
    made = Form(op, params, given, *chosen)
    if made.signature_format in FIRST_V and made.curve.p > 2 * made.curve.n:
        raise UsageError(
            f"on this curve a recovery id may exceed 3, which {made.signature_format} cannot hold; "
            "use der or p1363, and for ecdsa-recover a column v"
        )
    return made


def _given(op: Operation, names: Collection[Any]) -> dict[str, Any]:
    """The columns to read, from their usual names to the user's."""
    others = stand_ins(op)
    given: dict[str, Any] = {}
    for name in names:
        if (usual := usual_name(name)) in (*op.inputs, *others):
            if usual in given:
                raise UsageError(f"there are two columns for {usual}: {given[usual]} and {name}")
            given[usual] = name
    if "message" in given and "digest" in given:
        raise _twice(given["message"], given["digest"])
    for name in [name for name in others if name in given]:
        # A recovery id may have a column of its own beside a signature.
        inputs = [column for column in others[name] if column != "v"]
        if all(column in given for column in inputs):
            raise _twice(given[name], ", ".join(inputs))
        given = {usual: name for usual, name in given.items() if usual not in inputs}
    return given


def _twice(first: str, second: str) -> UsageError:
    return UsageError(f"the column {first} stands for {second}, which is there too; remove one")


def _hash(op: Operation, given: Mapping[str, Any], text: str | None) -> str | None:
    """Nothing in an ECDSA key or signature tells the hash, so that has no default."""
    if text is None:
        if "message" in given and op.name.startswith("ecdsa"):
            raise UsageError(
                f"{op.name} needs --hash for the column {given['message']}: one of "
                f"{', '.join(hashes.NAMES)}. If it is hashed already, call it digest"
            )
        return "sm3" if "message" in given and op.name.startswith("sm2") else None
    name = hashes.named(str(text))
    if not ("message" in given or "digest" in given or (signs(op) and "k" not in given)):
        raise UsageError(f"--hash is for a column message, and {op.name} reads none here")
    if op.name == "schnorr-verify" and name != "sha256":
        raise UsageError("BIP 340 hashes with SHA-256 in its own way, so leave --hash out")
    return name


def _identity(op: Operation, given: Mapping[str, Any], text: str | bytes | None) -> bytes:
    if text is None:
        return hashes.DEFAULT_ID
    if not (op.name.startswith("sm2") and "message" in given):
        raise UsageError("--id is for sm2-sign and sm2-verify with a column message")
    identity = text if isinstance(text, bytes) else str(text).encode(errors="surrogateescape")
    if len(identity) > hashes.MAX_ID_BYTES:
        raise UsageError(f"--id has {len(identity)} bytes, and SM2 takes {hashes.MAX_ID_BYTES}")
    return identity


def _signature_format(op: Operation, given: Mapping[str, Any], text: str | None) -> str:
    """Each operation's formats begin with its default."""
    if signs(op):
        hashed = "message" in given or "digest" in given
        fitting = ["der" if hashed else "integers", *SIGNATURE_FORMATS]
    elif "signature" not in given:
        fitting = ["integers"]
    elif op.name == "schnorr-verify":
        fitting = ["p1363"]
    elif op.name == "ecdsa-recover":
        fitting = ["der", "p1363"] if "v" in given else [*FIRST_V]
    else:
        fitting = ["der", "p1363", *FIRST_V]
    if op.name.startswith("sm2"):
        fitting = [name for name in fitting if name not in FIRST_V]
    if text is None:
        return fitting[0]
    name = one_of("signature format", str(text).lower(), SIGNATURE_FORMATS)
    if not signs(op) and "signature" not in given:
        raise UsageError("--signature-format is for signing, or for a column signature")
    if name not in fitting:
        beside = f" {'with' if 'v' in given else 'without'} a column v" * ("v" in op.inputs)
        valid = " or ".join(dict.fromkeys(fitting))
        raise UsageError(f"{op.name}{beside} takes --signature-format {valid}, not {name}")
    return name


def _key_format(op: Operation, text: str | None) -> str | None:
    if text is not None and op.name not in _GIVE_POINTS:
        raise UsageError(f"--key-format is for what gives a point: {', '.join(_GIVE_POINTS)}")
    return None if text is None else one_of("key format", str(text).lower(), KEY_FORMATS)
