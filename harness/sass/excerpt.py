"""What a run keeps of a kernel: each instruction of one operation once, with its source lines."""

import re
from collections import Counter
from functools import cache

from limbench.harness.build import libraries
from limbench.harness.build.recipes import Recipe
from limbench.harness.sass.flow import Graph
from limbench.harness.sass.listing import Function, Instruction, telling
from limbench.harness.store import listings

MOST_OF_A_LOOP, MOST_OF_A_KERNEL = 8192, 2048
"""An instruction takes some six bytes in a run. A product is worth reading to its end; a power or
a multiple of a point is mostly copies of one."""

_IN_INCLUDE_PATH = re.compile(r"/limbench-[^/]+/(?:include\d+|unit)/(.+)")


def packed(function: Function, issued: Counter[int], steps_per_loop: int, recipe: Recipe) -> str:
    """The recipe's library must be current, so that its files hold the lines that were compiled."""
    compiled = libraries.built(recipe).files

    @cache
    def lines_of(name: str) -> list[bytes]:
        places = (root / name for root in recipe.include_dirs)
        return next(place for place in places if place.is_file()).read_bytes().split(b"\n")

    @cache
    def sources(frames: tuple[tuple[str, int], ...]) -> tuple[listings.SourceLine, ...]:
        """The toolchain's headers are not ours to store, nor is a path of this machine."""
        named = ((_IN_INCLUDE_PATH.search(path), line) for path, line in frames)
        known = [(name[1], line) for name, line in named if name and name[1] in compiled]
        return tuple(
            (name, line, b"".join(lines_of(name)[line - 1 : line]).decode(errors="replace").strip())
            for name, line in telling(known)
        )

    most = MOST_OF_A_LOOP if steps_per_loop else MOST_OF_A_KERNEL
    kept = ((function.instructions[i], issued[i]) for i in _busiest(function, issued, most))
    code = [
        listings.Listed(each.address, times, _text(each, function), sources(each.sources))
        for each, times in kept
    ]
    return listings.pack(code, steps_per_loop or 1, len(issued), issued.total())


def _busiest(function: Function, issued: Counter[int], most: int) -> list[int]:
    """A loop of unknown length is counted once, so among equals the most deeply nested win."""
    loops = Graph(function).loops if len(issued) > most else []
    depth = Counter(index for loop in loops for index in loop.body)
    return sorted(sorted(issued, key=lambda i: (-issued[i], -depth[i], i))[:most])


def _text(instruction: Instruction, function: Function) -> str:
    """With an address in place of a label, which may be a mangled name of a thousand letters."""
    index = function.labels.get(instruction.target or "", len(function.instructions))
    if index == len(function.instructions):
        return str(instruction)
    address = f"{function.instructions[index].address:#06x}"
    return str(instruction).replace(f"`({instruction.target})", address)
