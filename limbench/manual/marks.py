"""The marks that set generated text apart in a page, and the figures that stand outside it.

A block lies between `<!-- KIND NAME -->` and `<!-- end -->`, each on a line of its own. A value
lies in `<span data-macro="NAME">` and `</span>`, since a comment that began a line would end the
paragraph. docs/contributing.md shows them.
"""

import re
from collections.abc import Callable, Mapping
from pathlib import Path

from limbench.harness.support.errors import UsageError

Fill = Callable[[str], str]
"""From a mark's name to its text."""

_BLOCK = re.compile(
    r"^(?P<start><!-- (?P<kind>table|figure|reference) (?P<name>\S+) -->)$"
    r"(?P<body>(?:\n(?!<!-- ).*)*\n<!-- end -->$)?",
    re.MULTILINE,
)
_VALUE = re.compile(r'(?<!`)(?P<start><span data-macro="(?P<name>\w+)">)[^<]*</span>')
_TAIL = re.compile(r"^<!-- generated from .*", re.MULTILINE | re.DOTALL)

_MEASURED = re.compile(
    r"\d[\d.,]*\s?(?:(?:[kMGT]\s?[A-Za-z]*)/[sJ]|[n\u00b5\u03bcm]s)\b"
    r"|\d[\d.,]*\s?(?:\u00d7|x|%|times)\s+(?:faster|slower|as\s+(?:fast|slow|long))\b"
    r"|\d\.\d+\u00d7"
)
_SOURCE = re.compile(r"<!-- (?:published in \S.*?|set in (?P<path>\S+)) -->")


def pages(root: Path) -> list[Path]:
    return [root / "README.md", *sorted((root / "docs").rglob("*.md"))]


def filled(page: str, fills: Mapping[str, Fill]) -> str:
    """With new text in each mark, from the fill for its kind. A value's kind is `macro`."""

    def block(mark: re.Match[str]) -> str:
        if mark["body"] is None:
            raise UsageError(f"{mark['start']} has no line <!-- end --> after it")
        return f"{mark['start']}\n\n{fills[mark['kind']](mark['name']).strip()}\n\n<!-- end -->"

    def value(mark: re.Match[str]) -> str:
        return f"{mark['start']}{fills['macro'](mark['name'])}</span>"

    return _VALUE.sub(value, _BLOCK.sub(block, page))


def typed_figures(page: str, root: Path) -> list[str]:
    """What looks measured, is not generated, and stands in a paragraph that names no source."""
    for generated in (_BLOCK, _VALUE, _TAIL):
        page = generated.sub("", page)
    return [
        figure
        for paragraph in page.split("\n\n")
        if not any((root / (path or "")).exists() for path in _SOURCE.findall(paragraph))
        for figure in _MEASURED.findall(paragraph)
    ]
