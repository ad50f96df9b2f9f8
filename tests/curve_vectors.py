"""The public vectors for curves, as rows of our operations with their right results."""

import csv
import hashlib
import json
import re
from collections import namedtuple

from limbench.harness.abi import Launch
from limbench.harness.build.recipes import recipe_for
from limbench.harness.catalog import lookup
from limbench.harness.operations import named
from limbench.harness.operations.cases import INFINITY
from limbench.harness.operations.curves.curve_operands import edges
from limbench.harness.operations.problems import Representation
from limbench.harness.operations.registry import operation
from limbench.harness.selection import selecting
from limbench.harness.tools.evaluate import Evaluator
from limbench.harness.worker.process import Worker
from limbench.harness.worker.session import Session

Case = namedtuple("Case", "source row expected special")
"""`expected` is None for an invalid item. A sample should keep the special cases."""

_SEC_NAMES = {"p224": "secp224r1", "p256": "secp256r1", "secp256k1": "secp256k1"}


def cases(vectors, op, name):
    """Every case of that operation on that named curve."""
    curve = named.resolve(name).curve
    sources = (_cavp, _wycheproof_ecdh, _wycheproof_ecdsa, _rfc6979, _sm2, _bip340)
    found = [each for source in sources for each in source(vectors, name, curve)]
    if op == "ecdsa-recover":
        signed = [case for of, case in found if of == "ecdsa-verify" and case.expected == ()]
        return [_recovery(curve, case) for case in signed]
    if op == "decompress":
        keys = {case.expected: case for of, case in found if of == "base-mul"}
        keys |= {case.row[:2]: case for of, case in found if of == "ecdsa-verify"}
        keys.pop(INFINITY, None)
        return [Case(case.source, (x, y % 2), (y,), False) for (x, y), case in keys.items()]
    return [case for of, case in found if of == op]


def _recovery(curve, signed):
    """A valid signature must give its key back, under the id of the point that verifying finds."""
    x, y, e, r, s = signed.row
    w = pow(s, -1, curve.n)
    v = curve.recovery_id(curve.add(curve.multiply(e * w), curve.multiply(r * w, (x, y))))
    return Case(signed.source, (e, r, s, v), (x, y), v > 1)


def failures(spec, op, name, backend, chosen, binding=None):
    """The sources of the cases that a variant gets wrong, all run in one batch."""
    assert chosen
    selection, modulus = lookup.select(spec), named.resolve(name)
    with Evaluator(selection, operation(op), modulus, backend=backend, binding=binding) as run:
        results = run.results([run.admit(case.row) for case in chosen])
    return [case.source for case, got in zip(chosen, results, strict=True) if got != case.expected]


def require_every_edge(spec, op, name, target, binding=None):
    """On the host back end the checker itself takes only the first few."""
    (cell,) = selecting.matrix([spec], [op], [name], binding)
    params = cell.problem.params
    chosen = cell.problem.cases(edges(op, params.curve, params.words, Representation()))
    with Worker(recipe_for(cell, target)) as worker:
        (got,) = worker.call(Session.compute, chosen.request, [(chosen.inputs, Launch())])
    chosen.require(got, str(cell))


def _numbers(record, keys):
    return tuple(int(record[key], 16) for key in keys.split())


def _digest(algorithm, message, curve):
    digest = hashlib.new(algorithm.replace("-", "").lower(), bytes.fromhex(message)).digest()
    return int.from_bytes(digest, "big") >> max(0, 8 * len(digest) - curve.n.bit_length())


def _cavp(vectors, name, curve):
    text = (vectors / "nist" / "KAS_ECC_CDH_PrimitiveTest.txt").read_text()
    section = text.partition(f"[P-{name[1:]}]")[2].partition("[")[0]
    for stanza in section.split("COUNT = ")[1:]:
        record = dict(re.findall(r"(\w+) = (\w+)", stanza))
        source = f"CAVP {stanza.split()[0]}"
        d, x, y, z = _numbers(record, "dIUT QCAVSx QCAVSy ZIUT")
        yield "ecdh", Case(source, (d, x, y), (z,), False)
        yield "base-mul", Case(source, (d,), _numbers(record, "QIUTx QIUTy"), False)
        yield (
            "point-mul",
            Case(source, (d, curve.gx, curve.gy), _numbers(record, "QIUTx QIUTy"), False),
        )


def _wycheproof(vectors, pattern):
    for path in sorted((vectors / "wycheproof").glob(pattern)):
        for group in json.loads(path.read_text())["testGroups"]:
            yield from ((f"{path.stem} {test['tcId']}", group, test) for test in group["tests"])


def _decode(encoded, curve):
    """A SEC 1 point. What cannot be decoded has no coordinates, and stands as infinity."""
    data, size = bytes.fromhex(encoded), -(-curve.p.bit_length() // 8)
    x, y = (int.from_bytes(data[at : at + size], "big") for at in (1, 1 + size))
    if len(data) == 1 + 2 * size and data[0] == 4:
        return x, y
    point = curve.lift(x) if len(data) == 1 + size and data[0] in (2, 3) else None
    return (point if point[1] % 2 == data[0] % 2 else curve.negate(point)) if point else INFINITY


def _wycheproof_ecdh(vectors, name, curve):
    for source, _, test in _wycheproof(vectors, f"ecdh_{_SEC_NAMES.get(name)}_*.json"):
        row = (int(test["private"], 16), *_decode(test["public"], curve))
        expected = None if test["result"] == "invalid" else _numbers(test, "shared")
        special = expected in (None, (0,)) or row[1] == 0 or row[0] < 1 << 64
        yield "ecdh", Case(source, row, expected, special)


def _wycheproof_ecdsa(vectors, name, curve):
    """A signature of the wrong length is a fault of its encoding, which is not ours to see."""
    digits = 2 * -(-curve.n.bit_length() // 8)
    for source, group, test in _wycheproof(vectors, f"ecdsa_{_SEC_NAMES.get(name)}_*.json"):
        signature, valid = test["sig"], test["result"] == "valid"
        assert len(signature) == 2 * digits or not valid
        if len(signature) == 2 * digits:
            parts = int(signature[:digits], 16), int(signature[digits:], 16)
            e = _digest(group["sha"], test["msg"], curve)
            row = (*_numbers(group["publicKey"], "wx wy"), e, *parts)
            yield "ecdsa-verify", Case(source, row, () if valid else None, not valid)


def _rfc6979(vectors, name, curve):
    for test in json.loads((vectors / "rfc6979" / "ecdsa_p224_p256.json").read_text())["tests"]:
        if test["curve"] == f"P-{name[1:]}":
            test = {**test, "e": hex(_digest(test["hash"], test["msg"], curve)), "result": "valid"}
            yield from _signature("ecdsa", f"RFC 6979 {test['hash']} {test['msg']}", test)


def _sm2(vectors, name, _curve):
    if name != "sm2":
        return
    published = json.loads((vectors / "sm2" / "sm2_published.json").read_text())
    constructed = json.loads((vectors / "sm2" / "sm2_constructed.json").read_text())
    for test in [*published["signatures"], *constructed["tests"]]:
        yield from _signature("sm2", f"SM2 {test.get('tcId') or test['source']}", test)
    for test in published["baseMultiples"]:
        point = _numbers(test, "x y")
        expected = INFINITY if point == (0, 0) else point
        yield "base-mul", Case(f"SM2 multiple {test['k']}", _numbers(test, "k"), expected, True)


def _bip340(vectors, name, _curve):
    if name != "secp256k1":
        return
    tag = hashlib.sha256(b"BIP0340/challenge").digest()
    for test in csv.DictReader((vectors / "bip340" / "test-vectors.csv").read_text().splitlines()):
        key, r, s = test["public key"], test["signature"][:64], test["signature"][64:]
        e = hashlib.sha256(2 * tag + bytes.fromhex(r + key + test["message"])).hexdigest()
        row = tuple(int(number, 16) for number in (key, e, r, s))
        verdict = () if test["verification result"] == "TRUE" else None
        yield "schnorr-verify", Case(f"BIP 340 {test['index']}", row, verdict, True)


def _signature(scheme, source, test):
    verdict = () if test["result"] == "valid" else None
    yield f"{scheme}-verify", Case(source, _numbers(test, "qx qy e r s"), verdict, True)
    if "k" in test and verdict == ():
        yield f"{scheme}-sign", Case(source, _numbers(test, "d k e"), _numbers(test, "r s"), True)
