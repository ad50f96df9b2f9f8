"""Hopper's IGMMA, and what else `fold` asks of the walk."""

import pytest

from limbench.harness.abi import Kernel
from limbench.harness.build.libraries import build
from limbench.harness.measure import pipes
from limbench.harness.sass import banks, constants, listing, schedule
from limbench.harness.sass.counts import Counted, count, count_kernel
from limbench.harness.selection import selecting

PRODUCT = "IGMMA.64x{}x32.U8.U8 R24, R56, gdesc[UR8], {}"


def function_of(*code):
    lines = (each if each.endswith(":") else f"/*0000*/ {each} ;" for each in code)
    return listing.parse("\n".join([".section .text.k", *lines]), "x")[0]


def once(*code):
    return [(each, 1) for each in function_of(*code).instructions]


@pytest.mark.parametrize(
    ("text", "registers"),
    [
        (PRODUCT.format(48, "RZ, !UPT, gsb0"), range(24, 48)),
        ("LDSM.16.M88.4 R40, [R20+0x400]", range(40, 44)),
        ("LDSM.16.M88 R40, [R20]", [40]),
        ("STSM.16.M88.4 [R21+0x400], R12", []),
        ("WARPGROUP.DEPBAR.LE gsb0, 0x0", []),
    ],
)
def test_which_registers_are_written(text, registers):
    assert constants.written(function_of(text).instructions[0]) == {f"R{i}" for i in registers}


def test_the_left_matrix_is_read_and_the_sums_if_it_adds_to_them():
    assert banks.read_cycles(once(PRODUCT.format(64, "RZ, !UPT"))) == 4 / 2
    assert banks.read_cycles(once(PRODUCT.format(64, "R24, gsb0"))) == (4 + 32) / 2


def test_a_warp_waits_for_all_but_the_last_groups():
    group = PRODUCT.format(64, "RZ, !UPT"), PRODUCT.format(32, "R24, gsb0")

    def waits(pending, between=0):
        wait = f"WARPGROUP.DEPBAR.LE gsb0, {pending:#x}"
        return schedule.stalls_and_waits(once(*group, *group, *["NOP"] * between, wait))[1]

    assert waits(0) - waits(1) == (64 + 32) / 2
    assert waits(1) - waits(1, between=10) == 10
    assert waits(2) == waits(0, between=500) == 0


def test_loads_from_shared_memory_queue():
    def line(opcode, written=7, awaited=0):
        control = (1 | written << 5 | 7 << 8 | awaited << 11) << 41
        return listing.Instruction(0, None, opcode, (), None, encoding=f"{control:032x}"), 1

    code = [line("STSM.16.M88.2"), line("LDS.128", written=0), line("NOP", awaited=1)]
    assert schedule.stalls_and_waits(code) == (3, 4 * (2 + 4) + 26 - 2)


@pytest.mark.parametrize(
    ("before", "within", "static"),
    [
        ("LDC R2, c[0x0][0x240]", "NOP", True),
        ("LDG.E R2, desc[UR4][R4.64]", "NOP", False),
        ("LDC R2, c[0x0][R4+0x240]", "NOP", False),
        ("LDC R2, c[0x0][0x240]", "VIADD R2, R2, 0x1", False),
    ],
)
def test_code_that_an_argument_turns_off_is_left_out(before, within, static):
    function = function_of(
        *(before, "LDC R9, c[0x0][0x210]", ".L_x_0:", "ISETP.GE.U32.AND P1, PT, R2, -0x1fe1, PT"),
        *("@!P1 BRA `(.L_x_1)", "FADD R3, R3, R3", ".L_x_1:", within, "VIADD R9, R9, 0xffffffff"),
        *("ISETP.NE.AND P0, PT, R9, RZ, PT", "@P0 BRA `(.L_x_0)", "EXIT"),
    )
    counted = Counted.of(function, 1)
    assert (not counted.doubts, bool(counted.remarks)) == (static, static)
    assert ("FADD" in counted.opcodes()) != static


@pytest.mark.parametrize(("arch", "binding"), [("sm_90", "run"), ("sm_80", "compile")])
@pytest.mark.slow_cases("sm_80-compile")
def test_the_chain_of_fold_is_found_and_its_matrix_work_counted(arch, binding):
    """A warp's 32 numbers are two tiles, each of which meets 32 columns."""
    for cell in selecting.matrix(["fold"], ["mul", "sqr"], ["rand256"], binding):
        record, _ = count(cell, arch)
        matrix = {name: n for name, n in record["opcodes"].items() if "MMA" in name}
        assert matrix == (
            {"IGMMA.64x32x32.U8.U8": 2} if arch == "sm_90" else {"IMMA.16832.U8.U8": 8}
        )
        assert record["static"]
        assert record["shared_words"] >= 2 * (8 + 16)
        assert record["block_grain"] == (128 if arch == "sm_90" else 32)
        assert record["shared_bytes_per_block"] >= 32 * 32
        assert record["shared_bytes_per_thread"] >= 2 * 32


@pytest.mark.parametrize(("op", "arch"), [("exp", "sm_90"), ("mul", "sm_89"), ("sub", "sm_90")])
@pytest.mark.slow_cases("mul-sm_89", "sub-sm_90")
def test_no_thread_of_fold_parts_from_its_warp_once_the_matrix_is_built(op, arch):
    """BSSY opens a branch that may diverge. The assembler makes one of predicated additions."""
    (cell,) = selecting.matrix(["fold"], [op], ["rand128"], "run")
    mnemonics = [each.mnemonic for each in count(cell, arch)[1].function.instructions]
    assert "BSSY" in mnemonics
    assert "BSSY" not in mnemonics[mnemonics.index("BAR") :]


def test_only_hopper_probes_igmma_and_in_libraries_of_its_own():
    for recipe, batch in pipes.recipes("sm_90").items():
        assert {probe.by_warpgroup for probe in batch} == {recipe.specific}
    others = [probe for probe in pipes.probes("sm_90") if not probe.by_warpgroup]
    assert others == pipes.probes("sm_89") == pipes.probes("sm_100") != pipes.probes("sm_90")


@pytest.mark.slow
def test_the_probes_of_igmma_run_it():
    recipe, batch = next(each for each in pipes.recipes("sm_90").items() if each[0].specific)
    assert [probe.symbol for probe in batch if not pipes.prove(recipe, probe)[0]] == []
    (waiting,) = (probe for probe in batch if probe.latency)
    counted = count_kernel(build(recipe), Kernel(steps_per_loop=1, symbol=waiting.symbol), "it")
    cycles = sum(schedule.stalls_and_waits(counted.lines())) / waiting.groups_in_a_trip
    assert cycles == pytest.approx(74.26, abs=2)  # as measured on an H100
