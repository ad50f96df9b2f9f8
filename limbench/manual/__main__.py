"""In the project's root, `python -m limbench.manual [PAGE...]` rewrites what is generated."""

import shutil
import sys
from pathlib import Path

from limbench.analysis.report import paper_pages
from limbench.harness.support import paths
from limbench.harness.support.errors import UsageError
from limbench.manual import marks, reference
from limbench.manual.results import PICTURES, Results


def refreshed(page: Path, results: Results) -> str:
    fills = {**results.fills(page), "reference": reference.part}
    text = marks.filled(page.read_text(encoding="utf-8"), fills)
    return paper_pages.refreshed(text, results.data)


def main(pages: list[Path]) -> None:
    results = Results(paper_pages.dataset_of(paths.RESULTS))
    for page in pages or marks.pages(Path()):
        try:
            paths.write_text(page, refreshed(page, results))
        except UsageError as error:
            sys.exit(f"{page}: {error}")
    if not pages:
        shutil.rmtree(PICTURES, ignore_errors=True)
    results.draw(PICTURES)


if __name__ == "__main__":
    main([Path(name) for name in sys.argv[1:]])
