"""batch-affine's knobs, and that items which share an inversion never disturb each other."""

import ctypes
import itertools
import random
from dataclasses import replace

import pytest

from limbench.harness import abi
from limbench.harness.abi import Launch
from limbench.harness.build.libraries import build
from limbench.harness.build.recipes import HOST, recipe_for
from limbench.harness.check.checker import representation_of
from limbench.harness.operations.cases import INFINITY
from limbench.harness.operations.curves import curve_operands
from limbench.harness.selection import selecting
from limbench.harness.worker.process import Worker
from limbench.harness.worker.session import Session

PAPER = "method=binary,table=1,fusion=steps,layout=columns,cache=persistent"

# Each has a random a and a generator with x = 0. The second is just wide enough for windows.
TINY_CURVE = "23:21:6:0:12:31"
SMALL_CURVE = "17179869209:910598059:15178648683:0:3011294804:17179876951"

# On a GPU, enough for every warp to have several strips.
MANY_ITEMS = 300_007
SHAPES = (Launch(1, 32), Launch(1, 96, 1), Launch(1, 256))


def cell_of(knobs, op, curve):
    (cell,) = selecting.matrix([f"batch-affine:{knobs}"], [op], [curve])
    return cell


def require_right(cell, target, rows_for, shapes=SHAPES):
    """The rows in one job, in a new order and a smaller batch for each launch shape."""
    recipe, rng = recipe_for(cell, target), random.Random(0)
    build(recipe)
    with Worker(recipe) as worker:
        cases = cell.problem.cases(rows_for(representation_of(worker)))
        batches = []
        for place, _ in enumerate(shapes):
            count = len(cases) if target == HOST else MANY_ITEMS
            order = rng.sample(range(count), count // (place + 1))
            order = [i % len(cases) for i in order]
            inputs, expected = cases.inputs.at(order), cases.expected.at(order)
            batches.append(replace(cases, inputs=inputs, expected=expected))
        work = [(batch.inputs, shape) for batch, shape in zip(batches, shapes, strict=True)]
        results = worker.call(Session.compute, cell.problem.request(len(batches[0])), work)
    for batch, shape, got in zip(batches, shapes, results, strict=True):
        batch.require(got, str(shape))


def edges_among_ordinary(cell, edges=None, ordinary=100):
    op, params, rng = cell.problem.op.name, cell.problem.params, random.Random(1)
    plain = [curve_operands.ordinary(op, params.curve, rng) for _ in range(ordinary)]
    return lambda form: [
        *curve_operands.edges(op, params.curve, params.words, form)[:edges],
        *plain,
        None,
    ]


@pytest.mark.parametrize(
    ("knobs", "op"),
    [
        # Verification makes all three of the engine's calls, in the same scratch memory.
        ("method=binary,table=1,fusion=none,layout=rows", "sm2-verify"),
        ("window=5,table=5,fusion=steps,layout=columns,inversion=thread", "ecdsa-verify"),
        ("table=7", "base-mul"),
        pytest.param("method=naf,table=1", "sm2-verify", marks=pytest.mark.slow),
        pytest.param("window=2,fusion=none", "point-mul", marks=pytest.mark.slow),
    ],
)
@pytest.mark.slow_cases(
    "host-method=binary,table=1,fusion=none,layout=rows-sm2-verify",
    "host-window=5,table=5,fusion=steps,layout=columns,inversion=thread-ecdsa-verify",
)
def test_exceptional_items_share_inversions_with_ordinary_ones(target, knobs, op):
    cell = cell_of(knobs, op, SMALL_CURVE)
    require_right(cell, target, edges_among_ordinary(cell))


@pytest.mark.slow
def test_a_field_of_several_lanes(target):
    cell = cell_of("field=cgbn-style,field.lanes=2,window=3", "point-mul", SMALL_CURVE)
    require_right(cell, target, edges_among_ordinary(cell, 40, 30), [Launch(1, 64)])


def test_the_scalars_that_spoil_the_papers_batch(target):
    """In Algorithm 3, n - 2^255 meets Q = -D, and low zeros leave Q infinite."""
    cell = cell_of(f"field=sos,field.reduction=sm2,{PAPER}", "point-mul", "sm2")
    curve, rng = cell.problem.params.curve, random.Random(2)
    scalars = [curve.n - (1 << 255), 1 << 255, 0, curve.n, *map(rng.getrandbits, [256] * 96)]
    rows = [(k, *curve.multiply(i + 1)) for i, k in enumerate(scalars)]
    require_right(cell, target, lambda _: rows, SHAPES[:2])


def test_every_sum_on_a_tiny_curve(target):
    cell = cell_of("", "point-add", TINY_CURVE)
    curve = cell.problem.params.curve
    points = [curve.multiply(k) for k in range(curve.n)]
    assert INFINITY in points
    pairs = [(*first, *second) for first, second in itertools.product(points, repeat=2)]
    require_right(cell, target, lambda _: pairs)


def test_scratch_memory_and_the_table_are_stated(target):
    cell = cell_of("table=7", "base-mul", SMALL_CURVE)
    kernel = abi.Library(build(recipe_for(cell, target))).kernel("base-mul")
    coordinate, windows = 8, 6  # of bytes; and of 7 bits in a scalar of 36
    assert kernel.table_bytes == windows * 64 * 2 * coordinate
    # A point, a running product, and five digits at four to a word.
    assert kernel.scratch_bytes == 3 * coordinate + 2 * 4


def test_persistence_leaves_the_device_as_it_found_it(device):
    cell = cell_of(f"field=sos,field.reduction=sm2,{PAPER}", "point-mul", "sm2")
    cases = cell.problem.cases([(5, *cell.problem.params.curve.generator)])
    library = abi.Library(build(recipe_for(cell, device.arch)))
    job = abi.Job(library, cell.problem.request(MANY_ITEMS))

    def set_aside():
        """The driver's verdict, which is a refusal on a GPU without the feature, and the bytes."""
        size, persisting_l2_cache_size = ctypes.c_size_t(), 6
        driver = ctypes.CDLL("libcuda.so.1")
        return driver.cuCtxGetLimit(ctypes.byref(size), persisting_l2_cache_size), size.value

    job.upload(cases.inputs)
    before = set_aside()
    job.launch(Launch())
    assert set_aside() == before
    cases.require(job.download(), "one batch")
    job.close()
