"""limbench factor with no bound given: all the primes, by whatever it takes."""

import json
import re
import signal
from math import prod

import gmpy2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers import limbench, running
from limbench.harness.operations.ecm import edwards, stage_two, suyama
from limbench.harness.support.errors import VariantError
from limbench.harness.tools.factor import costs, indices, progress
from limbench.harness.tools.factor.batch import Batch
from limbench.harness.tools.factor.finds import Find
from limbench.harness.tools.factor.job import factor_each
from limbench.harness.tools.factor.options import Options
from limbench.harness.tools.factor.plan import Bounds, Source
from limbench.harness.tools.factor.search import ladder
from limbench.harness.tools.factor.search.parts import Parts
from limbench.harness.tools.factor.search.stepping_back import separated
from watching import wait_for


def prime_after(n):
    return int(gmpy2.next_prime(n))


HARD = prime_after(2**110) * prime_after(2**111)


def test_the_eighth_fermat_number_splits_unaided(workdir):
    n, p = 2**256 + 1, 1238926361552897
    first, second, product = limbench("factor", "2^256+1").stdout.splitlines()
    assert first.startswith(f"{n}: factor {p} (prime), by curve ")
    assert second == f"{n}: factor {n // p} (probable prime), the cofactor"
    assert product == f"{n} = {p} * {n // p}"


def test_small_numbers_are_answered_with_no_compiler(workdir):
    cases = [[65537, 65539], [2, 2, 3, 3, 3], [97], [65537] * 6, [65537, 65539, 2**61 - 1]]
    places = {"LIMBENCH_CACHE": str(workdir / "cache"), "CXX": "false"}
    done = limbench("factor", *map(prod, cases), "--format", "json", "--seed", 1, env=places)
    records = [json.loads(line) for line in done.stdout.splitlines()]
    assert [(each["n"], each["factors"], each["composites"]) for each in records] == [
        (str(prod(case)), list(map(str, case)), []) for case in cases
    ]
    assert done.stderr == ""
    assert not [each for each in workdir.rglob("*") if each.is_file()]


def test_the_cpu_works_while_a_compiler_does(workdir):
    """This one never ends. Python takes a few seconds for all of these."""
    compiler = workdir / "compiler"
    compiler.write_text('#!/bin/sh\ncase "$*" in *library.so*) sleep 600; esac\nexec g++ "$@"\n')
    compiler.chmod(0o755)
    numbers = [prime_after(10**11 + 1000 * i) * (2**89 - 1) for i in range(40)]
    places = {"LIMBENCH_CACHE": str(workdir / "cache"), "CXX": str(compiler)}
    done = limbench("factor", *numbers, "--backend", "host", env=places)
    assert done.stdout.count(f" * {2**89 - 1}\n") == len(numbers)


@settings(max_examples=40)
@given(
    st.lists(st.tuples(st.integers(1, 30), st.integers(1, 3)), min_size=1, max_size=4), st.data()
)
def test_any_product_of_small_primes_and_their_powers_splits(sizes, data):
    primes = [prime_after(data.draw(st.integers(1, 2**bits))) for bits, _ in sizes]
    factors = sorted(p for p, (_, k) in zip(primes, sizes, strict=True) for _ in range(k))
    (answer,) = factor_each([str(prod(factors))], [], Options(seed=1), backend="host")
    assert (answer.factors, answer.composites) == (factors, [])


def test_json_names_the_curve_and_the_stage_that_find_a_factor_again(workdir):
    p = prime_after(10**12)
    common = [f"{p}*(2^89-1)", "--format", "json", "--variant", "gmp"]
    (find,) = json.loads(limbench("factor", *common, "--seed", 2).stdout)["finds"]
    assert (find["factor"], find["method"], find["seed"]) == (str(p), "ecm", "2")
    assert find["stage"] == 1 + bool(find["b2"])
    same = ["--sigma", find["sigma"], "--b1", find["b1"], "--b2", find["b2"]]
    again = json.loads(limbench("factor", *common, *same).stdout)
    assert again["factors"] == [str(p), str(2**89 - 1)]
    assert again["finds"][0]["stage"] == find["stage"]


def test_digits_stops_after_that_effort_and_a_saved_job_goes_on_to_more(workdir):
    def run(digits):
        given = [str(6 * 1000003 * HARD)], [], Options(digits=digits)
        (answer,) = factor_each(*given, save=workdir / "job", backend="host")
        assert (answer.factors, answer.composites) == ([2, 3, 1000003], [HARD])
        missed = re.search(rf"miss one of {digits} digits with chance (\d+)%", answer.text())
        return answer.curves, int(missed[1])

    curves, missed = run(15)
    assert 25 < missed <= 37
    saved = (workdir / "job").read_text()
    assert run(15) == (curves, missed)
    assert run(12)[1] < 5
    assert (workdir / "job").read_text() == saved
    assert run(17)[0] > curves
    comments = re.findall(r"COMMENT=(.*);", (workdir / "job").read_text())
    assert len(set(comments)) == len(comments)


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT], ids=lambda each: each.name)
def test_a_killed_factorisation_goes_on_with_no_option(workdir, monkeypatch, ending):
    monkeypatch.setenv("LIMBENCH_CACHE", str(workdir / "cache"))
    n = prime_after(10**9) * HARD

    def kept():
        return "".join(each.read_text() for each in workdir.glob("cache/factor/job-*-1"))

    with running("factor", n, "--backend", "host") as job:
        wait_for(lambda: ": factor " in kept() and kept().count("finished") > 5)
        job.send_signal(ending)
        job.wait()
    before = kept()
    with running("factor", n, "--backend", "host") as job:
        assert re.search(r"going on from [1-9]\d* finished curves", job.stderr.readline())
        wait_for(lambda: kept().count("finished") > before.count("finished"))
    assert kept().startswith(before[: before.rindex("\n")])
    assert kept().count(": factor ") == 1
    assert len(set(starts := re.findall(r"curves (\d+) to", kept()))) == len(starts)


@pytest.mark.parametrize("stage", [1, 2])
def test_factors_that_one_curve_finds_at_once_are_separated(stage):
    p, q = prime_after(2**24), prime_after(2**25)
    n, bounds = p * q, Bounds(20_000) if stage == 1 else Bounds(50, 200_000)
    tangled = []
    for index, curve in enumerate(suyama.seeded(n, 1, range(30))):
        d, _, _, a = curve.row
        divisor, *point = edwards.stage_1(n, curve.row, bounds.b1)
        if stage == 2 and divisor == 1:
            curve = curve._replace(row=(d, *point, a))
            divisor = stage_two.stage_2(n, curve.row, bounds.b1, bounds.b2)[0]
        elif stage == 2:
            continue
        if divisor == n and len(tangled) < 3:
            before = Batch.of(n, {index: curve}, 1 if stage == 1 else bounds.b1)
            find = Find(n, "ecm", 0, Source("seed", 1), index, curve.sigma, bounds)
            tangled.append(separated(n, find, before))
    assert [each.factor in (p, q) and each.stage == stage for each in tangled] == [True] * 3


def test_parts_that_do_not_multiply_back_are_never_printed():
    parts = Parts(6 * HARD, by_rho=True)
    parts.require_product()
    parts.primes[2] = 2
    with pytest.raises(VariantError, match="do not multiply back"):
        parts.require_product()


def test_the_ladder_is_near_the_usual_one_and_lower_where_curves_come_in_waves():
    for digits, usual in {20: 11e3, 25: 5e4, 30: 25e4, 35: 1e6, 40: 3e6, 50: 43e6}.items():
        best = ladder.rung(digits, 1)
        assert usual / 2 <= best.b1 <= 2 * usual
        assert ladder.size_for(best.b1) in (digits - 1, digits)
    wave = ladder.rung(30, 1, 50_000)
    assert wave.b1 < ladder.rung(30, 1).b1 / 10
    assert 1 <= 50_000 * ladder.success(30, wave) < 2


def test_the_default_b2_follows_the_measured_costs_of_the_stages(tmp_path):
    measured = costs.Costs(1e9, file=tmp_path / "costs.json")
    usual = ladder.with_best_b2(250_000, measured.ratio)
    measured.learn(1, 5e10, 50)
    measured.learn(2, 1e10, 50)
    measured.keep()
    ratio = costs.Costs(1e9, file=tmp_path / "costs.json").ratio
    assert ratio == pytest.approx(5, abs=0.25)
    chosen = ladder.with_best_b2(250_000, ratio)
    assert chosen.b2 < usual.b2 / 2

    def finds_an_hour(b2):
        bounds = Bounds(250_000, b2)
        return ladder.success(30, bounds) / costs.products(bounds, ratio)

    assert finds_an_hour(chosen.b2) > 0.98 * max(map(finds_an_hour, range(0, 10**8, 10**6)))


@given(st.sets(st.integers(0, 40)), st.lists(st.builds(range, *[st.integers(0, 40)] * 2)))
def test_ranges_of_curves_act_as_sets(ours, holes):
    holes = [hole for hole in holes if hole]
    left = indices.without(indices.runs(list(ours)), holes)
    expected = sorted(ours.difference(*holes))
    assert [i for run in left for i in run] == expected
    assert indices.among(range(41), left).nonzero()[0].tolist() == expected
    assert not expected or indices.taken(left, 3).tolist() == expected[:3]


def test_progress_shows_the_chance_of_a_miss_and_the_time_left(workdir, monkeypatch, capsys):
    monkeypatch.setattr(progress, "_SECONDS_BETWEEN_LINES", 0)
    list(factor_each([str(HARD)], [], Options(digits=18), backend="host"))
    pattern = r"C67: \d+ curves?, now at B1 = .*; a 1[58]-digit factor is missed with chance \d+%; "
    assert re.search(pattern + r"\d+ \w+ left for 18 digits\n", capsys.readouterr().err)


def test_a_gpu_finds_planted_35_digit_factors_of_a_1024_bit_number(device, workdir):
    """The effort finds each with chance 63%, and so fewer than two of eight once in 200 seeds."""
    planted = [prime_after(k * 10**33) for k in range(11, 19)]
    rest = prime_after(2**1023 // prod(planted))
    done = limbench("factor", prod(planted) * rest, "--digits", 35, "--format", "json", "--seed", 1)
    answer = json.loads(done.stdout)
    print(answer["finds"])
    assert len(set(answer["factors"]) & set(map(str, planted))) >= 2
    assert prod(map(int, answer["factors"] + answer["composites"])) == prod(planted) * rest
