"""`factor --save`: no job loses its work, or takes another's, and no curve is saved twice."""

import re
import shutil
from pathlib import Path

import gmpy2
import pytest

from limbench.harness.support import paths
from limbench.harness.support.errors import UsageError
from limbench.harness.tools.factor.engine import runners, stages
from limbench.harness.tools.factor.job import factor_each
from limbench.harness.tools.factor.options import Options

EASY = 1000000007 * (2**89 - 1)
HARD = int(gmpy2.next_prime(2**62) * gmpy2.next_prime(2**63))
STRETCH = 1000


@pytest.fixture
def job(workdir, monkeypatch):
    """Runs one, to its end or until a bound is reached. Returns the bound that it began from.

    The bounds of stage 2 go on from those of stage 1.
    """
    monkeypatch.setattr(stages, "_LONGEST_STRETCH", {1: STRETCH, 2: 10 * STRETCH})
    monkeypatch.setattr(runners, "cores", lambda: 2)
    stretch = stages.Launch._stretch

    def run(b1, *, b2=0, save="job", n=HARD, curves=range(2), until=None, **options):
        starts = []

        def watched(self, stage, start, bound):
            if until and start >= until:
                raise KeyboardInterrupt
            starts.append(start)
            return stretch(self, stage, start, bound)

        monkeypatch.setattr(stages.Launch, "_stretch", watched)
        chosen = Options(b1, b2, len(curves), curves.start, **options)
        answers = factor_each([str(n)], [], chosen, save=save and Path(save), variant="gmp")
        if until:
            with pytest.raises(KeyboardInterrupt):
                list(answers)
        else:
            assert [answer.n for answer in answers] == [n]
        return min(starts, default=None)

    return run


def lines(name="job", b1=r"\d+"):
    return sorted(re.findall(rf".* B1={b1}; N={HARD};.*", Path(name).read_text()))


def checkpoints():
    return list(Path().glob("*.unfinished"))


@pytest.mark.parametrize("curves", [{"seed": 3}, {"sigma": 77}, {"sigma": 77 + HARD}])
def test_a_job_goes_on_and_saves_each_curve_once(job, curves):
    job(4000, until=2000, **curves)
    assert job(4000, **curves) == 2001
    assert job(4000, **curves) is None
    assert job(4000, save="whole", **curves) == 1
    assert lines() == lines("whole") != []
    assert checkpoints() == []


def test_a_job_goes_on_in_the_middle_of_stage_2(job):
    job(1000, b2=50_000, until=21_000, seed=3)
    assert len(lines()) == 2
    assert job(1000) is None
    assert job(1000, b2=50_000) == 21_000
    assert job(1000, b2=50_000) is job(1000, b2=None) is None
    assert job(1000, b2=60_000) == 1000
    assert len(lines()) == 2
    assert checkpoints() == []


def test_a_job_goes_on_without_save_and_then_leaves_nothing(job, workdir):
    def kept():
        return set((paths.cache() / "factor").glob("job-*"))

    same, others = {"b2": 50_000, "save": None, "curves": range(77, 79)}, kept()
    job(4000, until=2000, **same)
    ours = kept() - others
    assert job(4000, until=24_000, **same) == 2001
    assert job(4000, **same) == 24_000
    assert ours - kept() == ours != set()
    assert job(4000, **same) == 1
    assert list(workdir.iterdir()) == []


def test_a_sigma_is_not_taken_for_a_seed_or_for_another_sigma(job):
    job(3000, until=2000, sigma=77)
    assert job(3000, sigma=78) == job(3000, seed=77) == 1
    assert job(3000, sigma=77) == 2001
    assert len(lines()) == 4


def test_jobs_with_different_bounds_both_keep_their_work(job):
    job(5000, until=3000, seed=3)
    assert job(2500) == 1
    assert job(9000, until=6000) == 3001
    assert job(5000) == 3001
    assert job(9000) == 6001
    assert [len(lines(b1=b1)) for b1 in (2500, 5000, 9000)] == [2, 2, 2]
    assert checkpoints() == []


def test_a_checkpoint_goes_once_a_longer_job_has_saved_its_curves(job):
    job(3000, until=1000, seed=3)
    assert job(4000) == 1001
    assert checkpoints() == []
    assert job(3000) is None


def test_jobs_on_different_curves_both_keep_their_work(job):
    job(4000, until=2000, seed=3)
    job(4000, until=1000, seed=3, curves=range(2, 4))
    assert job(4000, curves=range(1)) == 2001
    assert job(4000) == 2001
    assert job(4000, curves=range(4)) == 1001
    assert len(lines()) == 4


def test_each_job_on_a_file_finds_its_own_seed(job):
    job(1000, seed=1)
    job(4000, until=2000, seed=2)
    job(5000, until=3000, seed=3)
    job(4000, until=1000, seed=4, n=int(gmpy2.next_prime(2**61) * gmpy2.next_prime(2**62)))
    assert [job(1000), job(4000), job(5000)] == [None, 2001, 3001]


def test_a_file_whose_name_extends_another_s_is_another_job(job):
    job(1000, seed=1)
    job(4000, until=2000, seed=2, save="job.2")
    assert job(1000) is None
    assert job(4000, save="job.2") == 2001


def test_a_damaged_checkpoint_starts_again(job):
    job(3000, until=2000, seed=3)
    (kept,) = checkpoints()
    kept.write_bytes(kept.read_bytes()[:100])
    assert job(3000) == 1
    assert checkpoints() == []


def test_a_second_job_at_the_same_time_is_refused(job):
    first = factor_each(["7", "11"], save=Path("job"), backend="host")
    next(first)
    with pytest.raises(UsageError, match="another job is saving to job"):
        job(1000)
    first.close()
    assert job(1000) == 1


def test_the_files_of_release_0_1_0_go_on(job, workdir):
    """They hold a sigma, a factor, two finished curves of seed 3, and two at B1 = 2001."""
    shutil.copytree(Path(__file__).with_name("saved-0.1.0"), workdir, dirs_exist_ok=True)
    before = Path("job").read_text()
    assert job(1000, sigma=77) is job(1000, n=EASY) is None
    assert job(500, curves=range(4)) == 1
    assert job(3000, curves=range(4)) == 2001
    assert Path("job").read_text().startswith(before)
    assert checkpoints() == []

    job(3000, curves=range(4), seed=3, save="whole")
    residues = [[line.split("PROGRAM")[0] for line in lines(f, 3000)] for f in ("job", "whole")]
    assert residues[0] == residues[1]
    assert len(residues[0]) == 4
    assert job(3000, b2=9000, curves=range(4)) == 3000


def test_a_whole_factorisation_goes_on_from_the_files_of_release_0_1_0(workdir):
    shutil.copytree(Path(__file__).with_name("saved-0.1.0"), workdir, dirs_exist_ok=True)
    easy, hard = factor_each([str(EASY), str(HARD)], save=Path("job"), variant="gmp")
    assert ([find.curve for find in easy.finds], easy.curves) == ([3], 0)
    assert hard.factors == [gmpy2.next_prime(2**62), gmpy2.next_prime(2**63)]
    assert checkpoints() == []
