"""The operations of the elliptic curve method."""

from functools import partial

from limbench.harness.operations.ecm import curves_family, stage_one_family, stage_two_family
from limbench.harness.operations.problems import Binding, Operation

_operation = partial(Operation, chained=False, bindings=(Binding.RUN, Binding.ITEM))
_CURVE = ("d", "x", "y", "a")

OPERATIONS = (
    _operation(
        "ecm",
        _CURVE,
        stage_one_family.answer,
        "ecm",
        stage_one_family.StageOne(),
        outputs=("gcd", "rx", "ry"),
        defaults=(("a", 1),),
    ),
    _operation(
        "ecm-stage2",
        _CURVE,
        stage_two_family.answer,
        "ecm-programs",
        stage_two_family.StageTwo(),
        outputs=("gcd", "product"),
        defaults=(("a", 1),),
    ),
    _operation(
        "ecm-curves",
        ("k",),
        curves_family.answer,
        "ecm-programs",
        curves_family.SetUp(),
        outputs=("gcd", *_CURVE, "sigma"),
    ),
)
