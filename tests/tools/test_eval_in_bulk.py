"""Rows that are taken in bulk give what they give one by one: results, messages and lines."""

import io
import random
from contextlib import contextmanager
from unittest.mock import patch

import gmpy2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import limbench
from helpers import limbench as command
from limbench.harness.abi import to_words
from limbench.harness.inputs import cell_bounds, text_input
from limbench.harness.operations import named
from limbench.harness.operations.cases import INFINITY, pack, unpack
from limbench.harness.operations.registry import OPERATIONS, operation
from limbench.harness.tools.evaluate import Evaluation, Evaluator, batches, columns, files, lines
from typed import saved

pytestmark = pytest.mark.usefixtures("workdir")

P = named.resolve("p256").p
INTEGERS = st.one_of(
    st.integers(0, 99), st.integers(0, 2**256), st.integers(2**255, 2**258), st.integers(-9, 2**64)
)
ROUND = st.sampled_from([2305843009213690000, 2305843009213693951, 10**30, 4503599627370490])
PLAIN = st.one_of(INTEGERS.map(hex), INTEGERS.map(str), ROUND.map(str))
UNUSUAL = ["2^70", "1_000", "0XFF", " 7", "7 ", "'12", '="3"', '"5"', '"0x5"', "007", '" 5"']
BAD = ["", "ff", "0x", "#N/A", "1.5", '"', '"1"2', '"1""2"', "é", "\0", "1,2"]
NOTES = ["x", "", "# x", "#1", '"a,b;c"', '"x""y"', '"x\n3,4,5"', '5"', "é", "\ufeff", "note"]
ASIDES = ["", "# a comment", '# "a', "#note", "{header}", " ", ",,"]


def mostly(usual, *rare):
    return st.integers(0, 29).flatmap(lambda n: rare[-n] if 0 < n <= len(rare) else usual)


@st.composite
def tables(draw, names):
    names = draw(st.permutations([*names, *["note"] * draw(st.booleans())]))
    delimiter = draw(st.sampled_from(",;\t|"))
    number = mostly(PLAIN, *[st.sampled_from(UNUSUAL)] * 3, st.sampled_from(UNUSUAL + BAD))
    row = st.tuples(*(st.sampled_from(NOTES) if name == "note" else number for name in names))
    header = delimiter.join(names)
    aside = st.sampled_from(ASIDES).map(lambda text: text.format(header=header))
    rows = draw(st.lists(mostly(row.map(delimiter.join), aside, aside, aside), max_size=12))
    return draw(st.sampled_from(["\n", "\r\n", "\r"])).join([header, *rows, *draw(st.sets(aside))])


@contextmanager
def one_by_one():
    with (
        patch.object(cell_bounds, "has_a_row_to_a_line", lambda *_: False),
        patch.object(columns, "cells_of", lambda *_: None),
    ):
        yield


def outcome(work):
    try:
        return work()
    except limbench.UsageError as error:
        return f"refused: {error}"


def printed(op, params, path, bare_hex=False):
    asked = Evaluation("gmp", operation(op), params and named.resolve(params), keep_workers=True)
    files.evaluate_file(asked, path, output := io.StringIO(), bare_hex=bare_hex)
    return output.getvalue()


@pytest.fixture(autouse=True)
def no_worker_is_lost_to_a_refusal(monkeypatch):
    monkeypatch.setattr(Evaluator, "__exit__", lambda self, *_: self._stack.close())


@settings(max_examples=250)
@given(text=tables("ab"), bare_hex=st.booleans(), block=st.sampled_from([4, 150, 1 << 20]))
def test_a_file_is_read_alike(text, bare_hex, block):
    def work():
        return printed("sub", "p256", saved(text), bare_hex)

    with patch.object(text_input, "_BLOCK_BYTES", block):
        in_bulk = outcome(work)
    with one_by_one():
        assert in_bulk == outcome(work)


@settings(max_examples=40)
@given(tables("aem"))
def test_a_file_with_its_own_moduli_is_read_alike(text):
    in_bulk = outcome(lambda: printed("exp", None, saved(text)))
    with one_by_one():
        assert in_bulk == outcome(lambda: printed("exp", None, saved(text)))


@given(
    cells=st.sampled_from(
        [
            INTEGERS,
            st.integers(0, 2**256 - 1),
            mostly(PLAIN, st.sampled_from(UNUSUAL), st.sampled_from(BAD)),
            mostly(
                INTEGERS.map(gmpy2.mpz),
                *(PLAIN, st.integers(-9, 9).map(np.int8), st.booleans()),
                st.sampled_from([1.0, None, b"1"]),
            ),
        ]
    ).flatmap(lambda cell: st.lists(st.tuples(cell, cell), min_size=9, max_size=12)),
    kind=st.sampled_from([tuple, list, lambda row: dict(zip("ba", row, strict=True))]),
)
def test_python_s_rows_are_read_alike(cells, kind):
    def work():
        return limbench.evaluate("gmp", "sub", map(kind, cells), "p256")

    in_bulk = outcome(work)
    with one_by_one():
        assert in_bulk == outcome(work)


@pytest.mark.parametrize("form", ["{:#x},{}", '"{:#x}","{}"', "{}, {:#x}"])
def test_no_plain_row_of_a_long_file_is_taken_one_by_one(form, monkeypatch):
    monkeypatch.setattr(Evaluator, "admit", None)
    monkeypatch.setattr(text_input, "_BLOCK_BYTES", 1 << 12)
    monkeypatch.setattr(files, "_LINES_AT_ONCE", 100)
    rng = random.Random(0)
    pairs = [(rng.getrandbits(i % 257) | 1, rng.getrandbits(256)) for i in range(2000)]
    text = "a,b\r\n" + "".join(form.format(*pair) + "\r\n" for pair in pairs)
    expected = "r,status\n" + "".join(f"{a * b % P:#x},ok\n" for a, b in pairs)
    assert printed("mul", "p256", saved(text)) == expected


def test_a_long_list_keeps_its_order_and_its_row_numbers():
    rows = [(i if i % 1000 else -i, 3) for i in range(300_000)]
    assert limbench.evaluate("gmp", "mul", rows, "p256") == [a * b % P for a, b in rows]
    with pytest.raises(limbench.UsageError, match="row 299999, b: it is a float"):
        limbench.evaluate("gmp", "mul", [*rows[:-1], (1, 0.5)], "p256")


@pytest.mark.parametrize("name", ["p224", "p521", "bls12-381"])
@pytest.mark.parametrize("op", OPERATIONS.values(), ids=OPERATIONS)
def test_a_family_admits_what_it_calls_plain(op, name):
    params, rng = op.family.params_for(named.resolve(name)), random.Random(0)
    for _ in range(50 if (bits := op.family.plain_bits(op, params)) else 0):
        row = {n: rng.choice([0, 1, 2 ** bits[n] - 1, rng.getrandbits(bits[n])]) for n in op.inputs}
        assert op.family.admit(op, params, row) == tuple(row.values())


@given(st.lists(st.integers(0, 2**96 - 1), min_size=1), st.integers(0, 100))
def test_lengths_are_bounded_to_the_bit(values, bits):
    expected = [value.bit_length() <= bits for value in values]
    assert batches.within(to_words(values, 3), bits).tolist() == expected


@given(st.lists(st.tuples(*[st.integers(0, 2**96 - 1)] * 2) | st.sampled_from([None, INFINITY])))
def test_results_are_written_alike(results):
    op, items = operation("base-mul"), pack([(0, 15), *results], [3, 3])
    assert lines.of(op, items) == lines.one_by_one(unpack(items), 2, op.family.cells)


@pytest.mark.slow
def test_the_timings_are_verified_and_stored(workdir):
    said = command("time", "evaluate", "--quick").stdout
    assert all(way in said for way in ("a Python loop", "eval gmp", "evaluate gmp"))
    assert list(workdir.glob("results/*/*/tasks.csv"))
