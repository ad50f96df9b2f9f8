"""Public test vectors, which stay outside the repository."""

import json
import re
from contextlib import ExitStack

import pytest

from helpers import FAULTY, FIELDS, slow
from limbench.harness.abi import Launch, from_words
from limbench.harness.build.recipes import recipe_for
from limbench.harness.catalog import lookup
from limbench.harness.operations import named
from limbench.harness.operations.registry import operation
from limbench.harness.selection import selecting
from limbench.harness.tools.evaluate import Evaluator
from limbench.harness.worker.process import Worker
from limbench.harness.worker.session import Session

SM2 = named.resolve("sm2")
WIDEST = {"schoolbook": 544, "madc": 544, "sos": 544, "cios": 2048}
# Each width is a library. These have most of the cases, or a library that another test builds.
COMMON_WORDS = {1, 3, 17, 32}
in_two_parts = pytest.mark.parametrize("part", ["common widths", slow("other widths")])


def is_in(part, modulus):
    return (-(-modulus.bit_length() // 32) in COMMON_WORDS) == (part == "common widths")


def stanzas(vectors, key):
    text = (vectors / "openssl" / "bnmod.txt").read_text()
    found = (dict(re.findall(r"^(\w+) = (-?[0-9a-f]+)$", s, re.M)) for s in text.split("\n\n"))
    return [{name: int(value, 16) for name, value in each.items()} for each in found if key in each]


def evaluate(spec, op, modulus, rows, backend):
    with Evaluator(lookup.select(spec), operation(op), modulus, backend=backend) as evaluator:
        results = evaluator.results([evaluator.admit(row) for row in rows])
    return [result and result[0] for result in results]


@in_two_parts
@pytest.mark.parametrize("name", [*FIELDS, slow("hybrid")])
@pytest.mark.slow_cases(
    "host-cgbn-style-common widths", "host-dpf-common widths", "host-gmp-common widths"
)
def test_openssl_products_and_squares(name, part, target, vectors, record_property):
    cases = [("mul", c["M"], (c["A"], c["B"]), c["ModMul"]) for c in stanzas(vectors, "ModMul")]
    cases += [("sqr", c["M"], (c["A"],), c["ModSqr"]) for c in stanzas(vectors, "ModSqr")]
    fitting = [c for c in cases if c[1] % 2 and c[1].bit_length() <= WIDEST.get(name, 4096)]
    record_property("skipped_cases", len(cases) - len(fitting))
    assert len(cases) == 401
    assert len(fitting) == (101 if WIDEST.get(name) == 544 else 201)
    fitting = [c for c in fitting if is_in(part, c[1])]
    assert fitting
    with ExitStack() as stack:
        workers = {}  # one for each width: starting one for each of a hundred moduli takes minutes
        for op, modulus in dict.fromkeys(case[:2] for case in fitting):
            rows, expected = zip(*(c[2:] for c in fitting if c[:2] == (op, modulus)), strict=True)
            (cell,) = selecting.matrix([name], [op], [hex(modulus)], "run")
            if (recipe := recipe_for(cell, target)) not in workers:
                workers[recipe] = stack.enter_context(Worker(recipe))
            cases = cell.problem.cases([tuple(x % modulus for x in row) for row in rows])
            request = cell.problem.request(len(rows))
            (got,) = workers[recipe].call(Session.compute, request, [(cases.inputs, Launch())])
            assert from_words(got.columns[0]) == list(expected)
            cases.require(got, "OpenSSL's cases")


@in_two_parts
@pytest.mark.parametrize("name", ["gmp", "cios", "dpf", "cgbn-style", slow("hybrid")])
@pytest.mark.slow_cases(
    "host-cgbn-style-common widths", "host-cios-common widths", "host-dpf-common widths"
)
def test_openssl_powers(name, part, backend, vectors, record_property):
    """A row with an even modulus is invalid, and spoils no neighbour."""
    cases = stanzas(vectors, "ModExp")
    assert len(cases) == 101
    fitting = [c for c in cases if c["M"].bit_length() <= WIDEST.get(name, 4096)]
    record_property("skipped_cases", len(cases) - sum(c["M"] % 2 for c in fitting))
    fitting = [c for c in fitting if is_in(part, c["M"])]
    assert fitting
    got = evaluate(name, "exp", None, [(c["A"], c["E"], c["M"]) for c in fitting], backend)
    assert got == [c["ModExp"] if c["M"] % 2 else None for c in fitting]


def sm2_carry_results(spec, backend, vectors):
    """The operands are in Montgomery form, so they are fed times 1 / R to reach the reduction."""
    tests = json.loads((vectors / "sm2" / "sm2_montmul_carry.json").read_text())["tests"]
    undo = pow(2, -256, SM2.p)
    a, b, product = (
        [int(t[key], 16) * undo % SM2.p for t in tests] for key in ("a", "b", "montProduct")
    )
    return evaluate(spec, "mul", SM2, zip(a, b, strict=True), backend), product


@pytest.mark.parametrize(
    "spec",
    [
        *(f"sos:reduction={reduction}" for reduction in ("sm2", "sm2-factored", "generic")),
        *(
            f"{name}:reduction={r}"
            for name in ("schoolbook", "madc")
            for r in ("solinas", "montgomery")
        ),
        *("cios", "gmp", "dpf", "cgbn-style:lanes=4", f"{FAULTY}:fault=none"),
    ],
    ids=lambda spec: spec.rpartition("/")[2],
)
@pytest.mark.slow_cases("host-cgbn-style:lanes=4")
def test_sm2_carry_patterns(spec, backend, vectors):
    got, expected = sm2_carry_results(spec, backend, vectors)
    assert got == expected


def test_sm2_carry_patterns_expose_nine_additions(backend, vectors):
    got, expected = sm2_carry_results(f"{FAULTY}:fault=nine-additions", backend, vectors)
    assert got != expected
