"""The files that a translation unit reads, and digests of them."""

import hashlib
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path

_INCLUDE = re.compile(r'^\s*#\s*include\s*["<]([^">\n]+)[">]', re.MULTILINE)
_STRING_OR_COMMENT = re.compile(r'("(?:\\.|[^"\\\n])*")|//[^\n]*|/\*.*?\*/', re.DOTALL)
_TOKEN = re.compile(r'"(?:\\.|[^"\\\n])*"|\w+|[-+&|]+|\S')
_ABI_HEADER, _ABI_VERSION_1 = "limbench.h", "4dba53128aae45ca"
"""That header has no code, and only ever grows. So its version stands for it in a source hash."""


@dataclass(frozen=True)
class SourceFile:
    name: str
    exact_digest: str
    code: str = field(repr=False)
    """Without its comments."""

    @cached_property
    def includes(self) -> tuple[str, ...]:
        return tuple(_INCLUDE.findall(self.code))

    @cached_property
    def code_digest(self) -> str:
        """Blind to comments and layout, which do not make a measurement stale."""
        if self.name == _ABI_HEADER:
            return _ABI_VERSION_1
        return digest(_TOKEN.findall(self.code.replace("\\\n", "")))


def digest(parts: Iterable[str]) -> str:
    return hashlib.sha256("\0".join(parts).encode(errors="surrogateescape")).hexdigest()[:16]


def closure(text: str, search: Sequence[Path]) -> dict[Path, SourceFile]:
    """Every file that `text` may include from these directories, whatever its conditionals say."""
    found: dict[Path, SourceFile] = {}
    pending = [(name, list(search)) for name in _INCLUDE.findall(text)]
    sought: set[tuple[str | Path, ...]] = set()
    while pending:
        name, places = pending.pop()
        if (name, *places) in sought:
            continue
        sought.add((name, *places))
        path = next((path for place in places if (path := place / name).is_file()), None)
        if path is None or (path := path.resolve()) in found:
            continue
        stat = path.stat()
        found[path] = _read(path, stat.st_ctime_ns, stat.st_size)
        pending += [(inner, [path.parent, *search]) for inner in found[path].includes]
    return found


@lru_cache(maxsize=4096)
def _read(path: Path, _changed: int, _size: int) -> SourceFile:
    text = path.read_text(encoding="utf-8", errors="surrogateescape")
    code = _STRING_OR_COMMENT.sub(lambda match: match[1] or " ", text)
    return SourceFile(path.name, digest([text]), code)
