"""A piece of rows, from cells to results. Whatever needs the curve's arithmetic is one batch."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from limbench.harness.operations.cases import INFINITY, Row
from limbench.harness.operations.curves.params import curve_of
from limbench.harness.operations.curves.weierstrass import Curve
from limbench.harness.operations.params import Params
from limbench.harness.operations.problems import Operation
from limbench.harness.tools.signatures import cells as reading
from limbench.harness.tools.signatures import encodings, hashes, signing
from limbench.harness.tools.signatures.batches import Batches, Compute, columns_of
from limbench.harness.tools.signatures.cells import CellError, Column
from limbench.harness.tools.signatures.columns import signs, stand_ins
from limbench.harness.tools.signatures.encodings import FIRST_V
from limbench.harness.tools.signatures.hashes import length

Result = tuple[int | bytes, ...] | None


@dataclass(frozen=True)
class Form:
    """How one table's rows are written, and how their results are to be."""

    op: Operation
    params: Params
    given: Mapping[str, Any]
    """The columns to read, from their usual names to the user's."""
    hash: str | None
    identity: bytes
    signature_format: str
    key_format: str | None

    @property
    def curve(self) -> Curve:
        return curve_of(self.params)

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(self.given.values())

    @property
    def byte_columns(self) -> frozenset[str]:
        return frozenset(self.given[name] for name in stand_ins(self.op) if name in self.given)

    @property
    def outputs(self) -> tuple[str, ...]:
        if self.key_format:
            return ("address" if self.key_format == "address" else "key",)
        encoded = signs(self.op) and self.signature_format != "integers"
        return ("signature",) if encoded else self.op.outputs

    def results(
        self, cells: Mapping[str, Sequence[Any]], integer: Callable[[Any], int], compute: Compute
    ) -> Sequence[Result]:
        """`cells` has each of `columns`, and `integer` reads those that are not bytes."""
        by_usual_name = {usual: cells[name] for usual, name in self.given.items()}
        try:
            return self._results(by_usual_name, integer, Batches(self.params, compute))
        except CellError as error:
            raise CellError(error.index, self.given[error.column], error) from None

    def _results(
        self, cells: Mapping[str, Sequence[Any]], integer: Callable[[Any], int], batches: Batches
    ) -> Sequence[Result]:
        values = reading.operands(self.op, cells, integer)
        if "private_key" in cells:
            numbers = map(int.from_bytes, reading.encodings("private_key", cells["private_key"]))
            (name,) = stand_ins(self.op)["private_key"]
            values[name] = [d if 0 < d < self.curve.n else None for d in numbers]
        if "key" in cells:
            values |= self._keys(reading.encodings("key", cells["key"]), batches)
        if "signature" in cells:
            values |= self._signatures(reading.encodings("signature", cells["signature"]))
        if "digest" in cells:
            values["e"] = self._from_digests(reading.messages("digest", cells["digest"]))
        if "message" in cells:
            messages = reading.messages("message", cells["message"])
            values["e"] = self._from_messages(messages, values, batches)
        if signs(self.op):
            return self._sign(values, batches)
        results = batches.run(self.op, values)
        if self.op.name == "decompress":
            results = _decompressed(values, results, whole=bool(self.key_format))
        return self._points(results) if self.key_format else results

    def _keys(self, keys: Sequence[bytes], batches: Batches) -> dict[str, Column]:
        size = length(self.curve.p)
        if self.op.name == "schnorr-verify":
            return {"x": [int.from_bytes(key) if len(key) == size else None for key in keys]}
        points = [encodings.read_point(key, size) for key in keys]
        if self.op.name != "decompress":
            rows = (point and point[1] is None and (point[0], point[2]) for point in points)
            roots = batches.each_once("decompress", [row or None for row in rows])
            points = [
                (point[0], root[0], point[2]) if point and root else point
                for point, root in zip(points, roots, strict=True)
            ]
        return columns_of(("x", "y", "parity"), points)

    def _signatures(self, signatures: Sequence[bytes]) -> dict[str, Column]:
        bound = self.curve.p if self.op.name == "schnorr-verify" else self.curve.n
        read = encodings.signature_reader(self.signature_format, length(bound))
        names = ("r", "s", "v") if self.signature_format in FIRST_V else ("r", "s")
        return columns_of(names, [read(signature) for signature in signatures])

    def _e(self, digest: bytes) -> int:
        if self.op.name.startswith("sm2"):
            return int.from_bytes(digest) % self.curve.n
        return hashes.leftmost(digest, self.curve.n)

    def _from_digests(self, digests: Sequence[bytes]) -> Column:
        size = self.hash and len(hashes.function(self.hash)(b""))
        for index, digest in enumerate(digests):
            if not digest or len(digest) != (size or len(digest)):
                reason = f"it has {len(digest)} bytes, and one of {self.hash} has {size}"
                raise CellError(index, "digest", reason if digest else "it is empty")
        return [self._e(digest) for digest in digests]

    def _from_messages(
        self, messages: Sequence[bytes], values: Mapping[str, Column], batches: Batches
    ) -> Column:
        curve = self.curve
        if self.op.name == "schnorr-verify":
            pairs = _below(curve.p, zip(values["r"], values["x"], strict=True))
            return [
                hashes.challenge(curve, pair[0], pair[1], message) if pair else None
                for pair, message in zip(pairs, messages, strict=True)
            ]
        assert self.hash
        digest = hashes.function(self.hash)
        if not self.op.name.startswith("sm2"):
            return [self._e(digest(message)) for message in messages]
        if signs(self.op):
            private = [(d,) if d and 0 < d < curve.n else None for d in values["d"]]
            keys = batches.each_once("base-mul", private)
        else:
            keys = _below(curve.p, zip(values["x"], values["y"], strict=True))
        z = hashes.sm2_z(digest, curve, self.identity)
        return [
            self._e(digest(z(*key) + message)) if key else None
            for key, message in zip(keys, messages, strict=True)
        ]

    def _sign(self, values: Mapping[str, Column], batches: Batches) -> Sequence[Result]:
        made, nonces = signing.sign(batches, self.op, values, self.hash)
        if self.signature_format == "integers":
            return made
        if self.signature_format in FIRST_V:
            made = signing.recoverable(batches, made, nonces)
        write = encodings.signature_writer(self.signature_format, length(self.curve.n))
        return [(write(*signature),) if signature else None for signature in made]

    def _points(self, points: Sequence[Row | None]) -> list[Result]:
        assert self.key_format
        write = encodings.point_writer(self.key_format, length(self.curve.p))
        return [(write(*point),) if point and point != INFINITY else point for point in points]


def _below(p: int, pairs: Iterable[tuple[int | None, int | None]]) -> list[Row | None]:
    return [
        (a, b) if a is not None and b is not None and 0 <= a < p and 0 <= b < p else None
        for a, b in pairs
    ]


def _decompressed(
    values: Mapping[str, Column], roots: Sequence[Row | None], *, whole: bool
) -> list[Row | None]:
    """A key that was not compressed is valid only if its own y is the one found."""
    rows = zip(values["x"], values.get("y") or [None] * len(roots), roots, strict=True)
    return [
        None if x is None or not root or y not in (None, *root) else (x, *root) if whole else root
        for x, y, root in rows
    ]
