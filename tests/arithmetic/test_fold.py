"""fold. configs/experiments/every-fold.yaml has more."""

import itertools
import random

import pytest
from arithmetic.evaluating import evaluate

from helpers import assert_right, copy_variant, slow
from limbench.harness.abi import Launch, Request, from_words
from limbench.harness.build.recipes import HOST, recipe_for
from limbench.harness.catalog import lookup
from limbench.harness.check import checker
from limbench.harness.operations.cases import pack
from limbench.harness.operations.ecm.ecm_operands import ordinary
from limbench.harness.operations.ecm.edwards import stage_1
from limbench.harness.operations.params import Params
from limbench.harness.operations.registry import operation
from limbench.harness.selection import selecting
from limbench.harness.support.errors import Status
from limbench.harness.tools.evaluate import Evaluator
from limbench.harness.worker.process import Worker
from limbench.harness.worker.session import Session

FIELD_OPS = ["add", "sub", "mul", "sqr"]
TIGHT = hex(2**128 - 2**97 - 1)
"""Within 2^-16 of the word boundary, so that the last row can carry out."""


@pytest.mark.parametrize(
    "modulus", [TIGHT, hex(2**96 + 61), "p521", slow("sm2"), slow("p384"), slow("rand1024")]
)
@pytest.mark.slow_cases("host-0xfffffffdffffffffffffffffffffffff", "host-p521")
def test_the_checkers_edges(modulus, target):
    """The second has a top limb of 1. P-521's limbs fill no tile, and split unevenly."""
    assert_right(selecting.matrix(["fold"], FIELD_OPS, [modulus], "run"), target)


@pytest.mark.parametrize("bits", [1056, slow(2048)])
@pytest.mark.parametrize("gap", [1, 2**700 + 1])
@pytest.mark.slow_cases("host-1-1056")
def test_the_tallest_columns_and_the_loop_of_three_products(bits, gap, backend):
    """Operands are fed over 2^32, so that their internal forms are the extremes."""
    m, rng = 2**bits - gap, random.Random(bits)
    half = 2 ** (-(-bits // 64) * 32)
    forms = [0, 1, m - 1, half - 1, m - half, half, m // 3, rng.randrange(m)]
    rows = list(itertools.product([x * pow(2, -32, m) % m for x in forms], repeat=2))
    assert evaluate("fold", "mul", m, rows, backend) == [a * b % m for a, b in rows]
    rows = rows[: len(forms)]
    assert evaluate("fold", "sqr", m, [(b,) for _, b in rows], backend) == [
        b * b % m for _, b in rows
    ]


@pytest.mark.parametrize("p", [3, 2**64 + 13])
def test_a_modulus_may_be_given_in_more_limbs_than_it_has(p, target):
    (cell,) = selecting.matrix(["fold"], ["mul"], [TIGHT], "run")
    rows = list(itertools.product([0, 1, p - 1, p, 2**128 - 1, 3**80], repeat=2))
    request = Request("mul", {"p": p}, [4, 4], [4], len(rows))
    with Worker(recipe_for(cell, target)) as worker:
        (got,) = worker.call(Session.compute, request, [(pack(rows, [4, 4]), Launch())])
    assert from_words(got.columns[0]) == [a * b % p for a, b in rows]
    assert not got.broken_contract


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("carry = ptx::addc(0, 0);", "carry = 0;"),
        ("carry = ptx::addc(carry, 0);", ""),
        slow("sums[1][N] = ptx::addc(sums[1][N], 0);", ""),
    ],
    ids=["of the products", "of the sum", "between the chains"],
)
def test_a_carry_that_the_last_row_drops_is_found(tmp_path, old, new):
    unasserted = "field.cuh", "LIMBENCH_ASSERT(", "static_cast<void>("
    planted = copy_variant("fold", tmp_path / "fold", ("row.cuh", old, new), unasserted)
    cells = selecting.matrix([str(planted)], ["mul"], [TIGHT], "run")
    (verdict,) = checker.check_all(cells, HOST)
    assert verdict.status is Status.WRONG
    assert "items are wrong" in verdict.detail


@pytest.mark.parametrize("method", ["window", slow("public"), slow("binary")])
def test_powers(method, target):
    assert_right(selecting.matrix([f"fold:method={method}"], ["exp"], [TIGHT], "run"), target)


@pytest.mark.parametrize("schedule", ["extended", slow("serial"), slow("parallel")])
def test_ecm(schedule, backend):
    """One block has curves with a = -1, a = 1 and any a, and spare threads."""
    m, rng = 1000003 * (2**107 - 1), random.Random(schedule)
    rows = [ordinary(m, rng, a) for a in (-1, 1, 7, -1, -1)]
    spec = f"edwards-ecm:field=fold,schedule={schedule}"
    with Evaluator(
        lookup.select(spec), operation("ecm"), Params("m", m), backend=backend, options={"b1": 200}
    ) as evaluator:
        assert evaluator.results(rows) == [stage_1(m, row, 200) for row in rows]


@pytest.mark.slow_cases("host")
def test_ecm_takes_the_largest_block_that_its_steps_do(target):
    (cell,) = selecting.matrix(["edwards-ecm:field=fold"], ["ecm"], ["ecm384-b10"], "run")
    cases = cell.problem.cases([ordinary(cell.problem.params.p, random.Random(1), -1)])
    with Worker(recipe_for(cell, target)) as worker:
        largest = Launch(block_threads=worker.call(Session.kernel, "ecm").max_block_threads)
        (got,) = worker.call(Session.compute, cases.request, [(cases.inputs, largest)])
    assert largest.block_threads == 384
    cases.require(got, "the largest block")
