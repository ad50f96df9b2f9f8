"""From the names that a user gives to an open kernel."""

from pathlib import Path
from typing import SupportsIndex

from limbench.harness.catalog.cells import require_supported
from limbench.harness.catalog.limits import BACKENDS
from limbench.harness.check.checker import backend_of, target_for
from limbench.harness.operations import named
from limbench.harness.operations.problems import Binding
from limbench.harness.operations.registry import binding_named, operation
from limbench.harness.selection import best
from limbench.harness.support import paths
from limbench.harness.support.errors import UsageError, one_of
from limbench.harness.tools.arrays.kernel import Kernel
from limbench.harness.tools.evaluate.evaluation import bounds


def kernel(
    variant: str | Path,
    op: str,
    params: str | int | Path,
    *,
    backend: str | None = None,
    binding: str | None = None,
    b1: float | str | None = None,
    b2: float | str | None = None,
) -> Kernel:
    """An operation as a function on uint32 arrays of shape (items, words). Use it in a `with`.

    The function takes an array for each input column, in host memory or on the GPU. It returns
    the output columns and then the statuses, in the same place.
    """
    work = operation(op)
    if params is None:
        raise UsageError(f"{work.name} needs params: a name such as p256, a modulus or a file")
    options = dict(bounds(work, b1, b2))
    for name in options.keys() - work.family.options:
        raise UsageError(f"{name} is not for {work.name}")
    modulus = named.resolve(hex(params) if isinstance(params, SupportsIndex) else str(params))
    backend = backend and one_of("back end", backend, BACKENDS)
    selection = best.for_this_machine(best.select(str(variant), paths.RESULTS), backend)
    bindings = [binding_named(binding)] if binding else [Binding.COMPILE, Binding.RUN]
    cell, launch = best.choose(
        selection, work, work.family.params_for(modulus, **options), bindings
    )
    require_supported([cell])
    target = target_for(backend, [cell])
    require_supported([cell], backend_of(target))
    return Kernel(cell, target, launch)
