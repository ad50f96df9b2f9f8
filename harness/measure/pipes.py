"""The pipe microbenchmarks: how fast one multiprocessor issues each instruction, and each mix."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from statistics import median

from limbench.harness.abi import Kernel, Launch, Request, Words
from limbench.harness.build.libraries import build
from limbench.harness.build.recipes import Recipe
from limbench.harness.device.gpu import generation
from limbench.harness.inputs.documents import read_yaml
from limbench.harness.operations.cases import pack
from limbench.harness.sass.counts import count_kernel
from limbench.harness.sass.kinds import warpgroup_columns
from limbench.harness.store.hardware import parse_mix
from limbench.harness.support import paths
from limbench.harness.support.progress import in_parallel
from limbench.harness.worker.process import Worker
from limbench.harness.worker.session import Session

_SOURCES = Path(__file__).resolve().parent / "probes"
_CLOCKED = ("IMAD", "IMMA", "IGMMA.64x64x32")
"""The bound model compares the clock under the matrix instructions with that under the first."""
_CHAINS = 4
_TRIPS, _ROUNDS = 500, 5
_PROBES_IN_A_LIBRARY = 8
_WARPGROUP_TRIP = 8
"""Groups in a trip with IGMMA. The assembler takes many minutes over a few hundred of them."""
_LOOP_CONTROL, _STRAY_SHARE = 3, 0.025
"""What a trip may hold beyond what its probe names: the loop's own, and a few register moves."""
_WARPGROUP_CONTROL = 7
"""And with IGMMA: one WARPGROUP.ARRIVE, and what makes the right matrix's descriptor."""


@dataclass(frozen=True)
class Probe:
    mix: str
    latency: bool = False
    clock: bool = False
    min_trip: int = 512
    """The instructions in a trip of its loop, at least."""

    @property
    def figure(self) -> str:
        rate = "clock_mhz" if self.clock else "groups_per_clock_per_sm"
        return "latency_cycles" if self.latency else rate

    @property
    def group(self) -> dict[str, int]:
        return parse_mix(self.mix)

    @property
    def by_warpgroup(self) -> bool:
        """Whether it has Hopper's IGMMA, which four warps issue together."""
        return any(map(warpgroup_columns, self.group))

    @property
    def threads(self) -> int:
        """As few as may be for a latency, and else a full block."""
        return (128 if self.by_warpgroup else 32) if self.latency else 1024

    @property
    def groups_in_a_trip(self) -> int:
        """A power of two, so that every chain ends a trip where it began."""
        if self.by_warpgroup:
            return _WARPGROUP_TRIP
        groups = 1
        while groups * sum(self.group.values()) < self.min_trip:
            groups *= 2
        return groups

    @property
    def symbol(self) -> str:
        words = re.sub(r"\W+", "_", self.mix)
        measured = "Latency" if self.latency else "Clock" if self.clock else "Rate"
        return f"{measured}_of_{words}_probe"


def probes(arch: str) -> list[Probe]:
    """Those of the project's own configs/probes.yaml, if it has one."""
    own = Path("configs", "probes.yaml")
    file = own if own.is_file() else paths.CONFIGS / own.name
    keys = read_yaml(file).fields(["instructions", "mixes", "sweeps"])
    sweeps = keys["sweeps"].fields(["bases", "additions"])
    additions = ["", *(f" + {count} IADD3" for count in sweeps["additions"].texts())]
    alone = keys["instructions"].texts()
    swept = [base + more for base in sweeps["bases"].texts() for more in additions]
    every = [
        *map(Probe, [*alone, *keys["mixes"].texts(), *swept]),
        *(Probe(m, True) for m in alone),
        *(Probe(m, clock=True) for m in _CLOCKED),
    ]
    every = [probe for probe in every if arch == "sm_90" or not probe.by_warpgroup]
    if generation(arch) >= 80:
        return every
    # The probed shape of IMMA came with sm_80. Before it, the assembler also ends a trip of wide
    # products with more register moves, which only a longer trip makes negligible.
    return [replace(probe, min_trip=1024) for probe in every if "IMMA" not in probe.group]


def recipes(arch: str) -> dict[Recipe, list[Probe]]:
    """Probes of IGMMA have libraries of their own, so that no other is built for sm_90a."""
    every, size = probes(arch), _PROBES_IN_A_LIBRARY
    parts = [[each for each in every if each.by_warpgroup == apart] for apart in (False, True)]
    batches = [part[start : start + size] for part in parts for start in range(0, len(part), size)]
    return {recipe_of(batch, arch): batch for batch in batches}


def recipe_of(batch: list[Probe], arch: str) -> Recipe:
    specific = any(probe.by_warpgroup for probe in batch)
    lines = [f'#include "probes/{name}.cuh"' for name in ["probe", *["warpgroup"] * specific]]
    lines.append("using namespace limbench::probes;")
    classes = []
    for probe in batch:
        name, chains = probe.symbol, 1 if probe.latency else _CHAINS
        lines.append(f'struct {name} {{ static constexpr const char* kName = "{name}";')
        lines.append(f"static constexpr bool kOfClock = {str(probe.clock).lower()}; }};")
        shares = [
            f"Share<{opcode.replace('.', '_')}<{chains}>, {count * probe.groups_in_a_trip}>"
            for opcode, count in probe.group.items()
        ]
        classes.append(f"Probe<{name}, {', '.join(shares)}>")
    table = f"limbench::Exported<Traits, Traits, {', '.join(classes)}>::table()"
    lines.append(f"const limbench_table* limbench_variant() {{ return {table}; }}\n")
    text, mounts = "\n".join(lines), (("probes", _SOURCES),)
    return Recipe("probes", arch, text, mounts=mounts, specific=specific, title="the pipe probes")


@cache
def prove(recipe: Recipe, probe: Probe) -> tuple[bool, str]:
    """Whether the probe's loop holds what it names and next to nothing else, and what it holds."""
    kernel = Kernel(steps_per_loop=1, symbol=probe.symbol)
    opcodes = count_kernel(build(recipe), kernel, f"the probe {probe.mix}").opcodes()
    found: Counter[str] = Counter()
    for opcode, times in opcodes.items():
        mnemonic, *modifiers = opcode.split(".")
        # IMAD.MOV is no IMAD here, and IMAD.WIDE.U32 is IMAD.WIDE. An IGMMA keeps its shape.
        found[".".join([mnemonic, *modifiers[: mnemonic in ("IMAD", "IGMMA")]])] += int(times)
    del found["NOP"]  # how the assembler waits for a slow result
    if probe.latency:
        del found["WARPGROUP"]
    serialised = not probe.latency and any("WARPGROUP.DEPBAR" in opcode for opcode in opcodes)
    wanted = Counter({name: n * probe.groups_in_a_trip for name, n in probe.group.items()})
    spare = _LOOP_CONTROL + _WARPGROUP_CONTROL * probe.by_warpgroup + _STRAY_SHARE * wanted.total()
    proved = not wanted - found and (found - wanted).total() <= spare and not serialised
    return proved, " + ".join(f"{int(times)} {opcode}" for opcode, times in opcodes.items())


def prepare(arch: str) -> dict[Probe, tuple[bool, str]]:
    """Builds and proves every probe. It needs no GPU."""
    libraries = recipes(arch)
    proofs = in_parallel(
        "Building the pipe probes",
        lambda recipe: {probe: prove(recipe, probe) for probe in libraries[recipe]},
        libraries,
    )
    return {probe: proof for each in proofs for probe, proof in each.items()}


def measure(arch: str) -> list[dict[str, object]]:
    """The rows of pipes.csv. The caller has reserved the GPU."""
    proofs, libraries = prepare(arch), recipes(arch)
    rows: list[dict[str, object]] = []
    with Worker(next(iter(libraries))) as worker:
        for recipe, batch in libraries.items():
            worker.load(recipe)
            for probe in batch:
                values = _values(worker, probe)
                rows.append(
                    {
                        "mix": probe.mix,
                        "figure": probe.figure,
                        "value": median(values),
                        "low": min(values),
                        "high": max(values),
                        "verified": proofs[probe][0],
                        "loop": proofs[probe][1],
                    }
                )
    return rows


def _values(worker: Worker, probe: Probe) -> list[float]:
    threads = probe.threads
    seeds = pack([(2654435761 * i % (1 << 32) | 1,) for i in range(threads)], [1])
    launches = [(seeds, Launch(_TRIPS, threads))] * (1 + _ROUNDS)
    request = Request(probe.symbol, {}, [1], [1] * (5 if probe.clock else 3), threads)
    results = [each.columns for each in worker.call(Session.compute, request, launches)[1:]]
    if probe.clock:
        return [1e3 * _span(*each[:2]) / max(1, _span(*each[3:])) for each in results]
    cycles = [_span(*each[:2]) / (_TRIPS * probe.groups_in_a_trip) for each in results]
    return cycles if probe.latency else [threads / each for each in cycles]


def _span(starts: Words, ends: Words) -> int:
    """From the first start to the last end, on a counter that may wrap."""
    first, last = ((each - starts[0]).view("<i4") for each in (starts, ends))
    return int(last.max()) - int(first.min())
