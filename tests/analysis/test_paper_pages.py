"""A paper's page lists the paper's tables and figures, with their counterparts."""

import pytest

from helpers import ROOT
from limbench.analysis.query import plan
from limbench.analysis.query.dataset import Dataset
from limbench.analysis.report import paper_pages
from limbench.harness.support.errors import UsageError

PAGE = "# Mine\n<!-- generated from configs/report/90-mine.yaml -->"


def section(workdir, *listed):
    (workdir / "configs" / "report").mkdir(parents=True)
    text = "title: Mine\nexhibits: {mine: {table: ranking, run: my-own, caption: C}}\n"
    entries = "".join(f"  - {{{entry}}}\n" for entry in listed)
    (workdir / "configs/report/90-mine.yaml").write_text(f"{text}published_exhibits:\n{entries}")


def test_every_paper_lists_its_tables_and_figures():
    papers = sorted((ROOT / "docs").glob("papers/*.md"))
    sections = {path.stem: paper_pages.sections_of(path.read_text("utf-8")) for path in papers}
    listing = {name for name, own in sections.items() if any(s.published_exhibits for s in own)}
    assert listing >= {"antao", "gecc", "geccbal", "szerwinski", "zheng"}


def test_the_list_goes_into_the_page(workdir):
    section(
        workdir,
        "label: Table 1, shows: a | b, ours: [mine, ranking]",
        "label: Table 2, shows: Two GPUs, ours: mine, none: One GPU is not at hand.",
        "label: Figure 1, shows: A diagram, none: It has no data.",
    )
    page = paper_pages.refreshed(PAGE, Dataset(workdir / "results"))
    assert "There is no stored run yet of `my-own`." in page
    assert page.splitlines()[-3:] == [
        r"| Table 1 | a \| b | `mine`, `ranking` |",
        "| Table 2 | Two GPUs | `mine`. In part. One GPU is not at hand. |",
        "| Figure 1 | A diagram | None. It has no data. |",
    ]


@pytest.mark.parametrize(
    ("more", "complaint"), [(", ours: mien", "exhibit 'mien'"), ("", "why there can be none")]
)
def test_a_counterpart_must_exist_or_have_its_reason(workdir, more, complaint):
    section(workdir, f"label: Table 1, shows: S{more}")
    with pytest.raises(UsageError, match=f"line 4: .*{complaint}"):
        plan.sections()
