"""What can run curves: the GPUs, the CPU through `gmp`, and Python itself, which needs no compiler.

A *kit* is the libraries that take numbers up to one width through set-up and both stages. Kits come
in a few standard widths at first, and in a number's own once it has taken long enough.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from limbench.harness.abi import Launch
from limbench.harness.build import libraries
from limbench.harness.build.recipes import HOST, Recipe, recipe_for
from limbench.harness.catalog import lookup
from limbench.harness.catalog.cells import Cell, require_supported
from limbench.harness.catalog.configurations import Selection
from limbench.harness.check.checker import backend_of, target_for
from limbench.harness.device import gpu
from limbench.harness.operations.params import of_width
from limbench.harness.operations.problems import Binding
from limbench.harness.operations.registry import operation
from limbench.harness.selection import best
from limbench.harness.selection.best import Best
from limbench.harness.support import paths
from limbench.harness.support.errors import UsageError
from limbench.harness.support.progress import cores, say
from limbench.harness.tools.factor.costs import Costs

SET_UP, STAGE_1, STAGE_2 = "ecm-curves", "ecm", "ecm-stage2"
ON_GPU, ON_CPU = "edwards-ecm", "gmp"
GPU_WORDS = 128

_STANDARD_WORDS = (8, 12, 16, 24, 32, *range(64, 513, 32))
_STANDARD_WORDS_TO_TRY = 3
_SECONDS_BEFORE_AN_EXACT_KIT = 20

Submit = Callable[[Callable[[Recipe], Path], Recipe], Future[Path]]


@dataclass(frozen=True, eq=False)
class Step:
    cell: Cell
    launch: Launch
    recipe: Recipe


@dataclass(frozen=True, eq=False)
class Kit:
    words: int
    each: bool
    """Whether each item brings its own modulus."""
    steps: dict[str, Step]
    costs: Costs

    @property
    def recipes(self) -> list[Recipe]:
        return list(dict.fromkeys(step.recipe for step in self.steps.values()))


class Interpreter:
    """The operations' own answers, by gmpy2 on one core."""

    launch_seconds = 0.02

    def __init__(self) -> None:
        self.seconds = 0.0
        """That it has worked."""
        self._kits: dict[int, Kit] = {}

    def ready(self, words: int, *, shared: bool = False) -> Kit:
        if words not in self._kits:
            self._kits[words] = Kit(words, True, {}, Costs(1e9 / (400 + words * words)))
        return self._kits[words]

    def spent(self, words: int, seconds: float) -> None:
        self.seconds += seconds


class Compiled:
    """A variant's libraries, on the CPU or on every GPU of one model."""

    def __init__(
        self, selection: Selection | Best, backend: str | None, submit: Submit, *, named: bool
    ) -> None:
        """A variant that the user has `named` is built at once for each number's own width."""
        self._selection = selection = best.for_this_machine(selection, backend)
        self._backend, self._submit, self._named = backend, submit, named
        if isinstance(selection, Best):
            self.target = selection.target(backend)
        else:
            cell, _ = self._choose(selection, STAGE_1, 2, Binding.RUN)
            if STAGE_1 not in selection.variant.ops:
                require_supported([cell])
            self.target = target_for(backend, [cell])
        self.gpu = None if self.target == HOST else gpu.require()
        self.uuids = gpu.alike(self.gpu) if self.gpu else []
        self.launch_seconds = 0.5 if self.gpu else 0.25
        self._kits: dict[tuple[int, bool], Kit | UsageError] = {}
        self._find = cache(libraries.find)
        self._builds: dict[Recipe, Future[Path]] = {}
        self._failed: set[Kit] = set()
        self._seconds: dict[int, float] = defaultdict(float)

    def title(self, words: int) -> str:
        place = f"{len(self.uuids)} x " * (len(self.uuids) > 1) + self.gpu.name if self.gpu else ""
        label = self.require(words).steps[STAGE_1].cell.configuration.label
        return f"{label} on {place or 'the CPU'}"

    def require(self, words: int) -> Kit:
        """The kit that it would build for one number."""
        if isinstance(kit := self._kit(*self._wanted(words, shared=False)), UsageError):
            raise kit
        return kit

    def ready(self, words: int, *, shared: bool = False) -> Kit | None:
        """The narrowest kit that is built. A `shared` one takes several numbers at once."""
        kits = (self._kit(*key) for key in self._choices(words, shared))
        usable = (kit for kit in kits if isinstance(kit, Kit))
        return next((kit for kit in usable if all(map(self.path, kit.recipes))), None)

    def order(self, words: int, *, shared: bool = False, needed: bool = False) -> None:
        """Starts the compiler on the kit that is wanted, unless that is built or on its way.

        A later call raises what the compiler has met, if the kit is `needed`, and not just faster.
        """
        kit = self._kit(*self._wanted(words, shared=shared))
        if isinstance(kit, UsageError):
            if needed:
                raise kit
            return
        unbuilt = [recipe for recipe in kit.recipes if not self.path(recipe)]
        if new := [recipe for recipe in unbuilt if recipe not in self._builds]:
            say(f"Compiling {new[0].title}, once for this width.")
            self._builds |= {recipe: self._submit(libraries.build, recipe) for recipe in new}
        for build in (self._builds[recipe] for recipe in unbuilt):
            if build.done() and (error := build.exception()):
                if needed:
                    raise error
                if kit not in self._failed:
                    self._failed.add(kit)
                    say(f"Going on without {unbuilt[0].title}: {error}")

    def path(self, recipe: Recipe) -> Path | None:
        """Of its library, if that is built."""
        if build := self._builds.get(recipe):
            return build.result() if build.done() and not build.exception() else None
        return self._find(recipe)

    def spent(self, words: int, seconds: float) -> None:
        self._seconds[words] += seconds

    def keep_costs(self) -> None:
        for kit in self._kits.values():
            if isinstance(kit, Kit):
                kit.costs.keep()

    def _wanted(self, words: int, *, shared: bool) -> tuple[int, bool]:
        exact = self._named or self._seconds[words] > _SECONDS_BEFORE_AN_EXACT_KIT
        return (words if exact else standard(words)), shared or self._has_one_binding

    @cached_property
    def _has_one_binding(self) -> bool:
        """On the CPU a modulus for each item costs nothing, so one library serves both uses."""
        return self.target == HOST and not self._named

    def _choices(self, words: int, shared: bool) -> Iterator[tuple[int, bool]]:
        """A cofactor goes on in its number's kit until a narrower one is built."""
        widths = {words, *(width for width, _ in self._kits if width >= words)}
        if not self._named:
            widths.update([w for w in _STANDARD_WORDS if w >= words][:_STANDARD_WORDS_TO_TRY])
        for width in sorted(widths):
            for each in [True] if shared or self._has_one_binding else [False, True]:
                # `best` announces each choice, so it is asked for none that is not wanted.
                if not self._named or (width, each) in self._kits:
                    yield width, each

    def _kit(self, words: int, each: bool) -> Kit | UsageError:
        if (words, each) not in self._kits:
            binding = Binding.ITEM if each else Binding.RUN
            try:
                steps = {op: self._step(op, words, binding) for op in (STAGE_1, SET_UP, STAGE_2)}
                self._kits[words, each] = Kit(words, each, steps, self._costs(steps, words))
            except UsageError as refusal:
                self._kits[words, each] = refusal
        return self._kits[words, each]

    def _step(self, op: str, words: int, binding: Binding) -> Step:
        """Only stage 1 needs to be the named variant's. The default one does what that cannot."""
        named = self._selection
        if op == STAGE_1 or (isinstance(named, Selection) and op in named.variant.ops):
            cell, launch = self._choose(named, op, words, binding)
            if op == STAGE_1 or not cell.refusal(backend_of(self.target)):
                return self._supported(cell, launch)
        usual = best.for_this_machine(lookup.select(ON_GPU if self.gpu else ON_CPU), self._backend)
        return self._supported(*self._choose(usual, op, words, binding))

    def _supported(self, cell: Cell, launch: Launch) -> Step:
        require_supported([cell], backend_of(self.target))
        return Step(cell, launch, recipe_for(cell, self.target))

    @staticmethod
    def _choose(
        selection: Selection | Best, op: str, words: int, binding: Binding
    ) -> tuple[Cell, Launch]:
        params = of_width(words)
        return best.choose(selection, operation(op), params, [binding])

    def _costs(self, steps: dict[str, Step], words: int) -> Costs:
        """The guesses are near an H100's SM, and a core. Either is soon put right."""
        stage_1 = steps[STAGE_1].recipe
        if self.gpu is None:
            return Costs(
                cores() * 1e9 / (20 + words * words / 2) / (100 if stage_1.emulated else 1)
            )
        file = paths.cache() / "factor" / f"costs-{gpu.slug(self.gpu.name)}-{stage_1.key}.json"
        return Costs(self.gpu.multiprocessors * 4e10 / (16 + words * words), len(self.uuids), file)


Device = Interpreter | Compiled


def standard(words: int) -> int:
    return next(each for each in _STANDARD_WORDS if each >= words)


class Devices:
    """Each is made when it is first needed, since a small number should not wait for the driver."""

    def __init__(
        self, variant: str | None, backend: str | None, results: Path, submit: Submit
    ) -> None:
        self._backend, self._submit = backend, submit
        self.interpreter = None if variant else Interpreter()
        self.compiled: list[Compiled] = []
        self._named = self._make(best.select(variant, results), named=True) if variant else None
        if backend == "cuda" and not variant:
            gpu.require("Use --backend host.")

    def ranked(self, words: int, curves: int | None = None) -> list[Compiled]:
        """The fastest first, for a number that is to have at most so many curves.

        A GPU's thread is slower than a core, so a handful of curves stays on the CPU.
        """
        if words > GPU_WORDS:
            return [self._cpu]
        if self._named:
            return [self._named]
        few = curves is not None and curves <= cores() and self._backend is None
        return [self._cpu] if few or self._gpus is None else [self._gpus, self._cpu]

    @cached_property
    def _gpus(self) -> Compiled | None:
        wanted = self._backend != "host" and gpu.find()
        return self._make(lookup.select(ON_GPU)) if wanted else None

    @cached_property
    def _cpu(self) -> Compiled:
        return self._make(lookup.select(ON_CPU))

    def _make(self, selection: Selection | Best, *, named: bool = False) -> Compiled:
        self.compiled.append(Compiled(selection, self._backend, self._submit, named=named))
        return self.compiled[-1]
