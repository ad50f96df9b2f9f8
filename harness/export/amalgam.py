"""Headers joined into one text, which compiles for device and host alike.

A variant is written to be compiled for one of them at a time, as C++20. So the headers under
export/standins/ take the place of those that tie it to the harness, and a few spellings change.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from limbench.harness.support import paths

OWN = paths.INCLUDE / "limbench" / "export"

_STANDINS = OWN / "standins"
_INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*(?:"(.+?)"|<(.+?)>).*\n?', re.MULTILINE)

_FOR_BOTH_SIDES = {
    r"^#pragma once.*\n": "",
    r"\b__CUDACC__\b": "__CUDA_ARCH__",
    r"\bstd::(min|max|exchange|bit_(cast|width|floor|ceil)|countl_zero|has_single_bit"
    r"|type_identity|source_location)\b": r"portable::\1",
    # g++ warns of a pragma that it does not know.
    r"^([ \t]*)#pragma (unroll\b[^/\n]*?)([ \t]*(?://.*)?)$": r"\1LIMBENCH_PRAGMA(\2)\3",
    r"^#ifn?def __CUDA_ARCH__\n#endif\n": "",
    # A build with _FORTIFY_SOURCE renames _longjmp to one that refuses to change stacks.
    r"^namespace limbench::host \{\n(?=\nclass Block\b)": (
        r'\g<0>\nextern "C" [[noreturn]] void limbench_jump(jmp_buf, int) __asm__("_longjmp");\n'
    ),
    r"\b_longjmp\(": "limbench_jump(",
}
_FOR_CPP17 = {
    r"\bconstinit ": "",
    r"template <Field F>": "template <class F>",
    r"\n +requires Method::kMontgomery\n +\{": " {",
    r"^template <class (\w+)>\nconcept (\w+) = (?!requires\b)(.*);$": (
        r"template <class \1, class = void>\ninline constexpr bool \2 = false;\n"
        r"template <class \1>\ninline constexpr bool \2<\1, std::enable_if_t<(\3)>> = true;"
    ),
    r"constexpr bool operator==\(const Limbs&\) const = default;": (
        "LIMBENCH_ANYWHERE constexpr bool operator==(const Limbs& other) const {\n"
        "    return !(*this < other) && !(other < *this);\n  }\n"
        "  LIMBENCH_ANYWHERE constexpr bool operator!=(const Limbs& other) const {\n"
        "    return !(*this == other);\n  }"
    ),
}


@dataclass(frozen=True)
class Part:
    name: str
    """As an #include would give it."""
    text: str


class Amalgam:
    """It takes each header once, after all that the header includes."""

    def __init__(self, variants: Mapping[str, Path], standard: int) -> None:
        self._roots = {"limbench": paths.INCLUDE / "limbench", **variants}
        self._standard = standard
        self._seen: set[Path] = set()
        self.system_headers: set[str] = set()

    def parts(self, names: Sequence[str]) -> list[Part]:
        """Those that no earlier call has returned. A name that is nowhere is the system's."""
        return [part for name in names for part in self._take(name, None)]

    def _take(self, name: str, includer: Path | None) -> Iterator[Part]:
        file = self._find(name, includer)
        if file is None:
            self.system_headers.add(name)
        if file is None or file in self._seen:
            return
        self._seen.add(file)
        text = file.read_text(encoding="utf-8-sig", errors="replace")
        for quoted, angled in _INCLUDE.findall(text):
            yield from self._take(quoted or angled, file if quoted else None)
        text = _INCLUDE.sub("", text)
        if file != _STANDINS / "platform.cuh":
            text = self._respelled(text)
        text = re.sub(r"\n{3,}", "\n\n", text.replace("#pragma once\n", ""))
        yield Part(self._name_of(file), text.strip() + "\n")

    def _respelled(self, text: str) -> str:
        edits = _FOR_BOTH_SIDES | (_FOR_CPP17 if self._standard == 17 else {})
        for pattern, replacement in edits.items():
            text = re.sub(pattern, replacement, text, flags=re.MULTILINE)
        return text

    def _find(self, name: str, includer: Path | None) -> Path | None:
        root, _, rest = name.partition("/")
        places = [includer.parent / name] if includer else []
        # C++20 has the concepts of the real field.cuh.
        if root == "limbench" and (rest != "field.cuh" or self._standard == 17):
            places.append(_STANDINS / rest)
        places.append(self._roots.get(root, paths.VARIANTS / root) / rest)
        places.append(paths.INCLUDE / name)
        return next((place.resolve() for place in places if place.is_file()), None)

    def _name_of(self, file: Path) -> str:
        roots = [("limbench", _STANDINS), *self._roots.items(), ("", paths.VARIANTS)]
        within = (Path(n, file.relative_to(root)) for n, root in roots if file.is_relative_to(root))
        return str(next(within, file.name))
