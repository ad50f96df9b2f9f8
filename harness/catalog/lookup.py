"""Finding variants, and turning NAME:knob=value into configurations."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from limbench.harness.catalog import manifest
from limbench.harness.catalog.configurations import Selection
from limbench.harness.catalog.knobs import Knob
from limbench.harness.catalog.manifest import Variant
from limbench.harness.inputs.numbers import parse_count
from limbench.harness.store.hardware import DEFAULT_ARCH
from limbench.harness.support import paths
from limbench.harness.support.errors import UsageError, one_of, unknown


def directories() -> dict[str, Path]:
    """The package's variants and those under ./variants, which win where both have a name."""
    found = {
        file.parent.name: file.parent
        for root in (paths.VARIANTS, Path("variants"))
        for file in root.glob(f"*/{manifest.FILE_NAME}")
    }
    return dict(sorted(found.items()))


def find(name: str) -> Variant:
    """By its name, or by a directory's path. The package's examples are found from anywhere."""
    known = directories()
    if name in known:
        return manifest.load(known[name])
    if name and (Path(name) / manifest.FILE_NAME).is_file():
        return manifest.load(Path(name))
    if name.startswith("examples/") and (paths.PACKAGE / name / manifest.FILE_NAME).is_file():
        return manifest.load(paths.PACKAGE / name)
    if Path(name).suffix and Path(name).is_file():
        raise UsageError(f"{name} is a file; a variant goes by its directory, {Path(name).parent}")
    place = Path(name) if "/" in name else Path("variants", name)
    if "/" in name or (name and place.is_dir()):
        raise UsageError(f"{name} is not a variant: there is no {place / manifest.FILE_NAME}")
    raise unknown("variant", name, known)


def select(text: str, arch: str = DEFAULT_ARCH) -> Selection:
    """Read NAME or NAME:knob=value,... The knobs of a field beneath are `field.knob`."""
    name, colon, rest = text.rpartition(":")
    if not colon or Path(text).is_dir():
        name, rest = text, ""
    given = settings_in(text, rest)
    return replace(_selection(find(name), given), arch=arch)


def settings_in(text: str, rest: str) -> dict[str, str]:
    """`rest` is what follows the colon in `text`."""
    given: dict[str, str] = {}
    for setting in filter(str.strip, rest.split(",")):
        knob, equals, value = (part.strip() for part in setting.partition("="))
        if not equals:
            raise UsageError(f"'{setting}' in '{text}' is not of the form knob=value")
        if knob in given:
            raise UsageError(f"'{text}' sets {knob} twice")
        given[knob] = value
    return given


def _selection(variant: Variant, given: dict[str, str]) -> Selection:
    for key in given:
        outer = key.partition(".")[0]
        if outer not in variant.knobs or not variant.knobs[outer].takes_field:
            one_of(f"knob of {variant.name}", key, variant.knobs)
    choices: dict[str, list[str | Selection]] = {}
    for name, knob in variant.knobs.items():
        texts = [given[name]] if name in given else list(knob.values)
        if knob.takes_field:
            inner = {k.partition(".")[2]: v for k, v in given.items() if k.startswith(f"{name}.")}
            choices[name] = [_selection(_field(text), inner) for text in texts]
        else:
            choices[name] = [_valid(variant, name, knob, text) for text in texts]
    return Selection(variant, choices, frozenset(key.partition(".")[0] for key in given))


def _field(name: str) -> Variant:
    variant = find(name)
    if variant.field_template is None:
        raise UsageError(f"{variant.name} is not a field variant")
    return variant


def _valid(variant: Variant, name: str, knob: Knob, text: str) -> str:
    if text in knob.values:
        return text
    if text in knob.ruled_out:
        raise UsageError(f"{variant.name}:{name}={text} is ruled out: {knob.ruled_out[text]}")
    with suppress(ValueError):
        if (number := parse_count(text)) in knob.numbers or str(number) in knob.values:
            return str(number)
    span = [f"{knob.numbers[0]} to {knob.numbers[-1]}"] if knob.numbers else []
    raise unknown(f"value of {variant.name}:{name}", text, [*knob.values, *span])
