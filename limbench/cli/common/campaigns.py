"""What `--all` shows: the plan beforehand, and each part's end."""

from pathlib import Path
from typing import TYPE_CHECKING

from limbench.cli.common import display
from limbench.harness.support.errors import Status
from limbench.harness.support.progress import say

if TYPE_CHECKING:
    from limbench.campaign import Ending


def measure(names: list[str], peers: list[Path], results: Path, *, dry_run: bool) -> bool:
    """Whether nothing failed. A part that this machine cannot measure is no failure."""
    from limbench.analysis.tables.text import Table
    from limbench.campaign import Campaign

    campaign = Campaign(names, peers, results)
    pending = campaign.pending()
    rows = [
        [
            part.name,
            str(len(campaign.cells([part])) or ""),
            f"{campaign.seconds(part):.0f} s" if part in pending else "stored",
            " ".join(campaign.absent(part)),
        ]
        for part in campaign.parts
    ]
    print(Table(["part", "cells", "takes", "peers not given"], rows).plain(), end="", flush=True)
    say(campaign.forecast(pending))
    if dry_run:
        return True

    endings = campaign.run(pending, _show)
    minutes = sum(each.seconds for each in endings) / 60
    stored = sum(each.directory is not None for each in endings)
    say(f"Stored {stored} run{'s' * (stored != 1)} under {results}, in {minutes:.1f} minutes.")
    for each in endings:
        if each.failed or each.reason:
            say(f"{each.part.name} {'failed' if each.failed else 'has no run'}. {each.reason}")
    if absent := sorted({name for part in campaign.parts for name in campaign.absent(part)}):
        say(f"These peers were not given, so they have no rows: {', '.join(absent)}. See --peer.")
    return not any(each.failed for each in endings)


def _show(ending: "Ending") -> None:
    for verdict in ending.verdicts:
        if verdict.status is Status.UNSUPPORTED:
            say(f"{verdict.cell}: unsupported: {verdict.detail}")
    display.explain_failures(list(ending.verdicts), "cuda")
    say(
        f"Stored in {ending.directory}, in {ending.seconds:.0f} s."
        if ending.directory
        else ending.reason
    )
