"""Sphinx's settings for `make site`. The pages are plain Markdown, and read the same in a checkout.

Two things are added to them. The README's list of pages becomes the navigation, and a link to a
source file opens that file, highlighted, within the site.
"""

import html
import re
import shutil
from collections.abc import Iterator
from pathlib import Path

from docutils import nodes
from sphinx.addnodes import download_reference
from sphinx.application import Sphinx

ROOT = Path(__file__).parent.parent

project = html_title = "limbench"
root_doc = "README"
include_patterns = ["README.md", "CHANGELOG.md", "docs/**"]
exclude_patterns = [each.name for each in ROOT.iterdir() if each.is_dir() and each.name != "docs"]

extensions = ["myst_parser"]
source_suffix = ".md"
myst_heading_anchors = 4
myst_enable_extensions = ["html_image"]
smartquotes = False

html_theme = "furo"
html_static_path = html_css_files = ["site.css"]
html_copy_source = html_show_copyright = html_use_index = False

_LEXERS = {
    **dict.fromkeys((".c", ".cu", ".cuh", ".h", ".hpp"), "cpp"),
    **{".go": "go", ".py": "python", ".yaml": "yaml"},
}
_linked: set[Path] = set()


def _add_navigation(app: Sphinx, name: str, source: list[str]) -> None:
    """A page that the README does not list is then in no tree, which is a warning."""
    if name != root_doc:
        return
    for part in source[0].partition("\n## Manual\n")[2].split("\n### ")[1:]:
        caption, pages = part.partition("\n")[0], re.findall(r"\]\(([^)#]+)\.md\)", part)
        options = [":hidden:", f":caption: {caption}"]
        source[0] += "\n".join(["", "```{toctree}", *options, "", *pages, "```", ""])


def _page_of(file: Path) -> str:
    return f"source/{file.relative_to(ROOT)}"


def _link_sources(app: Sphinx, tree: nodes.document) -> None:
    """Sphinx would offer each as a download."""
    for link in list(tree.findall(download_reference)):
        file = Path(app.env.relfn2path(link["reftarget"])[1]).resolve()
        _linked.add(file)
        address = app.builder.get_relative_uri(app.env.docname, _page_of(file))
        link.replace_self(nodes.reference("", "", *link.children, refuri=address, internal=True))


def _source_pages(app: Sphinx) -> Iterator[tuple[str, dict[str, str], str]]:
    for file in sorted(_linked):
        title, lexer = html.escape(str(file.relative_to(ROOT))), _LEXERS.get(file.suffix, "text")
        text = file.read_text(encoding="utf-8")
        code = app.builder.highlighter.highlight_block(text, lexer, force=True)
        yield _page_of(file), {"title": title, "body": f"<h1>{title}</h1>{code}"}, "page.html"


def _add_index(app: Sphinx, error: Exception | None) -> None:
    if not error:
        shutil.copy(app.outdir / f"{root_doc}.html", app.outdir / "index.html")


def setup(app: Sphinx) -> None:
    app.connect("source-read", _add_navigation)
    app.connect("doctree-read", _link_sources, priority=400)  # before downloads are collected
    app.connect("html-collect-pages", _source_pages)
    app.connect("build-finished", _add_index)
