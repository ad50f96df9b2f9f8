"""`factor` beside its own kernels, beside the model of a curve's chance, and beside GMP-ECM."""

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from limbench.harness.measure.tasks import Setting, Timing
from limbench.harness.support.errors import Status, VariantError
from limbench.harness.support.progress import say
from limbench.harness.tools.factor.engine.devices import STAGE_1
from limbench.harness.tools.factor.search import ladder
from limbench.tasks.factor import counts, ours, planted
from limbench.tasks.factor.peer import Effort, Peer
from limbench.tasks.factor.planted import Hunt

_PRIMES_IN_A_NUMBER = 4
"""Five of 30 digits would leave a tiny cofactor, which every curve finds."""
_LEAST_IN_COMMON = 0.9


@dataclass(frozen=True)
class Sizes:
    digits: int
    """Of the factors that both programs look for."""
    seconds: float
    """About how long the command looks."""
    peer: Effort
    b1s: Sequence[int]
    """At which a curve's chance is measured too, for primes of the `other_digits`."""
    other_digits: Sequence[int]
    numbers: int
    least_curves: int
    """For each of those numbers, which has a prime of each size."""


_SPANS = tuple(round(1e6 * 2 ** (k / 2)) for k in range(8))
_ON_GPU = Sizes(30, 20, Effort(60, _SPANS, 8), (3000, 10_000, 30_000), (20, 25, 30), 4, 1)
_ON_CPU = Sizes(
    20, 20, Effort(20, [s // 8 for s in _SPANS], 16), (300, 1000, 3000), (12, 15, 18), 4, 256
)
_QUICK = Sizes(12, 0.5, Effort(0.5, [20_000], 2), (100, 300), (9, 11), 2, 64)


def timings(setting: Setting) -> Iterator[Timing]:
    sizes = _QUICK if setting.quick else _ON_GPU if setting.gpu else _ON_CPU
    peer, wave, rng = Peer.find(setting), ours.wave(setting), random.Random(0)
    cell = ours.kit(setting).steps[STAGE_1].cell
    for hunt, seconds in _at_other_bounds(sizes, wave, rng, setting):
        yield replace(_chance("limbench factor", hunt, seconds), cell=cell)

    primes = planted.primes(sizes.digits, _PRIMES_IN_A_NUMBER, rng)
    costs = ours.kit(setting).costs
    bounds = ladder.rung(sizes.digits, costs.ratio)
    waves = (
        1
        if setting.quick and setting.gpu
        else round(sizes.seconds / (wave * costs.seconds(bounds)))
    )
    job = ours.Job([planted.number(primes, ours.BITS, rng)], bounds, max(1, waves) * wave, seed=0)
    say(f"limbench factor: {job.curves} curves at {bounds}.")
    command, kernels = ours.by_command(job, setting), ours.by_kernels(job, setting)
    _require_alike(command, kernels)
    task, facts = "a job of curves", {"b1": bounds.b1, "b2": bounds.b2}
    yield Timing(task, "its kernels alone", job.curves, [kernels.seconds], True, cell, facts)
    yield Timing(task, "limbench factor", job.curves, [command.seconds], False, cell, facts)

    hunt = Hunt(primes, bounds, job.curves, list(command.finds.values()))
    yield replace(_chance("limbench factor", hunt, command.seconds), cell=cell)
    gain = {}
    if peer is None:
        say("There is no `ecm` on the PATH and no --program, so GMP-ECM is left out.")
    else:
        theirs = peer.hunt(primes, sizes.peer)
        yield _chance(theirs.way, theirs.hunt, theirs.seconds)
        for timing in _find(theirs.way, theirs.hunt, theirs.seconds, theirs.facts):
            yield replace(timing, baseline=True)
            ratio = counts.ratio(hunt.finds, theirs.hunt.finds)
            scale = theirs.seconds / command.seconds
            gain = {"gain_low": ratio.low * scale, "gain_high": ratio.high * scale}
    for timing in _find("limbench factor", hunt, command.seconds, gain):
        yield replace(timing, cell=cell)


def _at_other_bounds(
    sizes: Sizes, wave: int, rng: random.Random, setting: Setting
) -> Iterator[tuple[Hunt, float]]:
    """These jobs also show the command its costs, from which its best bounds follow."""
    by_size = [planted.primes(digits, sizes.numbers, rng) for digits in sizes.other_digits]
    numbers = [planted.number(own, ours.BITS, rng) for own in zip(*by_size, strict=True)]
    for seed, b1 in enumerate(sizes.b1s, 1):
        job = ours.Job(numbers, ladder.with_best_b2(b1, 1), max(wave, sizes.least_curves), seed)
        say(f"limbench factor: {job.curves} curves on {len(numbers)} numbers at {job.bounds}.")
        outcome = ours.by_command(job, setting)
        for primes in by_size:
            yield (
                Hunt(primes, job.bounds, job.curves, list(outcome.finds.values())),
                outcome.seconds,
            )


def _require_alike(command: ours.Outcome, kernels: ours.Outcome) -> None:
    """The command stops a curve in mid-stage, so its divisor may have fewer primes.

    Stage 2 also meets some orders past B2, and which ones depends on where its stretches end.
    """
    both = command.finds.keys() & kernels.finds.keys()
    if len(both) < _LEAST_IN_COMMON * max(len(command.finds), len(kernels.finds)):
        raise VariantError(Status.WRONG, "factor and its kernels alone find by different curves")


def _facts(hunt: Hunt) -> dict[str, int | float | str]:
    return {
        "digits": hunt.digits,
        "b1": hunt.bounds.b1,
        "b2": hunt.bounds.b2,
        "curves": hunt.curves,
        "primes": len(hunt.primes),
        "finds": hunt.finds,
        "predicted_finds": hunt.predicted_finds,
    }


def _chance(way: str, hunt: Hunt, seconds: float) -> Timing:
    """An item is one curve on one prime."""
    named, finds = f"{way}, {hunt.digits} digits, B1 = {hunt.bounds.b1}", counts.mean(hunt.finds)
    shares = {
        "chance": finds.value,
        "chance_low": finds.low,
        "chance_high": finds.high,
        "predicted_chance": hunt.predicted_finds,
    }
    facts = _facts(hunt) | {name: each / hunt.trials for name, each in shares.items()} | {"by": way}
    return Timing("a curve's chance", named, hunt.trials, [seconds], facts=facts)


def _find(
    way: str, hunt: Hunt, seconds: float, facts: Mapping[str, int | float | str]
) -> Iterator[Timing]:
    """The time in which a number's only such factor is found once, on average."""
    if not hunt.finds:
        say(f"{way} has found no planted prime, so it has no time for a find.")
        return
    finds, exposure = counts.mean(hunt.finds), seconds * len(hunt.primes)
    interval = {"seconds_low": exposure / finds.high, "seconds_high": exposure / finds.low}
    more = {"job_seconds": seconds, "factors_an_hour": 3600 * hunt.finds / exposure}
    facts = {**_facts(hunt), **interval, **more, **facts}
    yield Timing(f"a factor of {hunt.digits} digits", way, 1, [exposure / hunt.finds], facts=facts)
