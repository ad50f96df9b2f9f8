"""The README and the manual show today's runs and today's code, and no figure that was typed."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest
import typer

from helpers import ROOT, copy_runs
from limbench.analysis.report import paper_pages
from limbench.cli import app
from limbench.harness.catalog import experiments
from limbench.harness.support.errors import UsageError
from limbench.manual import marks
from limbench.manual.__main__ import refreshed
from limbench.manual.results import PICTURES, Results

FILLS = {"table": lambda name: f"| {name} |\n", "macro": lambda name: "7.5 G/s"}


def committed_runs(results):
    """Without those that git does not track, such as the one that `make` stores on a GPU."""
    copy_runs(results)
    if (ROOT / ".git").exists() and shutil.which("git"):
        command = ["git", "ls-files", "-z", "--others", "*/*/manifest.json"]
        listed = subprocess.run(command, cwd=ROOT / "results", capture_output=True, text=True)
        for manifest in filter(None, listed.stdout.split("\0")):
            shutil.rmtree((results / manifest).parent)
    return results


def rows_of_pictures(folder):
    return {file.name: file.read_text() for file in folder.glob("*.csv")}


def test_every_page_is_current(tmp_path, monkeypatch):
    monkeypatch.chdir(ROOT)
    results = Results(paper_pages.dataset_of(committed_runs(tmp_path / "results")))
    pages = {page: page.read_text(encoding="utf-8") for page in marks.pages(Path())}
    outdated = [str(page) for page, text in pages.items() if text != refreshed(page, results)]
    assert outdated == [], "run `make docs`"
    results.draw(tmp_path / "drawn")
    assert rows_of_pictures(PICTURES) == rows_of_pictures(tmp_path / "drawn"), "run `make docs`"


def test_no_page_has_a_typed_figure():
    pages = {page.name: page.read_text(encoding="utf-8") for page in marks.pages(ROOT)}
    typed = {name: marks.typed_figures(text, ROOT) for name, text in pages.items()}
    assert {name: figures for name, figures in typed.items() if figures} == {}


@pytest.mark.parametrize("page", marks.pages(ROOT), ids=lambda page: str(page.relative_to(ROOT)))
def test_the_commands_options_and_experiments_that_a_page_names_exist(page):
    commands = typer.main.get_command(app).commands
    text = page.read_text(encoding="utf-8")
    code = re.findall(r"```(?:sh|console)\n(.*?)```|`([^`\n]+)`", text, re.DOTALL)
    for name, rest in re.findall(
        r"\blimbench ([a-z][a-z-]*)([^|&)#\n]*)", "\n".join(map("".join, code))
    ):
        assert not (name == "run" and re.match(r" [a-z]", rest)), "that is a target of Snakemake"
        options = {"--help", *(o for p in commands[name].params for o in p.opts + p.secondary_opts)}
        assert set(re.findall(r" (--[a-z][\w-]*)", rest.partition(" -- ")[0])) <= options
        assert set(re.findall(r"--experiment ([a-z][\w-]*)(?!\S)", rest)) <= set(
            experiments.files()
        )


def test_a_mark_is_filled_and_the_rest_is_kept():
    page = 'A <span data-macro="X">{}</span>.\n\n<!-- table t -->\n{}<!-- end -->\n\nB\n'
    wanted = page.format("7.5 G/s", "\n| t |\n\n")
    for old in (page.format("", ""), page.format("1 M/s", "old\n\nrows\n"), wanted):
        assert marks.filled(old, FILLS) == wanted
    assert marks.typed_figures(wanted, ROOT) == []


def test_a_block_without_its_end_swallows_no_text():
    with pytest.raises(UsageError, match="<!-- table a --> has no line"):
        marks.filled("<!-- table a -->\n\nProse.\n\n<!-- table b -->\n<!-- end -->\n", FILLS)


@pytest.mark.parametrize(
    "figure",
    ["77.6 G/s", "592 k curves/s", "190 \u00b5s", "1.2\u00d7", "3 times as fast", "10% slower"],
)
def test_a_typed_figure_needs_a_source_in_its_own_paragraph(figure):
    for source in ("", "<!-- set in no/such/file -->", "\n\n<!-- published in Table 3 -->"):
        assert marks.typed_figures(f"It is {figure}. {source}", ROOT)
    for source in ("<!-- published in Table 3 -->", "<!-- set in Makefile -->"):
        assert not marks.typed_figures(f"It is {figure}. {source}", ROOT)
