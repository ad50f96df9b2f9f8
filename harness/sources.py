"""The files that a translation unit reads, and digests of them."""

import hashlib
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

_INCLUDE = re.compile(r'^\s*#\s*include\s*["<]([^">\n]+)[">]', re.MULTILINE)
_STRING_OR_COMMENT = re.compile(r'("(?:\\.|[^"\\\n])*")|//[^\n]*|/\*.*?\*/', re.DOTALL)
_ABI_HEADER, _ABI_VERSION_1 = "limbench.h", "4dba53128aae45ca"
"""That header has no code, and only ever grows. So its version stands for it in a source hash."""


@dataclass(frozen=True)
class SourceFile:
    includes: tuple[str, ...]
    exact_digest: str
    code_digest: str
    """Blind to comments and layout, which do not make a measurement stale."""


def digest(parts: Iterable[str]) -> str:
    return hashlib.sha256("\0".join(parts).encode(errors="surrogateescape")).hexdigest()[:16]


def closure(text: str, search: Sequence[Path]) -> dict[Path, SourceFile]:
    """Every file that `text` may include from these directories, whatever its conditionals say."""
    found: dict[Path, SourceFile] = {}
    pending = [(name, list(search)) for name in _INCLUDE.findall(text)]
    while pending:
        name, places = pending.pop()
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
    tokens = re.findall(r'"(?:\\.|[^"\\\n])*"|\w+|[-+&|]+|\S', code.replace("\\\n", ""))
    code_digest = _ABI_VERSION_1 if path.name == _ABI_HEADER else digest(tokens)
    return SourceFile(tuple(_INCLUDE.findall(code)), digest([text]), code_digest)
