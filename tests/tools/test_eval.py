"""`limbench eval`, on files as people save them."""

import os
import subprocess
import sys

import pytest

from helpers import limbench
from limbench.harness.abi import Job, OutOfMemoryError
from limbench.harness.catalog import lookup
from limbench.harness.operations import named
from limbench.harness.operations.registry import operation
from limbench.harness.tools.evaluate import Evaluator
from limbench.harness.worker.process import Worker
from limbench.harness.worker.session import Session

P = named.resolve("p256").p
CLEAN = "r,status\n0x1e240,ok\n0x1fe,ok\n"


def evaluate(op, text, *options, variant="sos", modulus="p256", expect=0):
    where = ["--params", modulus] if modulus else []
    return limbench(
        "eval", variant, op, *where, "--input", "-", *options, stdin=text, expect=expect
    )


def results(done):
    return [
        int(r, 16) if r else status
        for r, status in (line.split(",") for line in done.stdout.split()[1:])
    ]


def test_operands_are_reduced(backend):
    pairs = [(-1, 2), (P, 5), (P + 1, 2 * P - 1), (2**256 - 1, 2**600 + 1), (0, 0)]
    text = "a,b\n" + "".join(f"{a},{b:#x}\n" for a, b in pairs)
    assert results(evaluate("mul", text, "--backend", backend)) == [a * b % P for a, b in pairs]


def test_an_item_without_an_inverse_is_invalid_and_disturbs_no_neighbour(backend):
    m = 3 * 5 * (2**248 + 1)
    done = evaluate("inv", "a\n2\n0\n45\n7\n", "--backend", backend, modulus=hex(m))
    assert results(done) == [pow(2, -1, m), "invalid", "invalid", pow(7, -1, m)]
    assert ",invalid\n" in done.stdout


def test_a_wide_product_is_not_reduced():
    assert results(evaluate("wide-sqr", f"a\n{2**256 - 1}\n")) == [(2**256 - 1) ** 2]
    said = evaluate("wide-sqr", f"a\n{2**299}\n", expect=2).stderr
    assert "300 bits" in said
    assert "256" in said


@pytest.mark.parametrize("variant", ["gmp", "cios", "dpf", "cgbn-style"])
def test_exponentiation_at_its_edges(variant, backend):
    m = 2**255 + 95
    rows = [
        (5, 0, m),
        (0, 0, m),
        (5, 3, 1),
        (5, 0, 1),
        (5, 3, 10),
        (5, 3, 0),
        (-2, 5, 7),
        (3, 2**8192 - 1, m),
    ]
    rows += [(a, 3, m) for a in (m, m + 1, 2 * m - 1, m - 2**256 % m)]
    text = "a,e,m\n" + "".join(",".join(map(hex, row)) + "\n" for row in rows)
    done = evaluate("exp", text, "--backend", backend, variant=variant, modulus=None)
    assert results(done) == [pow(*row) if row[2] % 2 else "invalid" for row in rows]


@pytest.mark.parametrize(
    ("row", "widths"),
    [(f"2,{2**8192:#x},7", ["8193", "8192"]), (f"2,3,{2**4100 + 1:#x}", ["4101", "4096"])],
    ids=["exponent", "modulus"],
)
def test_what_is_too_wide_is_refused_with_both_widths(row, widths):
    said = evaluate("exp", f"a,e,m\n{row}\n", variant="cgbn-style", modulus=None, expect=2).stderr
    assert all(width in said for width in ["line 2", *widths])


def test_a_batch_too_large_for_the_memory_is_done_in_pieces(monkeypatch):
    real, capacities = Job.__init__, []

    def with_little_memory(self, library, request):
        capacities.append(request.capacity)
        if request.capacity > 30:
            raise OutOfMemoryError("too little memory")
        real(self, library, request)

    def in_this_process(worker, method, *arguments):
        return method(session, *arguments)

    session = Session()
    monkeypatch.setattr(Job, "__init__", with_little_memory)
    monkeypatch.setattr(Worker, "call", in_this_process)
    modulus = named.resolve("p256")
    with Evaluator(lookup.select("gmp"), operation("sqr"), modulus) as evaluator:
        assert evaluator.results([(a,) for a in range(100)]) == [(a * a,) for a in range(100)]
    assert capacities == [128, 64, 32, 16]


@pytest.mark.parametrize(
    "data",
    [
        b"\xef\xbb\xbfa,b\r\n123456,1\r\n0xff,2\r\n",
        "A;B\n123 456;1\n0XFF;002".encode("utf-16"),
        b"Products, as of May\n\n# a comment\nnote\t b \ta\n"
        b'"x\ty"\t1\t123_456\n\t\t\n\xe9\t2\t0xff\n',
        b'sep=;\r\na;b\r\n"=""123456""";1\r\n\'0xff;="2"\r\n',
    ],
    ids=["excel", "utf-16", "untidy", "kept-as-text"],
)
def test_untidy_files_give_the_clean_result(tmp_path, data):
    (tmp_path / "in put.csv").write_bytes(data)
    done = limbench("eval", "sos", "mul", "--params", "p256", "--input", tmp_path / "in put.csv")
    assert done.stdout == CLEAN


def test_no_result_of_a_rounded_number_is_shown():
    assert results(evaluate("mul", f"a,b\n{10**30},2^3\n")) == [8 * 10**30]
    done = evaluate("mul", "a,b\n" + "1,1\n" * 40_000 + "1,2305843009213690000\n", expect=2)
    assert "line 40002, column 2 (b): zeros follow" in done.stderr
    assert "as text" in done.stderr
    assert set(results(done)) == {1}


def test_a_negative_power_is_one_of_the_inverse():
    done = evaluate("exp", "a,e\n3,-1\n0,-1\n3,2\n-4,-2\n", variant="gmp", modulus="7")
    assert results(done) == [5, "invalid", 2, 4]
    done = evaluate("exp", "a,e,m\n3,-1,7\n3,-1,9\n3,-1,1\n", variant="gmp", modulus=None)
    assert results(done) == [5, "invalid", 0]


def test_bare_hex_and_no_rows():
    assert evaluate("mul", "a,b\n1e240,1\n0xff,2\n", "--hex").stdout == CLEAN
    assert results(evaluate("mul", "a,b\nA,B\n", "--hex")) == [110]
    said = evaluate("mul", "a,b\n1,1\n", "--hex", modulus="101", expect=2).stderr
    assert "Write 0x101 if it is hexadecimal, or 0x65" in said
    assert evaluate("mul", "a,b\n").stdout == "r,status\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b\n1,2\n3,ff\n", "line 3, column 2 (b): 'ff' looks like hexadecimal"),
        ("a,b\n1.15792E+77,2\n", "line 2, column 1 (a): '1.15792E+77' was rounded"),
        ('a,b\n1,"1,234"\n', "column 2 (b): '1,234' is not an integer: it has a decimal mark or"),
        ("a,b\n1\n", "line 2, column 2 (b): it is empty"),
        ("a,b\n1,234,5\n", "line 2, column 3: the row has 3 cells"),
        ("a,b\n#N/A,5\n", "line 2, column 1 (a): '#N/A' is not an integer"),
        ("a;b\n3;4\n#NV;5\n6;7\n", "line 3, column 1 (a): '#NV' is not an integer"),
        ("a,b\n(5),1\n", "may be a negative number"),
        ("a,b,m\n5,6,7\n", "remove the column m"),
        ("a,c\n1,2\n", "line 1: no column b"),
        ("a,b,a\n1,2,3\n", "two columns a"),
        ('a,b\n1,"2\n', "broken quoting"),
        ("", "is empty"),
    ],
)
def test_an_unreadable_file_names_the_place(text, message):
    done = evaluate("mul", text, expect=2)
    assert message in done.stderr
    assert done.stdout == ""


def test_a_pipe_that_does_not_block_is_read_to_its_end():
    source, sink = os.pipe()
    os.set_blocking(source, False)
    arguments = ["eval", "gmp", "mul", "--params", "p256", "--input", "-"]
    command = [sys.executable, "-m", "limbench", *arguments]
    with subprocess.Popen(command, stdin=source, stdout=subprocess.PIPE, text=True) as process:
        os.close(source)
        with os.fdopen(sink, "w") as rows:
            print("a,b\n" + "3,5\n" * 2**15, end="", file=rows, flush=True)
            assert process.stdout.readline() == "r,status\n"
            rows.write("2,7")
        assert process.stdout.read() == "0xf,ok\n" * 2**15 + "0xe,ok\n"
