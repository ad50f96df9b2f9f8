"""A fault in one item of a timed launch, or at one place of a block, leaves it no speed."""

import pytest

from helpers import PLAIN_C, SMALL_PRIME, copy_variant
from limbench.harness.abi import Launch
from limbench.harness.build.recipes import HOST, recipe_for
from limbench.harness.catalog.measures import Metric
from limbench.harness.check import checker, warming
from limbench.harness.measure.timing import Timer
from limbench.harness.operations import kept, timed
from limbench.harness.operations.cases import Cases
from limbench.harness.operations.problems import Representation
from limbench.harness.selection import selecting
from limbench.harness.support.errors import VariantError
from limbench.harness.worker.process import Worker

RESULT = "b + (FAULT == WRONG_LONG && is_long && last)"


def verified(variant, batch):
    (cell,) = selecting.matrix([f"{variant}:fault=none"], [], [SMALL_PRIME])
    with Worker(recipe_for(cell, HOST)) as worker:
        timer = Timer(worker, cell.problem, Metric.THROUGHPUT, batch, Launch(9))
        timer.run()
        timer.verify("the timed launch")
    return timer


def test_every_item_of_a_field_is_compared():
    assert verified(PLAIN_C, 100_003).compared == 100_003


@pytest.mark.parametrize(
    ("where", "said"),
    [("i == 77777", "1 of 100000 items .* item 77777:"), ("i % 1024 == 1000", "97 of 100000")],
    ids=["one-item", "one-place"],
)
def test_a_planted_fault_is_found(tmp_path, where, said):
    variant = copy_variant(PLAIN_C, tmp_path / "mine", ("variant.c", RESULT, f"b ^ ({where})"))
    with pytest.raises(VariantError, match=said):
        verified(variant, 100_000)


def test_a_sample_of_signatures_finds_a_fault_at_one_place_of_a_block():
    (cell,) = selecting.matrix(["gmp"], ["ecdsa-sign"], ["p192"])
    problem, batch = cell.problem, 1_000_000
    items = timed.operands(problem, Representation(), batch).items()
    right = timed.results(problem, Representation(), batch, 1)
    cases = Cases(problem.request(batch), ("d", "k", "e"), items.at(right.rows), right.items())
    assert len(cases) >= 4096
    for threads, place in [(1024, 1000), (96, 95), (352, 17)]:
        got = right.items().at(range(len(cases)))
        got.columns[1][right.rows % threads == place, 0] ^= 1
        with pytest.raises(VariantError, match="items are wrong"):
            cases.require(got, "a sample", right.rows)


def test_a_warmed_cell_is_checked_and_verified_without_new_answers(monkeypatch):
    (cell,) = selecting.matrix(["gmp"], ["exp"], ["rand128"])
    warming.warm([cell], HOST, {cell: 5000})
    monkeypatch.setattr(kept, "across_cores", None)
    with Worker(recipe_for(cell, HOST)) as worker:
        assert checker.check(worker, cell.problem) > 0
        timer = Timer(worker, cell.problem, Metric.THROUGHPUT, 6000)
        timer.take_sample(verified=True)
    assert timer.compared == 6000
