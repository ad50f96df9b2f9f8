"""RNS bases, each base extension alone, and Montgomery multiplication over them."""

import itertools
import random
import subprocess
from math import gcd, prod

import pandas as pd
import pytest

from helpers import ROOT, limbench
from limbench.analysis.exhibits import trade_off
from limbench.harness.abi import Launch, Request
from limbench.harness.build import toolchain
from limbench.harness.build.recipes import recipe_for
from limbench.harness.catalog import lookup
from limbench.harness.check.checker import representation_of
from limbench.harness.operations import named, operands
from limbench.harness.operations.cases import pack
from limbench.harness.operations.registry import operation
from limbench.harness.selection import selecting
from limbench.harness.support import paths
from limbench.harness.tools.evaluate import Evaluator
from limbench.harness.worker.process import Worker
from limbench.harness.worker.session import Session

WORD = 1 << 32


def dealt(count, p):
    """Both bases by the rule: coprime odd numbers downwards, the second base first."""
    channels = []
    for m in itertools.count(WORD - 1, -2):
        if gcd(m, p * prod(channels)) == 1:
            channels.append(m)
        if len(channels) == 2 * count:
            return channels[1::2], channels[::2]


def made_of_channels(words):
    """A modulus that shares a factor with each of the first channels."""
    return prod(itertools.chain(*dealt(words // 2, 1)))


def test_bases_have_the_published_shapes_and_every_bound_can_refuse(tmp_path):
    program, source = tmp_path / "bases", ROOT / "tests" / "kernels" / "rns_bases.cpp"
    command = [toolchain.host_compiler(), "-std=c++20", f"-I{paths.INCLUDE}", source, "-o", program]
    subprocess.run(command, check=True)
    said = dict(line.split(": ", 1) for line in toolchain.output_of([program]).splitlines())

    # Channels, Kawamura's q and Phi, and the largest c. The paper has n = 15, q = 5 and n = 72.
    shapes = [said[f"II {bits}"] for bits in (224, 256, 384, 521)]
    assert shapes == ["15 5 17 173", "17 5 19 197", "25 5 29 323", "34 6 49 447"]
    assert (said["I 224"], said["I 256"].split()[0]) == ("72 0 0 1235", "82")
    assert said["passes"] == "2 3 3"
    assert said["as published"] == "served"
    reasons = {
        "range": "dynamic range",
        "kawamura": "Kawamura's approximation",
        "sums": "fold a whole sum",
        "two passes": "more passes",
        "shenoy": "Shenoy's extra channel",
        "narrow": "too few channels are coprime",
    }
    assert [name for name, reason in reasons.items() if reason not in said[name]] == []


@pytest.mark.parametrize("p", [named.resolve("rand1024").p, made_of_channels(32)], ids=["", "skip"])
def test_each_extension_alone_at_the_ends_of_its_range(p, target):
    n = 33
    first, second = dealt(n, p)
    whole = prod(second)
    variant = str(ROOT / "tests" / "variants" / "rns-extensions")
    (cell,) = selecting.matrix([variant], ["mul"], [hex(p)], "run")

    def extend(worker, values, *, in_range=True):
        rows = [(sum(x % m << 32 * i for i, m in enumerate([*second, WORD])),) for x in values]
        request = Request("extend", {"p": p}, [n + 1], [*[n] * 6, 2], len(rows))
        (got,) = worker.call(Session.compute, request, [(pack(rows, [n + 1]), Launch())])
        assert not (in_range and got.broken_contract)
        return [column.tolist() for column in got.columns]

    def with_coefficients(xi):
        return sum(each % m * (whole // m) for each, m in zip(xi, second, strict=True)) % whole

    with Worker(recipe_for(cell, target)) as worker:
        *_, (chosen_first,), (chosen_second,), ((bits, offset),) = extend(worker, [0])
        assert (chosen_first, chosen_second) == (first, second)

        rng, limit = random.Random(1), whole * ((1 << bits) - offset) >> bits
        values = [0, 1, 2, limit - 2, limit - 1, limit, whole // 2, whole - 2, whole - 1]
        values += [
            edge - less
            for edge in itertools.accumulate(second[:-1], int.__mul__)
            for less in (0, 1)
        ]
        values += [rng.randrange(whole) for _ in range(20)]
        # The largest alpha, and the coefficients of which Kawamura drops the most.
        values.append(with_coefficients([-1] * n))
        dropped = (WORD >> bits) - 1
        values += [
            with_coefficients([rng.getrandbits(31) | dropped for _ in second]) for _ in range(40)
        ]
        mrs, bajard, shenoy, kawamura, *_ = extend(worker, values, in_range=False)
        extend(worker, [x for x in values if x < limit])

    def residues(x):
        return [x % m for m in first]

    assert mrs == shenoy == [residues(x) for x in values]
    exact = [got == residues(x) for x, got in zip(values, kawamura, strict=True)]
    assert all(right for x, right in zip(values, exact, strict=True) if x < limit)
    assert not exact[values.index(whole - 1)]
    alphas = {
        [residues(x + alpha * whole) for alpha in range(n)].index(got)
        for x, got in zip(values, bajard, strict=True)
    }
    assert {0, n - 1} <= alphas


@pytest.mark.parametrize(
    ("knobs", "modulus"),
    [
        pytest.param("first=bajard,second=shenoy", "rand2048", marks=pytest.mark.slow),
        # Shenoy's channel is in the last lane, and none is spare.
        pytest.param("first=bajard,second=shenoy", "rand960", marks=pytest.mark.slow),
        ("first=bajard,second=kawamura", hex(made_of_channels(32))),
        ("first=bajard,second=mrs,lanes=4", "p521"),
        ("first=mrs,second=shenoy", "p224"),
        ("first=mrs,second=kawamura,lanes=1", "3"),
        ("first=mrs,second=mrs", hex(2**1024 - 1)),
    ],
    ids=lambda text: text[:30],
)
@pytest.mark.slow_cases(
    "host-first=bajard,second=mrs,lanes=-p521", "host-first=mrs,second=shenoy-p224"
)
def test_every_combination_on_a_sample_of_edges(knobs, modulus, target):
    """The experiment every-rns has the whole check."""
    cells = selecting.matrix([f"rns:{knobs}"], ["mul", "sub"], [modulus])
    for recipe, group in itertools.groupby(cells, lambda cell: recipe_for(cell, target)):
        with Worker(recipe) as worker:
            for problem in (cell.problem for cell in group):
                rows = operands.field_rows(problem, representation_of(worker), 0)
                cases = problem.cases(rows[:: len(rows) // 60 + 1], 3)
                batch = [(cases.inputs, Launch(3))]
                (got,) = worker.call(Session.compute, problem.request(len(cases)), batch)
                cases.require(got, "chains of 3 steps")


def test_the_trade_off_joins_the_settings_that_none_beats():
    points = pd.DataFrame({"latency_s": [3, 1, 2, 2, 4], "ops_per_s": [9, 2, 1, 5, 9]})
    marked = trade_off.unbeaten(points)
    assert list(marked.index[marked["unbeaten"]]) == [1, 3, 0]


@pytest.mark.slow
def test_rows_of_exp_bring_their_own_moduli(backend):
    moduli = [named.resolve("rand256").p, made_of_channels(8), 2**256 - 1, 2**255, 1]
    rows = [(a, e, m) for m in moduli for a, e in [(m + 1, 5), (m - 2, 2**40 + 1), (7, 0)]]
    with Evaluator(lookup.select("rns"), operation("exp"), None, backend=backend) as evaluator:
        got = evaluator.results([evaluator.admit(row) for row in rows])
    assert got == [(pow(*row),) if row[2] % 2 else None for row in rows]


@pytest.mark.parametrize(
    ("setting", "reason"),
    [
        ("second=bajard", "offset"),
        ("first=shenoy", "no redundant residue"),
        ("first=kawamura", "part of a base's range"),
    ],
)
def test_what_the_paper_rules_out_is_refused_with_the_reason(setting, reason):
    assert reason in limbench("check", f"rns:{setting}", expect=2).stderr
