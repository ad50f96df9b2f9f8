"""Operations on a curve: points, key agreement, and ECDSA, SM2 and Schnorr signatures."""

import random
from collections.abc import Callable, Mapping

from limbench.harness.abi import Launch
from limbench.harness.inputs.documents import Node
from limbench.harness.operations import kept
from limbench.harness.operations.cases import INFINITY, Infinite, Row, Trials, pack, unpack
from limbench.harness.operations.curves import curve_operands, curve_supply
from limbench.harness.operations.curves import params as curve_params
from limbench.harness.operations.curves.params import CurveParams, PartialCurve, curve_of
from limbench.harness.operations.curves.weierstrass import KEYS, Curve, Point
from limbench.harness.operations.loads import Load
from limbench.harness.operations.params import Params
from limbench.harness.operations.problems import (
    Family,
    OperandError,
    Operation,
    Problem,
    Representation,
)
from limbench.harness.operations.trials import awkward_batches, random_numbers

_EMULATED_ROWS = 20
_FORGED = [row for row in range(2048) if row.bit_count() % 2]
"""Rows 1024 apart differ in this, so each place in a block must both accept and refuse."""
_SURELY_FORGED_BITS = 96
"""With a shorter order, another digest might suit a signature by chance."""
_DIGEST_BITS = (160, 224, 256, 384, 512)


class OnCurves(Family):
    header = "curve.cuh"
    keys = curve_params.FILE_KEYS

    def params_named(self, text: str, resolve: Callable[[str], Params]) -> Params | None:
        return curve_params.named(text, resolve)

    def params_in(self, keys: Mapping[str, Node], modulus: Params) -> Params:
        return curve_params.in_file(keys, modulus)

    def params_for(self, params: Params, **options: int) -> Params:
        return params

    def refusal(self, problem: Problem) -> str | None:
        params, needs = problem.params, f"{problem.op.name} needs a curve"
        if isinstance(params, PartialCurve):
            return f"{needs}, and the file lacks {', '.join(params.lacks)}"
        if not isinstance(params, CurveParams):
            return (
                f"{needs}, and was given only a modulus ({params.name}): "
                f"name a curve such as p256, or give a file with all of {', '.join(KEYS)}"
            )
        return params.curve.fault and f"the curve is refused: {params.curve.fault}"

    def largest_batch(self, problem: Problem) -> int:
        return 1 << 22 if curve_supply.is_needed(problem.op) else 1 << 24

    def trials(self, problem: Problem, form: Representation, *, emulated: bool) -> list[Trials]:
        rows = _edges(problem, form)[: _EMULATED_ROWS if emulated else None]
        batches = awkward_batches(problem, rows, 1 if emulated else 263)
        return [[(problem.cases([*rows, None]), Launch()), *batches]]

    def timed_operands(self, problem: Problem, batch: int) -> Load:
        """Every item has its own scalars, points and signature, since items share tables."""
        op, n = problem.op, curve_of(problem.params).n
        if not curve_supply.is_needed(op):
            # Keys and nonces must be below n. They keep its length only if nearly all such are.
            bits = n.bit_length()
            bits -= "d" in op.inputs and (1 << bits) - n > n >> 24
            return random_numbers(problem, batch, bits)
        load = Load(batch, curve_supply.supply(problem, batch)[0])
        if op.outputs:
            return load
        rows, forged = _forgeries(problem, batch)
        return load.overlaid(rows, pack(forged, list(problem.columns.values())))

    def timed_results(
        self, problem: Problem, form: Representation, batch: int, steps: int
    ) -> Load | None:
        if not curve_supply.is_needed(problem.op):
            return None
        results = Load(batch, curve_supply.supply(problem, batch)[1])
        if problem.op.outputs:
            return results
        rows, forged = _forgeries(problem, batch)
        sure = curve_of(problem.params).n >> _SURELY_FORGED_BITS
        verdicts = [None if sure else problem.answer(row) for row in forged]
        return results.overlaid(rows, pack(verdicts, ()))

    def timed_edges(self, problem: Problem, form: Representation, count: int) -> list[Row]:
        """The most telling, and a choice of the others."""
        edges, telling = kept.once(_edges, problem, form)[1:], count // 2
        return [*edges[:telling], *random.Random(0).choices(edges, k=count - telling)]

    def plain_bits(self, op: Operation, params: Params) -> dict[str, int]:
        bits = dict.fromkeys(op.inputs, 32 * params.words)
        if op.name.startswith("ecdsa"):
            bits["e"] = curve_of(params).n.bit_length()
        return bits

    def admit(self, op: Operation, params: Params, values: dict[str, int]) -> Row | None:
        n = curve_of(params).n
        if op.name in ("point-mul", "base-mul") and not 0 <= values["k"] < 1 << 32 * params.words:
            values = values | {"k": values["k"] % n}
        if "e" in values:
            values = values | {"e": _digest(op, params, values["e"])}
        fits = (isinstance(v, Infinite) or 0 <= v < 1 << 32 * params.words for v in values.values())
        return tuple(values.values()) if all(fits) else None


def _digest(op: Operation, params: Params, e: int) -> int:
    """SM2 and Schnorr take a whole digest modulo n, and ECDSA its leftmost bits. An integer does
    not say how many zeros it began with, so only the user can cut it."""
    n = curve_of(params).n
    if e < 0:
        raise OperandError("e", "it is negative; read a digest's bytes as an unsigned number")
    if not op.name.startswith("ecdsa"):
        return e % n if e >> 32 * params.words else e
    if (bits := e.bit_length()) > (kept := n.bit_length()):
        whole = next((size for size in _DIGEST_BITS if size >= bits), bits + -bits % 8)
        raise OperandError(
            "e",
            f"it has {bits} bits, and ECDSA on this curve takes only a digest's leftmost {kept}. "
            f"Cut it first: for a digest of {whole} bits, give e >> {whole - kept}, "
            "or give the digest's bytes in a column digest",
        )
    return e


def _edges(problem: Problem, form: Representation) -> list[Row]:
    return curve_operands.edges(
        problem.op.name, curve_of(problem.params), problem.params.words, form
    )


def _forgeries(problem: Problem, batch: int) -> tuple[list[int], list[Row]]:
    """Some rows, and their signatures with another digest. Refusing one takes all the work."""
    rows, digest = [row for row in _FORGED if row < batch], problem.op.inputs.index("e")
    count = min(batch, _FORGED[-1] + 1)
    items = curve_supply.supply(problem, count)[0].items(count).at(rows)
    items.columns[digest][:, 0] ^= 1
    return rows, list(filter(None, unpack(items)))


def _is_point(curve: Curve, point: Point) -> bool:
    return point == INFINITY or curve.contains(point)


def _point_add(curve: Curve, x1: int, y1: int, x2: int, y2: int) -> Row | None:
    valid = _is_point(curve, (x1, y1)) and _is_point(curve, (x2, y2))
    return curve.add((x1, y1), (x2, y2)) if valid else None


def _point_mul(curve: Curve, k: int, x: int, y: int) -> Row | None:
    return curve.multiply(k, (x, y)) if _is_point(curve, (x, y)) else None


def _ecdh(curve: Curve, d: int, x: int, y: int) -> Row | None:
    return curve.multiply(d, (x, y))[:1] if 0 < d < curve.n and curve.contains((x, y)) else None


def _ecdsa_sign(curve: Curve, d: int, k: int, e: int) -> Row | None:
    n = curve.n
    if not (0 < d < n and 0 < k < n):
        return None
    r = curve.multiply(k)[0] % n
    s = (e + r * d) * pow(k, -1, n) % n
    return (r, s) if r and s else None


def _sm2_sign(curve: Curve, d: int, k: int, e: int) -> Row | None:
    n = curve.n
    if not (0 < d < n - 1 and 0 < k < n):
        return None
    r = (e + curve.multiply(k)[0]) % n
    s = (k - r * d) * pow(1 + d, -1, n) % n
    return (r, s) if r and s and r + k != n else None


def _ecdsa_verify(curve: Curve, x: int, y: int, e: int, r: int, s: int) -> Row | None:
    n = curve.n
    if not (0 < r < n and 0 < s < n and curve.contains((x, y))):
        return None
    w = pow(s, -1, n)
    point = curve.add(curve.multiply(e * w), curve.multiply(r * w, (x, y)))
    return () if point != INFINITY and point[0] % n == r else None


def _sm2_verify(curve: Curve, x: int, y: int, e: int, r: int, s: int) -> Row | None:
    n = curve.n
    if not (0 < r < n and 0 < s < n and r + s != n and curve.contains((x, y))):
        return None
    point = curve.add(curve.multiply(s), curve.multiply(r + s, (x, y)))
    return () if point != INFINITY and (e + point[0]) % n == r else None


def _ecdsa_recover(curve: Curve, e: int, r: int, s: int, v: int) -> Row | None:
    n = curve.n
    point = curve.decompress(r + v // 2 * n, v % 2) if 0 < r < n and 0 < s < n else None
    if not point:
        return None
    w = pow(r, -1, n)
    key = curve.add(curve.multiply(-e * w), curve.multiply(s * w, point))
    return None if key == INFINITY else key


def _schnorr_verify(curve: Curve, x: int, e: int, r: int, s: int) -> Row | None:
    key = curve.decompress(x, 0)
    if not (key and s < curve.n):
        return None
    point = curve.add(curve.multiply(s), curve.multiply(-e, key))
    return () if point != INFINITY and point[0] == r and point[1] % 2 == 0 else None


def _decompress(curve: Curve, x: int, parity: int) -> Row | None:
    point = curve.decompress(x, parity)
    return point and point[1:]


_ON_CURVES = OnCurves()


def _operation(
    name: str, inputs: str, outputs: str, answer: Callable[..., Row | None]
) -> Operation:
    columns = tuple(inputs.split())
    return Operation(
        name,
        columns,
        lambda problem, row, _steps: answer(curve_of(problem.params), *row),
        name,
        _ON_CURVES,
        chained=False,
        outputs=tuple(outputs.split()),
        points=tuple((f"x{y[1:]}", y) for y in columns if y.startswith("y")),
    )


OPERATIONS = (
    _operation("point-mul", "k x y", "rx ry", _point_mul),
    _operation("base-mul", "k", "rx ry", Curve.multiply),
    _operation("point-add", "x1 y1 x2 y2", "rx ry", _point_add),
    _operation("ecdh", "d x y", "z", _ecdh),
    _operation("ecdsa-sign", "d k e", "r s", _ecdsa_sign),
    _operation("ecdsa-verify", "x y e r s", "", _ecdsa_verify),
    _operation("sm2-sign", "d k e", "r s", _sm2_sign),
    _operation("sm2-verify", "x y e r s", "", _sm2_verify),
    _operation("ecdsa-recover", "e r s v", "x y", _ecdsa_recover),
    _operation("schnorr-verify", "x e r s", "", _schnorr_verify),
    _operation("decompress", "x parity", "y", _decompress),
)
