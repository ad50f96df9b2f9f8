"""Tables fit a terminal and a page, and lose nothing."""

from hypothesis import given, settings
from hypothesis import strategies as st

from limbench.analysis.tables.text import Table

LABEL = "batch-affine:field=special,table=22,scalars=public,fusion=sweeps,layout=tiles"
NUMBERS = ["817.6 M/s", "14,141,978", "310 \u00b5s", "4325376", "0.9995"]
TEXTS = [LABEL, "mul", "a few words, which go on for longer than any column is wide", "f" * 300]


@settings(max_examples=40)
@given(st.lists(st.lists(st.sampled_from(NUMBERS + TEXTS), min_size=2, max_size=2), min_size=1))
def test_any_table_fits_a_terminal_with_its_numbers_whole(columns):
    rows = list(zip(*columns, strict=True))
    shown = Table([f"column {n}x" for n in range(len(columns))], rows, [TEXTS[2] * 3]).plain()
    assert max(map(len, shown.splitlines())) <= 100
    for number in NUMBERS:
        assert shown.count(number) >= sum(number in column for column in columns)
    assert shown.count("f") >= 300 * sum(TEXTS[3] in column for column in columns)


def test_a_table_that_fits_has_a_line_for_each_row():
    table = Table(["variant", "op", "speed"], [["sos", "mul", "60.5 G/s"], ["dpf", "mul", "7 G/s"]])
    assert (
        table.plain() == "variant  op      speed\nsos      mul  60.5 G/s\ndpf      mul     7 G/s\n"
    )
    assert table.latex().startswith(r"\begin{tabular}{llr}")


def test_a_long_name_stays_whole_and_shared_values_become_a_heading():
    names = [f"{LABEL},cache=plain,n={n}" for n in (1, 2)]
    rows = [[name, "point-mul", "secp256k1", f"{name[-1]}.000 M/s"] for name in names]
    assert Table(["variant", "op", "params", "speed"], rows).plain().splitlines() == [
        "op: point-mul; params: secp256k1",
        *("variant", "      speed", names[0], "  1.000 M/s", names[1], "  2.000 M/s"),
    ]


def test_each_part_of_a_wide_table_names_its_rows():
    rows = [[name, *(f"{n}{place}.0 M/s" for place in range(20))] for n, name in enumerate("ab", 1)]
    parts = Table(["name", *map(str, range(20))], rows).plain().split("\n\n")
    assert [[line[0] for line in part.splitlines()] for part in parts] == [["n", "a", "b"]] * 3
