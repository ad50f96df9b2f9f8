"""The columns of bytes that may stand for an operation's integer columns."""

from collections.abc import Collection

from limbench.harness.operations.curves.family import OnCurves
from limbench.harness.operations.problems import Operation

_OTHER_NAMES = {
    "public_key": "key",
    "pubkey": "key",
    "public": "key",
    "sig": "signature",
    "msg": "message",
    "secret_key": "private_key",
    "private": "private_key",
}
"""As in BIP 340's vectors and Wycheproof's."""


def usual_name(name: object) -> str:
    tidy = "_".join(str(name).lower().split()).replace("-", "_")
    return _OTHER_NAMES.get(tidy, tidy)


def signs(op: Operation) -> bool:
    return op.name in ("ecdsa-sign", "sm2-sign")


def stand_ins(op: Operation) -> dict[str, tuple[str, ...]]:
    """Each column of bytes that the operation takes, with the inputs that it gives."""
    if not isinstance(op.family, OnCurves):
        return {}
    gives = {
        "private_key": ("k",) if op.name == "base-mul" else ("d",),
        "key": ("x", "y", "parity"),
        "signature": ("r", "s", "v"),
        "message": ("e",),
        "digest": () if op.name == "schnorr-verify" else ("e",),
    }
    taken = {name: tuple(c for c in inputs if c in op.inputs) for name, inputs in gives.items()}
    return {name: inputs for name, inputs in taken.items() if inputs}


def missing(op: Operation, names: Collection[object]) -> list[str]:
    """The inputs that a header lacks in every form, as a message names them."""
    given = {*map(usual_name, names), *dict(op.defaults), *["k"] * signs(op)}
    others = stand_ins(op)
    lacking = []
    for column in op.inputs:
        instead = [name for name, inputs in others.items() if column in inputs]
        if given.isdisjoint([column, *instead]):
            lacking.append(f"{column} (or {instead[0]})" if instead else column)
    return lacking
