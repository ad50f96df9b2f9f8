"""limbench.kernel: arrays in host memory everywhere, and arrays on the GPU where there is one."""

import gc
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import limbench
from helpers import PLAIN_C, ROOT, SMALL_PRIME, copy_variant, rows_of, slow
from helpers import limbench as command
from limbench import ItemStatus, UsageError, from_words, to_words
from limbench.harness.abi import Items, engine
from limbench.harness.operations import kept, named
from limbench.harness.operations.problems import Representation
from limbench.harness.tools.arrays import dlpack

P = named.resolve("rand256").p


def operands(count, bits=256, seed=0):
    rng = random.Random(seed)
    return [[rng.getrandbits(bits) for _ in range(count)] for _ in "ab"]


def products(a, b, p=P):
    return [x * y % p for x, y in zip(a, b, strict=True)]


@pytest.fixture
def short_pieces(monkeypatch):
    monkeypatch.setattr(engine, "_ITEMS_PER_MULTIPROCESSOR", {True: 32, False: 32})


@pytest.fixture
def mul(backend):
    with limbench.kernel("hybrid:design=paired", "mul", "rand256", backend=backend) as opened:
        yield opened


@given(
    st.integers(1, 600).flatmap(lambda n: st.tuples(st.just(n), st.lists(st.integers(0, 2**n - 1))))
)
def test_words_are_little_endian_and_come_back(case):
    bits, values = case
    words = to_words(values, bits)
    assert (words.dtype, words.shape) == (np.uint32, (len(values), -(-bits // 32)))
    assert words[:, 0].tolist() == [value % 2**32 for value in values]
    assert words.flags.writeable
    assert from_words(words) == values
    assert from_words(words[::-1]) == values[::-1]


@pytest.mark.parametrize(
    ("values", "bits", "message"),
    [
        ([1, -1], 32, r"values\[1\] is negative"),
        ([2**255], 255, r"values\[0\] has more than 255 bits"),
        ([1, 2.0], 32, r"values\[1\] is a float"),
        (7, 32, "a list of integers"),
        ([7], 0, "bits is a whole number"),
    ],
)
def test_what_is_no_such_integer_is_named(values, bits, message):
    with pytest.raises(UsageError, match=message):
        to_words(values, bits)


@pytest.mark.parametrize("count", [0, 1, 33, 2048, 2049, 20_011])
@pytest.mark.parametrize("pinned", [False, True])
def test_any_count_in_pieces(short_pieces, mul, count, pinned):
    a, b = operands(count)
    place = mul.pinned if pinned else np.asarray
    r, status = mul(place(to_words(a, 256)), b=place(to_words(b, 256)))
    assert (r.shape, status.shape, status.dtype) == ((count, 8), (count,), np.uint8)
    assert from_words(r) == products(a, b)
    assert not status.any()


def test_several_threads_copy_a_long_batch(mul):
    a, b = operands(257)
    order = np.random.default_rng(0).integers(0, 257, 150_001)
    r, _ = mul(to_words(a, 256)[order], to_words(b, 256)[order])
    assert (r == to_words(products(a, b), 256)[order]).all()


@pytest.mark.parametrize(
    ("variant", "op", "params"),
    [
        ("hybrid:design=paired", "mul", "rand256"),
        ("hybrid:design=paired", "sqr", "rand256"),
        ("hybrid:design=paired", "mul", "p256"),  # where u is nearly p
        ("sos", "mul", "rand256"),
        ("solinas", "sqr", "p521"),  # which inherits a short way that it cannot take
        *(
            slow(*each)
            for each in [
                ("hybrid:design=paired", "mul", "rand512"),
                ("hybrid", "mul", "sm2"),
                ("hybrid", "mul", "secp256k1"),
                ("hybrid", "mul", "p25519"),
                ("hybrid", "mul", "rand1024"),
                ("cgbn-style", "sub", "rand256"),
                ("schoolbook", "wide-mul", "rand224"),
                ("cios", "inv", "rand224"),
            ]
        ),
    ],
)
def test_single_steps_are_right_on_the_checkers_edges(backend, variant, op, params):
    with limbench.kernel(variant, op, params, backend=backend) as function:
        problem, described = function.cell.problem, function._library.describe()
        form = Representation(described.limb_bits, described.radix_bits)
        trials = problem.op.family.trials(problem, form, emulated=False)
        single = [cases for each in trials for cases, launch in each if launch.chain == 1]
        assert sum(map(len, single)) > 100
        for cases in single:
            *columns, status = function(*cases.inputs.columns, status=cases.inputs.status)
            cases.require(Items(columns, status), "arrays")


def test_a_kernel_leaves_nothing_of_its_modulus_among_the_kept_answers(backend, monkeypatch):
    monkeypatch.setattr(kept, "path_for", lambda *key: pytest.fail(f"{key} would be kept"))
    with limbench.kernel("hybrid:design=paired", "mul", "rand256", backend=backend) as mul:
        assert from_words(mul(to_words([2], 256), to_words([3], 256))[0]) == [6]


def test_a_wrong_single_step_is_refused_when_the_kernel_opens(workdir):
    copy_variant("paired", workdir / "variants" / "mine")
    source = workdir / "variants" / "mine" / "one_lane.cuh"
    source.write_text(source.read_text().replace("limbs_of(a), raised", "limbs_of(b), raised"))
    with pytest.raises(limbench.VariantError, match="single steps"):
        limbench.kernel("mine", "mul", "rand256", backend="host")


def test_strided_arrays(mul):
    a, b = operands(50)
    both = np.hstack([to_words(a, 256), to_words(b, 256)])
    assert from_words(mul(both[::-2, :8], both[::-2, 8:])[0]) == products(a, b)[::-2]
    same = np.broadcast_to(both[0, :8], (50, 8))
    assert from_words(mul(same, np.asfortranarray(both[:, 8:]))[0]) == products([a[0]] * 50, b)


def test_results_outlive_later_calls_and_the_kernel(mul):
    a, b = operands(40)
    first, second = to_words(a, 256), to_words(b, 256)
    kept = [mul(*map(place, (first, second)))[0][5:] for place in (np.asarray, mul.pinned)]
    for _ in range(3):
        mul(second, second), mul(mul.pinned(second), mul.pinned(second)), gc.collect()
    mul.close()
    assert [from_words(each) for each in kept] == [products(a, b)[5:]] * 2
    with pytest.raises(UsageError, match="closed"):
        mul(first, second)


def test_threads_share_a_kernel(short_pieces, mul):
    def right(seed):
        a, b = operands(3000 + seed, seed=seed)
        return from_words(mul(to_words(a, 256), to_words(b, 256))[0]) == products(a, b)

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(right, range(8)))


ONE = np.ones((3, 8), np.uint32)


class OnGpu:
    def __dlpack_device__(self):
        return dlpack.CUDA, 0


@pytest.mark.parametrize(
    ("columns", "named", "message"),
    [
        ((ONE, ONE[:, :7]), {}, r"^b has the shape \(3, 7\), and must have \(3, 8\)$"),
        ((ONE, ONE[:2]), {}, r"^b has .* since a has 3 items"),
        ((ONE[0], ONE), {}, r"^a has the shape \(8,\)"),
        ((ONE, ONE.astype(np.int32)), {}, "^b has the type int32"),
        ((ONE.astype(">u4"), ONE), {}, "^a has the type >u4"),
        ((ONE, [1, 2, 3]), {}, "^b is a list.*to_words"),
        ((ONE, np.ma.masked_equal(ONE, 1)), {}, "^b has masked values"),
        ((ONE, OnGpu()), {}, "^b is on GPU 0, and a is in host memory"),
        ((ONE,), {}, "^b is missing"),
        ((ONE, ONE, ONE), {}, "takes the arrays a, b, and was given 3"),
        ((ONE, ONE), {"a": ONE}, "^a is given twice"),
        ((ONE, ONE), {"status": np.zeros(3)}, "^status has the type float64"),
        ((ONE, ONE), {"stream": 1}, "^stream is"),
    ],
)
def test_a_wrong_argument_is_named(mul, columns, named, message):
    with pytest.raises(UsageError, match=message):
        mul(*columns, **named)


def test_the_host_back_end_refuses_arrays_on_the_gpu():
    opened = limbench.kernel("sos", "mul", "rand256", backend="host")
    with opened as mul, pytest.raises(UsageError, match=r"^a is on the GPU"):
        mul(OnGpu(), OnGpu())


def test_exponents_of_any_width_and_statuses_in(backend):
    with limbench.kernel("hybrid", "exp", "rand256", backend=backend) as power:
        for bits in (17, 300):
            a, e = operands(5)[0], operands(5, bits)[1]
            marked = np.array([0, 0x81, 0, 0, 0], np.uint8)
            r, status = power(to_words(a, 256), to_words(e, bits), status=marked)
            assert status.tolist() == [0, ItemStatus.INVALID, 0, 0, 0]
            assert from_words(r)[2:] == [pow(x, y, P) for x, y in zip(a[2:], e[2:], strict=True)]


@pytest.mark.parametrize("variant", ["gmp", PLAIN_C])
def test_a_library_for_the_cpu_and_one_without_compute(short_pieces, variant):
    p = int(SMALL_PRIME, 16)
    a, b = operands(5000, 64)
    with limbench.kernel(variant, "mul", p) as mul:
        assert bool(mul._library.table.compute) == (variant == "gmp")
        assert from_words(mul(to_words(a, 64), to_words(b, 64))[0]) == products(a, b, p)


def test_a_result_describes_itself_through_dlpack():
    values = np.arange(6, dtype=np.uint32).reshape(3, 2)
    result = dlpack.DeviceArray(dlpack.View(values.ctypes.data, (3, 2), None, "uint32", values), 5)
    view = dlpack.view_of(result, 1)
    assert (view.address, view.shape, view.dtype) == (values.ctypes.data, (3, 2), "uint32")
    assert view.is_contiguous
    assert result.__dlpack_device__() == (dlpack.CUDA, 5)


@pytest.mark.parametrize(("script", "size"), [("sign_messages", "40"), ("multiply_on_gpu", "7")])
def test_the_examples(workdir, script, size):
    path = ROOT / "examples" / "arrays" / f"{script}.py"
    done = subprocess.run([sys.executable, path, size], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    assert done.stdout.endswith(("All verify.\n", "is right.\n"))


@pytest.mark.slow
def test_their_timings_are_stored(workdir):
    assert "NumPy arrays" in command("time", "arrays", "--quick").stdout
    (stored,) = workdir.glob("results/*/*-time-arrays/tasks.csv")
    assert {"pinned arrays", "NumPy arrays"} <= {row["way"] for row in rows_of(stored)}


class Foreign:
    """Of a library that limbench knows only through DLPack."""

    def __init__(self, array):
        self.__dlpack__, self.__dlpack_device__ = array.__dlpack__, array.__dlpack_device__


@pytest.fixture(params=["cupy", "torch", "foreign"])
def library(request, device):
    """From a CuPy array to one of that library, and the type of its results."""
    cupy = pytest.importorskip("cupy")
    if request.param == "torch":
        torch = pytest.importorskip("torch")
        return torch.from_dlpack, torch.Tensor
    return (
        (cupy.asarray, cupy.ndarray) if request.param == "cupy" else (Foreign, dlpack.DeviceArray)
    )


@pytest.mark.parametrize("variant", ["hybrid", "cgbn-style:lanes=4", "fold"])
def test_arrays_stay_on_the_gpu(short_pieces, library, variant):
    cupy, (convert, kind) = pytest.importorskip("cupy"), library
    a, b = operands(10_007)
    first, second = (cupy.asarray(to_words(each, 256)) for each in (a, b))
    unaligned = cupy.concatenate([first[0, :1], first.ravel()])[1:].reshape(-1, 8)
    with limbench.kernel(variant, "mul", "rand256") as mul:
        for rows in [slice(None), slice(0), slice(1), slice(3, 100, 7)]:
            for laid in (first, unaligned, cupy.asfortranarray(first)):
                r, status = mul(convert(laid[rows]), convert(second[rows]))
                assert type(r) is type(status) is kind
                assert from_words(r) == products(a, b)[rows]
                assert not cupy.from_dlpack(status).any()


def test_negative_strides_and_statuses_on_the_gpu(device):
    cupy = pytest.importorskip("cupy")
    a, b = operands(99)
    marked = cupy.asarray(np.array([0x80, 0, 0] * 66, np.uint8))[::2]
    with limbench.kernel("hybrid", "mul", "rand256") as mul:
        r, status = mul(
            cupy.asarray(to_words(a, 256))[::-1], cupy.asarray(to_words(b, 256)), status=marked
        )
    assert status.tolist() == marked.tolist()
    assert from_words(r)[1::3] == products(a[::-1], b)[1::3]


def test_a_call_is_queued_on_the_callers_stream(device):
    torch = pytest.importorskip("torch")
    a, b = operands(1000)
    first, second = (torch.from_numpy(to_words(each, 256)).cuda() for each in (a, b))
    late, stream = torch.zeros_like(first), torch.cuda.Stream()
    torch.cuda.synchronize()
    with limbench.kernel("hybrid", "mul", "rand256") as mul, torch.cuda.stream(stream):
        mul(first, second)
        torch.cuda._sleep(10**9)
        late.copy_(first)
        r, _ = mul(late, second)
        assert not stream.query()
        assert from_words(r.cpu()) == products(a, b)
