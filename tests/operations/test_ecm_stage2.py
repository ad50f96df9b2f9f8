"""The operation ecm-stage2: on points whose orders are known, and beside GMP-ECM."""

import random
import shutil
import subprocess
from dataclasses import replace
from functools import cache
from itertools import count
from math import isqrt

import gmpy2
import pytest

from helpers import assert_right, copy_variant, limbench, slow
from limbench.harness.abi import Launch
from limbench.harness.build.recipes import recipe_for
from limbench.harness.catalog.measures import Measures
from limbench.harness.check import checker
from limbench.harness.measure.timing import timers_for
from limbench.harness.operations import named
from limbench.harness.operations.cases import pack, unpack
from limbench.harness.operations.ecm import ecm_operands, edwards, stage_two, suyama
from limbench.harness.operations.ecm.params import range_of, ranged, stage_2_products
from limbench.harness.operations.problems import Representation
from limbench.harness.selection import selecting
from limbench.harness.support.errors import Status, UsageError, VariantError
from limbench.harness.worker.process import Worker
from limbench.harness.worker.session import Session

LARGE = 2**61 - 1
IDENTITY = (0, 1)
ON_SOS = "edwards-ecm:field=sos"


def plus(p, curve, first, second):
    (d, _, _, a), (x1, y1), (x2, y2) = curve, first, second
    twist = d * x1 * x2 * y1 * y2
    x, y = x1 * y2 + y1 * x2, y1 * y2 - a * x1 * x2
    return x * pow(1 + twist, -1, p) % p, y * pow(1 - twist, -1, p) % p


def times(p, curve, k):
    total = IDENTITY
    for bit in f"{k:b}":
        total = plus(p, curve, total, total)
        total = plus(p, curve, total, curve[1:3]) if bit == "1" else total
    return total


def prime_factors(n):
    found, f = set(), 2
    while n > 1 and not gmpy2.is_prime(n):
        f = next(f for f in count(f) if n % f == 0)
        found.add(f)
        n //= f
    return found | {n}


def order_of(p, curve):
    """Of the curve's point, by a search of Hasse's interval."""
    width, low = 2 * isqrt(isqrt(p)) + 2, p - 2 * isqrt(p) - 1
    near, point = {}, IDENTITY
    for j in range(width):
        near[point], point = j, plus(p, curve, point, curve[1:3])
    far = times(p, curve, low)
    while far not in near:
        far, low = plus(p, curve, far, point), low + width
    order = low - near[far]
    for f in prime_factors(order):
        while order % f == 0 and times(p, curve, order // f) == IDENTITY:
            order //= f
    return order


def points_of_prime_order(least_p, most_p, rng):
    """For ever: q, p, and a row whose point has the order q modulo p, a factor of its modulus."""
    while True:
        p = int(gmpy2.next_prime(rng.randrange(least_p, most_p)))
        a = rng.choice([-1, rng.randrange(p)])
        curve = ecm_operands.ordinary(p, rng, a)
        # On these curves the addition law has no exception.
        if (gmpy2.legendre(a, p), gmpy2.legendre(curve[0], p)) != (1, -1):
            continue
        order = order_of(p, curve)
        for q in prime_factors(order):
            small = curve[0], *times(p, curve, order // q), curve[3]
            large, lift = ecm_operands.ordinary(LARGE, rng, a), LARGE * pow(LARGE, -1, p)
            joined = ((v + (u - v) * lift) % (p * LARGE) for u, v in zip(small, large, strict=True))
            yield q, p, (*joined, p * LARGE)


@cache
def one_for_each_prime(limit=1700):
    missing = {q for q in range(limit) if gmpy2.is_prime(q)}
    found, rng = {}, random.Random(0)
    while missing:
        near = 4 * max(*missing, 50)
        q, *rest = next(
            each
            for each in points_of_prime_order(near - 150, near + 150, rng)
            if each[0] in missing
        )
        missing.remove(q)
        found[q] = rest
    return found


@pytest.fixture(params=["gmp", ON_SOS])
def gcds(request, target):
    """Of some rows, for a range and a giant step."""
    (cell,) = selecting.matrix([request.param], ["ecm-stage2"], ["ecm280"], "item")
    with Worker(recipe_for(cell, target)) as worker:

        def compute(rows, done, b2, giant=None):
            params = ranged(cell.problem.params, done, b2)
            problem = replace(cell.problem, params=replace(params, giant=giant or params.giant))
            batch = pack(rows, list(problem.columns.values())), Launch()
            (got,) = worker.call(Session.compute, problem.request(len(rows)), [batch])
            return [result[0] for result in unpack(got)]

        yield compute


@pytest.mark.parametrize("giant", [6, 30, 210, 2310])
def test_every_prime_is_covered(gcds, giant):
    """With the giant step 6, they lie in three blocks."""
    primes, rows = zip(*one_for_each_prime().values(), strict=True)
    assert gcds(rows, 1, max(one_for_each_prime()), giant) == list(primes)


def test_a_range_has_its_upper_end_and_not_its_lower(gcds):
    points = one_for_each_prime()
    for q in (2, 3, 5, 7, 11, 13, 103, 107, 1153, 1163, 1699):
        p, row = points[q]
        for giant in (6, 210, 2310):
            assert gcds([row], q - 1, q, giant) == [p]
    for q in (1153, 1163):
        assert gcds([points[q][1]], q, 1300, 6) == gcds([points[q][1]], 1000, q - 1, 2310) == [1]


def test_a_prime_past_32_bits_is_found_at_each_end_of_a_block_and_of_a_range(gcds):
    points = points_of_prime_order(2**36, 2**37, random.Random(1))
    q, p, row = next(each for each in points if each[0] >> 32)
    for steps_before in (0, 1, 127, 128, 129, 256):
        done = q - 1 - 2310 * steps_before
        assert gcds([row], done, q, 2310) == gcds([row], done, q + 5000, 2310) == [p]
    assert gcds([row], q - 400_000, q - 2310) == gcds([row], q + 2310, q + 400_000) == [1]


def test_an_exception_modulo_one_prime_hides_no_other(gcds):
    """Modulo the first prime the point has the order 3, and most steps are (0 : 0)."""
    (first, one), (second, other) = (one_for_each_prime()[q] for q in (3, 1699))
    m = first * second * LARGE
    lift = m // first * pow(m // first, -1, first)
    row = [(v + (u - v) * lift) % m for u, v in zip(one[:4], other[:4], strict=True)]
    assert gcds([(*row, m)], 1000, 2000, 30) == [first * second]


def test_it_finds_what_gmp_ecm_finds(gcds):
    if shutil.which("ecm") is None:
        pytest.skip("GMP-ECM is not installed")
    p, b1, b2 = 2**29 - 3, 100, 10_000
    outcomes = []
    for sigma in range(6, 206):
        d, *_, a = curve = suyama.from_sigma(p * LARGE, sigma).row
        gcd, x, y = edwards.stage_1(p * LARGE, curve, b1)
        if gcd > 1 or not x:
            continue
        try:
            order = order_of(p, (d, x % p, y % p, a))
        except ValueError:  # a multiple of the point is at infinity
            continue
        # GMP-ECM rounds B2 up, and either program may find an order that is composite.
        due = b1 < order <= b2 and gmpy2.is_prime(order)
        if due or max(prime_factors(order)) > 50 * b2:
            command = ["ecm", "-q", "-sigma", f"0:{sigma}", str(b1), str(b2)]
            said = subprocess.run(command, input=str(p * LARGE), text=True, capture_output=True)
            (ours,) = gcds([(d, x, y, a, p * LARGE)], b1, b2)
            outcomes.append(ours)
            assert ours == (p if due else 1) == int(said.stdout.split()[0]) % (p * LARGE - 1)
    assert min(outcomes.count(1), outcomes.count(p)) >= 10


@pytest.mark.parametrize(
    ("spec", "modulus", "binding"),
    [
        ("gmp", "ecm280", "item"),
        (ON_SOS, "ecm280", "item"),
        slow("edwards-ecm:field=cgbn-style,field.lanes=4", "ecm128", "run"),
        slow("edwards-ecm:field=twin", "ecm280", "run"),
        slow("edwards-ecm:field=fold", "ecm128", "run"),
        slow("edwards-ecm:field=tensor", "ecm1056", "item"),
    ],
)
def test_stage_2_and_the_set_up_agree_with_gmp(spec, modulus, binding, target):
    assert_right(selecting.matrix([spec], ["ecm-stage2", "ecm-curves"], [modulus], binding), target)


@pytest.mark.parametrize(
    "edit",
    [
        ("programs/primes.hpp", "q <= high_", "q < high_"),
        slow(("programs/stage_two.hpp", "following = next;", "following = now;")),
    ],
)
def test_the_checker_sees_a_planted_fault(edit, tmp_path, target):
    faulty = copy_variant("edwards-ecm", tmp_path / "faulty", edit)
    cells = selecting.matrix([f"{faulty}:field=sos"], ["ecm-stage2"], ["ecm64"])
    assert [verdict.status for verdict in checker.check_all(cells, target)] == [Status.WRONG]


def test_the_checker_has_curves_that_find_a_factor():
    (cell,) = selecting.matrix(["gmp"], ["ecm-stage2"], ["ecm128"])
    trials = cell.problem.op.family.trials(cell.problem, Representation(), emulated=False)
    results = [row for job in trials for cases, _ in job for row in unpack(cases.expected)]
    assert {None, 1, 65539} <= {row and row[0] for row in results}


def test_a_timed_launch_is_verified_by_its_products():
    (cell,) = selecting.matrix(["gmp"], ["ecm-stage2"], ["ecm280-b100-to9000"], "item")
    with Worker(recipe_for(cell, "host")) as worker:
        timer = timers_for(worker, cell.problem, 1, Measures((8,)))[0]
        timer.take_sample(verified=True)
    products = [cell.problem.answer(row)[1] for row in unpack(timer.load.items())]
    assert len(set(products) - {0, 1}) == 8


def test_the_estimate_of_its_cost_is_near():
    for done, b2 in ((8192, 819_200), (2**32, 2**32 + 2_000_000)):
        pairs = sum(map(len, stage_two.pairs(done, b2, 2310).values()))
        assert stage_2_products(done, b2) == pytest.approx(
            pairs + 4500 + (b2 - done) / 190, rel=0.05
        )


def test_a_name_carries_its_range():
    for name, done, b2 in (
        ("ecm280", 8192, 819_200),
        ("ecm280-b9", 9, 900),
        ("ecm280-b1-to7", 1, 7),
    ):
        params = range_of(named.resolve(name))
        assert (params.name, params.done, params.b2, params.modulus.name) == (
            name,
            done,
            b2,
            "ecm280",
        )
    with pytest.raises(UsageError, match="B1 < B2"):
        named.resolve("ecm280-to8192")


@pytest.mark.parametrize(
    ("parameters", "message"),
    [({"b2": 8192}, "done < b2"), ({"b2": 2**40}, "at most 268435456"), ({"giant": 12}, "giant")],
)
def test_a_library_refuses_a_range_that_it_cannot_cover(parameters, message):
    (cell,) = selecting.matrix(["gmp"], ["ecm-stage2"], ["ecm280"], "item")
    request = cell.problem.request(1)
    request.parameters.update(parameters)
    with Worker(recipe_for(cell, "host")) as worker, pytest.raises(VariantError, match=message):
        worker.call(Session.compute, request, [])


def test_eval_takes_both_bounds():
    p, row = one_for_each_prime()[1699]
    text = "d,x,y,a,m\n" + ",".join(map(str, row))
    arguments = ["eval", "gmp", "ecm-stage2", "--input", "-", "--b1", 1000, "--b2"]
    for b2, gcd in ((1699, p), (1200, 1)):
        assert limbench(*arguments, b2, stdin=text).stdout.split()[1].startswith(f"{gcd:#x},")
    assert "goes further" in limbench(*arguments, "1e10", stdin=text, expect=2).stderr
