"""Columns of plain numerals, against the reader of single numbers."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from limbench.harness.abi import from_words
from limbench.harness.inputs import numerals, rounding
from limbench.harness.inputs.numbers import parse_integer

CELLS = st.one_of(
    st.integers(0, 2**300).flatmap(lambda n: st.sampled_from([str(n), hex(n), f"0x{n:070X}"])),
    st.builds(lambda n, zeros: str(n) + "0" * zeros, st.integers(0, 10**17), st.integers(0, 30)),
    st.text("0019afAFxX/:@G`g_- \né", max_size=20),
)


@given(st.lists(CELLS, min_size=1))
def test_what_is_read_in_bulk_is_read_and_judged_as_one_by_one(cells):
    read = numerals.of_strings(cells, 8)
    alone, in_bulk = rounding.Column(), rounding.Column()
    for at, (cell, value) in enumerate(zip(cells, from_words(read.words), strict=True)):
        alone.add(cell, at)
        if read.plain[at]:
            assert value == parse_integer(cell)
    for at in numerals.the_others(read.plain, [(in_bulk, read)]):
        in_bulk.add(cells[at], at)
    assert vars(in_bulk) == pytest.approx(vars(alone))


@pytest.mark.parametrize("written", [hex, str])
@pytest.mark.parametrize("words", [1, 8, 17, numerals.MAX_WORDS])
def test_every_length_up_to_a_column_s_is_read_in_bulk(words, written):
    rng = random.Random(words)
    values = [rng.getrandbits(bits) | 1 for bits in range(0, 32 * words, 1 + words // 8)]
    values += [0, 2 ** (32 * words) - 1, 10 ** (9 * words) - 1]
    read = numerals.of_strings(list(map(written, values)), words)
    assert read.plain.all()
    assert from_words(read.words) == values
