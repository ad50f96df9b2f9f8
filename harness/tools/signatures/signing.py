"""Signing with nonces drawn where none is given, and the recovery id."""

from collections.abc import Mapping, Sequence

from limbench.harness.operations.cases import Row
from limbench.harness.operations.curves.params import curve_of
from limbench.harness.operations.problems import Operation
from limbench.harness.tools.signatures.batches import Batches, columns_of
from limbench.harness.tools.signatures.cells import Column
from limbench.harness.tools.signatures.nonces import Nonces

_ATTEMPTS = 64
"""Only on a toy curve does a nonce ever fail. There every nonce may."""


def sign(
    batches: Batches, op: Operation, values: Mapping[str, Column], message_hash: str | None
) -> tuple[list[Row | None], Column]:
    """Each row's signature, and the nonce that made it."""
    curve, sm2 = curve_of(batches.params), op.name == "sm2-sign"
    draw = Nonces.of(curve, message_hash, sm2=sm2).draw
    nonces = list(values.get("k") or [None] * len(values["d"]))
    drawing = {
        index: (d, e)
        for index, (d, k, e) in enumerate(zip(values["d"], nonces, values["e"], strict=True))
        if k is None and d is not None and e is not None and 0 < d < curve.n - sm2
    }
    for index, (d, e) in drawing.items():
        nonces[index] = draw(d, e)
    signatures = batches.run(op, {**values, "k": nonces})
    for rejected in range(1, _ATTEMPTS):
        if not (drawing := {i: pair for i, pair in drawing.items() if signatures[i] is None}):
            break
        rows = [(d, draw(d, e, rejected), e) for d, e in drawing.values()]
        again = batches.run(op, columns_of(op.inputs, rows))
        for index, row, signature in zip(drawing, rows, again, strict=True):
            nonces[index], signatures[index] = row[1], signature
    return signatures, nonces


def recoverable(
    batches: Batches, signatures: Sequence[Row | None], nonces: Column
) -> list[Row | None]:
    """With the recovery id v, and the lower of s and -s, as Ethereum requires (EIP-2)."""
    curve = curve_of(batches.params)

    def completed(r: int, s: int, x: int, y: int) -> Row:
        v = curve.recovery_id((x, y))
        return (r, curve.n - s, v ^ 1) if 2 * s > curve.n else (r, s, v)

    used = [(k,) if k and made else None for k, made in zip(nonces, signatures, strict=True)]
    return [
        made and point and completed(*made, *point)
        for made, point in zip(signatures, batches.each_once("base-mul", used), strict=True)
    ]
