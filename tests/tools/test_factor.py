"""limbench factor at a fixed B1, alone and with GMP-ECM. Most numbers share a library's width."""

import json
import random
import re
import shutil
import signal
import subprocess
import sys
import time
from math import prod, sqrt

import gmpy2
import pytest

from helpers import limbench
from limbench.harness.support.errors import UsageError
from limbench.harness.support.progress import in_parallel
from limbench.harness.tools.factor.job import factor_each
from limbench.harness.tools.factor.options import Options

SMALL, LARGE = 1000000007, 2**89 - 1
EASY = SMALL * LARGE
HARD = int(gmpy2.next_prime(2**62) * gmpy2.next_prime(2**63))


@pytest.fixture
def gmp_ecm():
    if shutil.which("ecm") is None:
        pytest.skip("needs GMP-ECM, which Debian has as gmp-ecm")

    def run(*arguments, stdin=""):
        command = ["ecm", *map(str, arguments)]
        done = subprocess.run(command, input=stdin, capture_output=True, text=True)
        assert done.stderr == ""
        return done.stdout

    return run


def factor(*arguments, **keywords):
    return limbench("factor", *arguments, **keywords)


def on(backend):
    """Nothing stands in for a variant that is named."""
    return ["--variant", "gmp" if backend == "host" else "edwards-ecm"]


def residues(path):
    lines = [line for line in path.read_text().splitlines() if not line.startswith("#")]
    return [dict(re.findall(r"(\w+)=([^;]*);", line)) for line in lines]


def test_it_stops_at_a_factor_and_names_a_curve_that_finds_it_again(backend, gmp_ecm):
    common = [EASY, "--b1", "1e3", "--b2", 0, *on(backend)]
    line = factor(*common, "--seed", 1, "--curves", 10**12).stdout
    pattern = rf"{EASY}: factor {SMALL} \(prime\), by curve (\d+) of seed 1 .*sigma = (\d+)\n"
    index, sigma = re.fullmatch(pattern, line).groups()
    assert factor(*common, "--seed", 1, "--first", index, "--curves", 1).stdout == line
    assert f"step 1: {SMALL}\n" in gmp_ecm("-sigma", f"0:{sigma}", 1000, 0, stdin=str(EASY))


def test_easy_numbers_need_no_curve_and_bad_ones_spoil_no_other(workdir):
    lines = ["# a list", 2 * LARGE, "", 65521 * LARGE, LARGE**3, LARGE, 3**700, 1, "1.2E+30"]
    text = "\r\n".join(map(str, [*lines, "12 35", "0X2"]))
    (workdir / "my numbers.txt").write_text(text, encoding="utf-16")
    done = factor("-7", "my numbers.txt", "seven", "--b1", 100, expect=2)
    assert done.stdout.splitlines() == [
        f"{2 * LARGE}: factor 2 (prime), by trial division",
        f"{65521 * LARGE}: factor 65521 (prime), by trial division",
        f"{LARGE**3}: factor {LARGE} (probable prime), as it is the perfect power {LARGE}^3",
        f"{LARGE}: probable prime",
        f"{3**700}: factor 3 (prime), as it is the perfect power 3^700",
        "2: probable prime",
    ]
    errors = [
        "argument 1: .* at least 2",
        "line 8: .* at least 2",
        "line 9: .* rounded",
        "line 10: .* several numbers",
        "argument 3: 'seven' is not an integer",
    ]
    for pattern, line in zip(errors, done.stderr.splitlines(), strict=True):
        assert re.search(pattern, line)


def test_a_failed_inversion_is_a_factor_and_the_number_itself_is_none(vectors):
    cases = json.loads((vectors / "ecm" / "stage1_known.json").read_text())["tests"]
    cases = [case for case in cases if "x" not in case]
    assert len(cases) == 2
    for case in cases:
        line = factor(case["n"], "--sigma", case["sigma"], "--b1", case["B1"]).stdout
        assert re.search(rf": factor {case['gcd']} \(prime\), in the set-up of the curve", line)


def test_an_example_of_gmp_ecm_s_runs_as_it_is_typed_there():
    line = factor("2^919-1", "--sigma", "0:262763035", "--b1", 937, "--backend", "host").stdout
    assert line.startswith(f"{2**919 - 1}: factor 33554520197234177 (prime)")


def test_finding_every_factor_at_once_is_a_failure(backend):
    """No curve's order modulo these primes has a prime factor above B1."""
    n = prod([1000003, 1000033, 1000037, 1000039, 1000081])
    line = factor(n, "--b1", 90000, "--curves", 3, "--seed", 1, *on(backend)).stdout
    assert line.startswith(f"{n}: no factor in 3 curves")
    assert "3 met every factor at once" in line


def test_gmp_ecm_finds_in_stage_2_what_stage_1_missed(backend, gmp_ecm, workdir):
    prime = int(gmpy2.next_prime(2**41))
    n = prime * int(gmpy2.next_prime(2**80))
    common = ["--b1", 500, "--curves", 16, "--seed", 1, *on(backend)]
    assert "no factor" in factor(n, *common, "--b2", 0, "--save", "saved").stdout
    assert f"Factor found in step 2: {prime}\n" in gmp_ecm("-resume", "saved", 500, "1e6")

    ours = residues(workdir / "saved")
    assert len(ours) == 16
    gmp_ecm("-sigma", f"0:{ours[3]['SIGMA']}", "-save", "theirs", 500, 0, stdin=str(n))
    (theirs,) = residues(workdir / "theirs")
    assert [ours[3][key] for key in ("X", "CHECKSUM")] == [theirs["X"], theirs["CHECKSUM"]]

    line = factor(n, *common, "--b2", "1e6", "--save", "saved").stdout
    assert re.match(rf"{n}: factor {prime} .* in stage 2 at B1 = 500, B2 = 1000000, sigma", line)
    assert residues(workdir / "saved") == ours


@pytest.mark.parametrize("family", ["0", "1", "2", "3", "A"])
def test_stage_2_finds_on_gmp_ecm_s_residues_what_gmp_ecm_does(family, gmp_ecm, workdir):
    """Its stage 2 goes beyond its B2, which is therefore smaller. It also meets some composite
    orders, and at this B1 these curves have none of those."""
    prime = int(gmpy2.next_prime(2**27))
    n = f"{prime}*(2^89-1)"

    def run(i, *more):
        curve = ["-A", i, "-x0", 5] if family == "A" else ["-sigma", f"{family}:{i}"]
        return gmp_ecm(*curve, *more, stdin=n)

    sigmas = [i for i in range(100, 130) if "Factor found" not in run(i, 400, 0)]
    for i in sigmas:
        run(i, "-savea", "theirs", 400, 0)
    theirs = {at for at, i in enumerate(sigmas, 1) if "Factor found" in run(i, 400, 8000)}
    options = Options(b2=20_000, all_curves=True, resume=workdir / "theirs")
    (answer,) = factor_each([], [], options, variant="gmp")
    assert theirs <= {find.curve for find in answer.finds if find.stage == 2}
    assert len(theirs) > 1
    assert len(answer.finds) < answer.curves == len(sigmas)
    assert answer.factors == [prime, LARGE]


def test_a_resumed_file_goes_further_in_stage_1_and_back_to_gmp_ecm(gmp_ecm, workdir):
    for file, b1 in (("theirs", 100), ("further", 700)):
        for sigma in ("0:77", "3:77"):
            gmp_ecm("-sigma", sigma, "-savea", file, b1, 0, stdin=str(HARD))
    good = (workdir / "theirs").read_text()
    (workdir / "theirs").write_text(good + "METHOD=P-1; B1=10;\n" + good.replace("=77;", "=78;"))
    done = factor("--resume", "theirs", "--b1", 700, "--b2", 0, "--save", "ours", expect=2)
    assert "no factor in 2 curves" in done.stdout
    assert re.findall(r"theirs, line (\d): (.*)", done.stderr) == [
        ("3", "its method is P-1, not ECM"),
        ("4", "its checksum is wrong"),
        ("5", "its checksum is wrong"),
    ]
    ours, further = (
        sorted(each["X"] for each in residues(workdir / f)) for f in ("ours", "further")
    )
    assert ours == further
    assert gmp_ecm("-resume", "ours", 700, 1000).count("Step 2 took") == 2
    assert "which --resume FILE takes" in factor("further", expect=2).stderr


def test_an_interrupted_job_goes_on_from_the_middle_of_its_curves(workdir, gmp_ecm):
    b1, saved = 10**6, workdir / "saved"
    arguments = [HARD, "--b1", b1, "--curves", 2, "--b2", 0, "--save", saved, "--backend", "host"]
    command = [sys.executable, "-m", "limbench", "factor", *map(str, arguments), "--seed", "3"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as job:
        while job.poll() is None and not list(workdir.glob("saved.*.unfinished")):
            time.sleep(0.005)
        job.send_signal(signal.SIGTERM)
        assert "run the same command again" in job.communicate()[1]
    assert job.returncode == 130

    assert "curves have reached B1 = " in factor(*arguments).stderr
    ours = residues(saved)
    assert [line["COMMENT"] for line in ours] == ["seed 3 curve 0", "seed 3 curve 1"]
    assert list(workdir.iterdir()) == [saved]
    gmp_ecm("-sigma", f"0:{ours[0]['SIGMA']}", "-save", "theirs", b1, 0, stdin=str(HARD))
    assert residues(workdir / "theirs")[0]["X"] == ours[0]["X"]


def test_a_saved_job_repeats_no_curve_and_mends_a_torn_line(workdir):
    saved = workdir / "saved"
    common = [EASY, HARD, "--b1", 1000, "--b2", 0, "--save", saved, *on("host")]
    first = factor(*common, "--curves", 30, "--seed", 1).stdout
    whole = saved.read_text()
    saved.write_text(whole[:-40])
    again = factor(*common, "--curves", 30)
    assert (again.stdout, saved.read_text()) == (first, whole)
    assert "29 of them are saved already" in again.stderr
    assert str(EASY) not in again.stderr

    saved.write_text(f"{EASY}\n")
    assert "no resume file" in factor(*common, expect=2).stderr
    assert saved.read_text() == f"{EASY}\n"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("bits", "b1", "curves"), [(40, 2000, 52), (50, 8192, 104), (60, 8192, 600)]
)
def test_our_curves_succeed_as_often_as_suyamas(bits, b1, curves, backend, gmp_ecm):
    """Each side runs its own curves on the same composites, enough for 1,000 successes.

    Three primes of that size in each make successes cheap. `pytest --slow -s` shows the counts.
    """
    rng, numbers = random.Random(1), 256
    starts = [rng.randrange(2 ** (bits - 1), 2**bits) for _ in range(3 * numbers)]
    primes = [int(gmpy2.next_prime(start)) for start in starts]
    composites = [prod(primes[at : at + 3]) for at in range(0, len(primes), 3)]

    options = Options(b1, 0, curves, seed=1, all_curves=True)
    answers = factor_each(list(map(str, composites)), [], options, variant=on(backend)[1])
    ours = sum(len(answer.finds) for answer in answers)

    def successes(sigma):
        lines = gmp_ecm("-q", "-sigma", f"0:{sigma}", b1, 0, stdin="\n".join(map(str, composites)))
        return sum(" " in line for line in lines.splitlines())

    theirs = sum(in_parallel(None, successes, [rng.randrange(6, 2**62) for _ in range(curves)]))

    print(f"of {numbers * curves} curves, {ours} of ours succeed, and {theirs} of GMP-ECM's")
    assert min(ours, theirs) >= 1000
    assert ours >= theirs - 2 * sqrt(ours + theirs)


def test_mistakes_are_called_by_their_names():
    said = factor("numbres.txt", "1,000,003", expect=2).stderr.splitlines()
    assert said[0].endswith("nor is there such a file")
    assert "file" not in said[1]
    assert "sigma = 5 gives no curve" in factor(EASY, "--sigma", 5, expect=2).stderr
    for options, message in [
        ({"b1": 1000, "b2": 500}, "--b2 0 means no stage 2"),
        ({"digits": 20, "first": 0}, "takes no --first"),
        ({"resume": "file", "seed": 1}, "takes no --seed"),
        ({"resume": "file"}, "give no others"),
    ]:
        with pytest.raises(UsageError, match=message):
            next(factor_each(["15"], [], Options(**options)))


@pytest.mark.parametrize("variant", ["best", "edwards-ecm:field=twin"])
def test_a_number_that_needs_no_curve_needs_no_variant_that_takes_it(workdir, variant):
    wide = (2**521 - 1) * SMALL
    done = factor(2**500 + 2, 2**521 - 1, wide, "--b1", 100, "--variant", variant, expect=2)
    assert "factor 2 (prime)" in done.stdout
    assert f"{2**521 - 1}: probable prime" in done.stdout
    assert done.stderr.startswith("limbench: argument 3:")
