"""How long a warp takes when it has a scheduler to itself, by the assembler's own schedule.

Bits 105 to 121 of an instruction say for how many cycles the warp stalls after it, which of six
scoreboards its result will clear, and for which of them it waits before it is issued.
"""

from collections.abc import Iterable

from limbench.harness.sass.listing import Instruction

_SCOREBOARDS = 6
_ROUND_TRIP = 26
"""The SHFL probe's latency on Hopper. It stands for every result of unknown latency."""


def stalls_and_waits(lines: Iterable[tuple[Instruction, int]]) -> tuple[int, int]:
    """In cycles, given each instruction in order and how often it is issued."""
    now = stalls = waits = 0
    cleared: dict[int, int] = {}
    for instruction, times in lines:
        control = int(instruction.encoding[16:] or "0", 16) >> 41
        stall, written, awaited = max(1, control & 15), control >> 5 & 7, control >> 11
        issued = max(
            [now, *(cleared.get(board, 0) for board in range(_SCOREBOARDS) if awaited >> board & 1)]
        )
        cleared[written] = issued + _ROUND_TRIP
        stalls += times * stall
        waits += times * (issued - now)
        now = issued + stall
    return stalls, waits
