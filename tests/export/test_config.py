"""`limbench config`, in the compile line that the manual gives."""

import shlex

from helpers import limbench
from limbench.harness.build import toolchain


def test_the_flags_build_the_example_anywhere(workdir):
    def words(*arguments):
        return shlex.split(limbench("config", *arguments).stdout)

    source = limbench("config", "--examples").stdout.strip() + "/verify_blocks.c"
    libraries = words("--libs", "gmp", "--op", "sm2-verify", "--params", "sm2")
    line = ["cc", "-std=c99", *words("--cflags"), source, "-o", "verify_blocks", *libraries]
    toolchain.output_of(line, cwd=workdir)
    forged = limbench("ledger", "ledger", "--count", "200").stdout.split()
    block = toolchain.output_of(
        [workdir / "verify_blocks", "sm2-verify", "ledger", "1", "200", "200"]
    )
    assert forged
    assert block.split()[3:] == forged


def test_it_needs_a_question():
    assert "--cflags" in limbench("config", expect=2).stderr
