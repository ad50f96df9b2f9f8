"""How a stored run speaks of the GPU: its registers, its probes and its counters."""

from limbench.harness.store.columns import Record

DEFAULT_ARCH = "sm_90"
"""What is built and chosen for, where no GPU is found or named."""

SUSTAINED = "sustained.csv"
"""The file of the sensors' readings under a sustained load."""

CONSTANT_TIME = "constant-time.csv"
"""The file of the counts for each batch of secrets."""


def warps_that_fit(registers: int) -> int:
    """Each of four schedulers has 16,384 registers, and hands them out in eights."""
    return 16384 // (32 * -(-registers // 8) * 8)


def parse_mix(mix: str) -> dict[str, int]:
    """A probe's name in pipes.csv: '2 IMAD + DFMA' is {'IMAD': 2, 'DFMA': 1}."""
    terms = [term.strip().rpartition(" ") for term in mix.split("+")]
    return {name: int(count or 1) for count, _, name in terms}


def has_all_counters(row: Record | None) -> bool:
    """Whether a row of counters.csv was read with more than the instruction counts."""
    return row is not None and "issue_pct" in row
