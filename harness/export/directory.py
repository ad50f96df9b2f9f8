"""Writing into a directory that may hold the user's own files.

Each file ends in a checksum of the rest. Only a file whose checksum holds is ever replaced, since
nobody's work is in it.
"""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from limbench.harness.build import sources
from limbench.harness.export import files
from limbench.harness.export.names import PROJECT_FILE
from limbench.harness.support import paths
from limbench.harness.support.errors import UsageError

_SEAL = "limbench export replaces this file only if it is unedited. Its checksum:"


def require_free(directory: Path, names: Iterable[str]) -> None:
    if os.path.lexists(directory) and not directory.is_dir():
        raise UsageError(f"{directory} is not a directory")
    if taken := [str(directory / name) for name in names if not _is_free(directory / name)]:
        raise UsageError(
            f"this would overwrite {', '.join(taken)}, which somebody has written or edited. "
            "Move it away, or choose another name or directory"
        )


def write(directory: Path, texts: Mapping[str, str]) -> list[Path]:
    """With a CMakeLists.txt for all the exports there, unless the user has one."""
    require_free(directory, texts)
    texts = dict(texts)
    if _is_free(directory / PROJECT_FILE):
        earlier = (file.name for file in directory.glob("*.cmake") if _SEAL in _text_of(file))
        targets = {*earlier, *(name for name in texts if name.endswith(".cmake"))}
        texts[PROJECT_FILE] = files.project(sorted(targets))
    for name, text in texts.items():
        paths.write_text(directory / name, _sealed(name, text))
    return [directory / name for name in texts]


def _sealed(name: str, text: str) -> str:
    comment = "//" if name.endswith((".cu", ".cuh")) else "#"
    return f"{text}{comment} {_SEAL} {sources.digest([text])}\n"


def _text_of(file: Path) -> str:
    return file.read_text(encoding="utf-8", errors="replace") if file.is_file() else ""


def _is_free(file: Path) -> bool:
    if not os.path.lexists(file):
        return True
    text = _text_of(file)
    body = "".join(text.splitlines(keepends=True)[:-1])
    return not file.is_symlink() and text == _sealed(file.name, body)
