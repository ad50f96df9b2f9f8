"""The operation ecm: every schedule against GMP, known results, and how its cost grows."""

import csv
import json
from dataclasses import replace
from functools import reduce
from math import lcm

import numpy as np
import pytest

from helpers import assert_right, limbench, slow
from limbench.harness.abi import Items, Launch
from limbench.harness.build.recipes import recipe_for
from limbench.harness.catalog import lookup
from limbench.harness.catalog.measures import Measures, Metric
from limbench.harness.check import checker
from limbench.harness.measure.timing import timers_for
from limbench.harness.operations import named
from limbench.harness.operations.cases import pack, unpack
from limbench.harness.operations.ecm import edwards, suyama
from limbench.harness.operations.ecm.params import bounds_of
from limbench.harness.operations.params import Params
from limbench.harness.operations.problems import Problem
from limbench.harness.operations.registry import operation
from limbench.harness.selection import selecting
from limbench.harness.support.errors import Status, UsageError, VariantError
from limbench.harness.support.progress import in_parallel
from limbench.harness.tools.evaluate import Evaluator
from limbench.harness.worker.process import Worker
from limbench.harness.worker.session import Session

P, Q = 1000003, 2**61 - 1


def evaluate(variant, rows, backend, *options, header="m,d,x,y,a"):
    text = "\n".join([header, *(",".join(map(str, row)) for row in rows)])
    arguments = ["eval", variant, "ecm", "--input", "-", "--backend", backend, *options]
    return list(csv.reader(limbench(*arguments, stdin=text).stdout.splitlines()))


def affine_multiple(m, a, d, point, k):
    """By the addition law as a textbook has it."""

    def add(first, second):
        (x1, y1), (x2, y2) = first, second
        twist = d * x1 * x2 * y1 * y2
        x, y = x1 * y2 + y1 * x2, y1 * y2 - a * x1 * x2
        return x * pow(1 + twist, -1, m) % m, y * pow(1 - twist, -1, m) % m

    return reduce(lambda p, bit: add(add(p, p), point if bit == "1" else (0, 1)), f"{k:b}", (0, 1))


def test_the_right_answers_are_those_of_the_textbook():
    assert edwards.lcm_up_to(8192).bit_length() == 11797
    assert all(edwards.lcm_up_to(b) == lcm(*range(1, b + 1)) for b in range(1, 130))
    d = edwards.coefficient_d(Q, 7, 2, 3)
    expected = affine_multiple(Q, 7, d, (2, 3), lcm(*range(1, 51)))
    assert edwards.stage_1(Q, (d, 2, 3, 7), 50) == (1, *expected)


@pytest.mark.parametrize(
    ("spec", "modulus", "binding"),
    [
        ("edwards-ecm:field=sos,schedule=extended", "ecm280", "item"),
        ("edwards-ecm:field=twin,schedule=extended", "ecm280", "run"),
        pytest.param("edwards-ecm:schedule=serial", "ecm64", "run", marks=pytest.mark.slow),
        ("edwards-ecm:field=fp32,schedule=parallel", "ecm280", "item"),
        ("gmp", "ecm128", "run"),
        ("edwards-ecm:field=cios", "ecm1056", "item"),
        slow("edwards-ecm:field=tensor", "ecm1056", "run"),
    ],
)
@pytest.mark.slow_cases(
    "host-edwards-ecm:field=twin,schedule=extended-ecm280-run", "host-gmp-ecm128-run"
)
def test_each_schedule_agrees_with_gmp(spec, modulus, binding, target):
    (verdict,) = checker.check_all(selecting.matrix([spec], ["ecm"], [modulus], binding), target)
    assert (verdict.status, verdict.detail) == (Status.OK, "")
    assert verdict.items > 0


@pytest.mark.slow
@pytest.mark.parametrize("name", ["fp32", "twin"])
def test_the_fields_are_exact_at_their_widest(name, target):
    cells = selecting.matrix([name], ["sub", "mul"], [hex(2**288 - 1)], "run")
    assert [(v.status, v.detail) for v in checker.check_all(cells, target)] == [(Status.OK, "")] * 2


def known_results(vectors, wanted, backend):
    cases = json.loads((vectors / "ecm" / "stage1_known.json").read_text())["tests"]
    cases = [case for case in cases if "x" in case and wanted(case)]
    variant = lookup.select("edwards-ecm")

    def compare(case):
        n, *curve = (int(case[key]) for key in "ndxya")
        with Evaluator(
            variant, operation("ecm"), None, backend=backend, options={"b1": case["B1"]}
        ) as evaluator:
            (found,) = evaluator.results([evaluator.admit((*curve, n))])
        assert found[0] == int(case["gcd"])
        assert found == edwards.stage_1(n, curve, case["B1"])

    return len(in_parallel(None, compare, cases))  # each width has a library to compile


def is_quick(case):
    """For the host back end, with two libraries."""
    return case["B1"] < 30000 and (case["bits"] <= 288 or 768 < case["bits"] <= 1024)


@pytest.mark.slow_cases("host")
def test_known_results(vectors, backend):
    count = known_results(vectors, lambda case: backend == "cuda" or is_quick(case), backend)
    assert count == (23 if backend == "cuda" else 14)


@pytest.mark.slow
def test_the_other_known_results_on_the_host(vectors):
    assert known_results(vectors, lambda case: not is_quick(case), "host") == 9


def test_every_verified_item_of_a_timed_load_has_a_point():
    (cell,) = selecting.matrix(["gmp"], ["ecm"], ["ecm280-b64"], "item")
    rows = unpack(cell.problem.op.family.timed_operands(cell.problem, 37).items())
    assert [any(cell.problem.answer(row)[1:]) for row in rows] == [True] * 37


def test_eval_gives_each_kind_of_row_its_result(backend):
    m = P * Q
    d = edwards.coefficient_d(m, 1, 2, 3)
    point = [hex(value) for value in affine_multiple(m, 1, d, (2, 3), 2)]
    # With x^2 + y^2 = 0 modulo 13, the double is at infinity there.
    at_infinity = (13 * Q, edwards.coefficient_d(13 * Q, 1, 2, 3), 2, 3)
    rows = [(m, d, 2, 3), (m, d - m, 2 - m, 3 + (m << 400)), at_infinity, (m, 5, 0, -1)]
    rows += [(m, d, 2, 4), (m + 1, d, 2, 3), (1, 0, 0, 0), (-m, d, 2, 3)]
    assert evaluate("edwards-ecm", rows, backend, "--b1", 2, header="m,d,x,y") == [
        ["gcd", "rx", "ry", "status"],
        *[["0x1", *point, "ok"]] * 2,
        ["0x1", "", "", "ok"],
        [hex(m), "0x0", "0x1", "ok"],
        *[["", "", "", "invalid"]] * 4,
    ]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["ecm", "--b1", "1"], "--b1 must be an integer from 2"),
        (["ecm", "--b1", "2.5"], "--b1: '2.5' is not an integer"),
        (["ecm", "--b1", "1e9"], "B1 up to 268435456"),
        (["ecm"], "at most 4096 bits, and this one has 4097"),
        (["exp", "--b1", "9"], "--b1 is for ecm"),
    ],
)
def test_eval_refuses(options, message):
    text = f"m,d,x,y,a,e\n{2**4096 + 1},1,0,1,1,1\n"
    variant = "gmp" if "exp" in options else "edwards-ecm"
    done = limbench("eval", variant, *options, "--input", "-", stdin=text, expect=2)
    assert message in done.stderr


def test_a_name_carries_its_bound():
    assert (named.resolve("ecm280").bits, bounds_of(named.resolve("ecm280")).b1) == (280, 8192)
    assert named.resolve("ecm280-b8192") == bounds_of(named.resolve("ecm280"))
    bounded = named.resolve("ECM280-b1024")
    assert (bounded.name, bounded.b1, bounded.modulus.name) == ("ecm280-b1024", 1024, "ecm280")
    with pytest.raises(UsageError, match="B1 must be from 2"):
        named.resolve("ecm280-b1")


def test_seeded_curves_have_twelve_torsion_points_and_do_not_depend_on_the_batch():
    for p in (10037, 10039):
        for d, x, y, a in (curve.row for curve in suyama.seeded(p, 1, range(5))):
            assert a == p - 1
            assert edwards.on_curve(p, a, d, x, y)
            # Its Montgomery form is (a - d) v^2 = u^3 + 2 (a + d) / (a - d) u^2 + u.
            cubic = (((a - d) * (u**3 + u) + 2 * (a + d) * u * u) for u in range(p))
            order = 1 + sum((pow(value, p // 2, p) + 1) % p for value in cubic)
            assert order % 12 == 0
    assert list(suyama.seeded(Q, 1, range(9)))[5:] == list(suyama.seeded(Q, 1, range(5, 9)))
    assert list(suyama.seeded(Q, 1, [0])) != list(suyama.seeded(Q, 2, [0]))


@pytest.mark.parametrize("spec", ["gmp", "edwards-ecm:field=sos"])
@pytest.mark.slow_cases("host-gmp")
def test_the_curves_that_are_set_up_are_the_seeded_ones(spec, target):
    """Modulo 10037 some set-ups fail. The last multiples of a seed have 65 bits."""
    m, indices = 10037 * Q, np.array([*range(0, 2**63, 3**35), 2**63 - 1])
    (cell,) = selecting.matrix([spec], ["ecm-curves"], ["ecm280"], "item")
    columns = [suyama.multiples(7, indices), *pack([(m,)] * len(indices), [9]).columns]
    batch = Items(columns, np.zeros(len(indices), np.uint8)), Launch()
    with Worker(recipe_for(cell, target)) as worker:
        (got,) = worker.call(Session.compute, cell.problem.request(len(indices)), [batch])
    seeded = (next(suyama.seeded(m, 7, [index])) for index in indices.tolist())
    expected = [(c, *[0] * 5) if isinstance(c, int) else (1, *c.row, c.sigma) for c in seeded]
    assert unpack(got) == expected
    assert {row[0] for row in expected} == {1, 10037}


@pytest.mark.parametrize(
    ("spec", "width"),
    [("edwards-ecm:field=twin", "ecm280"), slow("edwards-ecm:field=fold", "ecm256")],
)
@pytest.mark.parametrize("op", ["ecm", slow("ecm-stage2"), slow("ecm-curves")])
def test_a_library_takes_a_modulus_of_fewer_words(spec, width, op, target):
    (cell,) = selecting.matrix([spec], [op], [f"{width}-b9"], "run")
    m, wide = P * Q, cell.problem
    narrow = Problem(wide.op, replace(wide.params, p=m), wide.binding)
    rows = [(5,) if op == "ecm-curves" else next(suyama.seeded(m, 1, [0])).row]
    batch = pack(rows, list(wide.columns.values())), Launch()
    with Worker(recipe_for(cell, target)) as worker:
        (got,) = worker.call(
            Session.compute, replace(wide.request(1), parameters=narrow.shared), [batch]
        )
    assert unpack(got) == [narrow.answer(rows[0])]


@pytest.mark.parametrize("modulus", ["ecm2048", "ecm4096"])
def test_the_widest_fields_agree_with_gmp(modulus, device):
    cells = selecting.matrix(["edwards-ecm"], ["ecm", "ecm-stage2", "ecm-curves"], [modulus])
    assert_right(cells, device.arch)


def test_gmp_takes_any_width():
    m = P * (2**19937 - 1)
    curve = (edwards.coefficient_d(m, 1, 2, 3), 2, 3, 1)
    with Evaluator(
        lookup.select("gmp"), operation("ecm"), Params("m", m), options={"b1": 9}
    ) as gmp:
        assert gmp.results([curve]) == [edwards.stage_1(m, curve, 9)]


def test_a_scalar_of_many_blocks_is_right_and_its_time_is_in_proportion():
    """On the CPU, which has the same scalar and schedule as the GPU."""
    seconds = {}
    for b1 in (1 << 14, 1 << 18):
        (cell,) = selecting.matrix(["gmp"], ["ecm"], [f"ecm128-b{b1}"])
        with Worker(recipe_for(cell, "host")) as worker:
            timers = timers_for(worker, cell.problem, 1, Measures((1,)))
            for last in (False, False, True):
                timers[0].take_sample(verified=last)
        assert timers[0].figure is Metric.THROUGHPUT
        seconds[b1] = min(sample.seconds for sample in timers[0].samples)
    assert 16 / 5 < seconds[1 << 18] / seconds[1 << 14] < 16 * 5


def test_a_library_refuses_bounds_that_make_no_scalar(target):
    (cell,) = selecting.matrix(["edwards-ecm:field=twin"], ["ecm"], ["ecm280"])
    with Worker(recipe_for(cell, target)) as worker:
        request = cell.problem.request(1)
        request.parameters.update(b1=5, done=5)
        batch = cell.problem.cases([None]).inputs, Launch()
        with pytest.raises(VariantError, match="above done"):
            worker.call(Session.compute, request, [batch])
