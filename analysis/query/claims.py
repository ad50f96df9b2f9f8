"""Whether a paper's claim holds on this GPU, and if not, why."""

from dataclasses import dataclass

from limbench.analysis.models import bound
from limbench.analysis.query.dataset import Dataset, Quantity
from limbench.analysis.query.plan import Claim
from limbench.analysis.runs.stored import key_of
from limbench.analysis.tables import instructions, units


@dataclass(frozen=True)
class Finding:
    claim: Claim
    verdict: str
    measured: str = units.ABSENT
    reason: str = ""


def judge(claim: Claim, data: Dataset) -> Finding:
    first = data.quantity(claim.of)
    second = data.quantity(claim.over) if claim.over else Quantity(1, "")
    if first is None or second is None:
        return Finding(claim, units.NOT_MEASURED)
    value = first.value / second.value
    measured = (
        f"{value:.2f}\u00d7 ({first.text} against {second.text})" if claim.over else first.text
    )
    if first.row and second.row and first.row["run"] != second.row["run"]:
        measured += ", from different runs"
    if claim.at_least <= value <= claim.at_most:
        return Finding(claim, "holds", measured)
    is_ranking = claim.over is not None and claim.at_least >= 1
    verdict = "reversed" if is_ranking and value < 1 else "does not hold"
    if _within_noise(first, second):
        verdict = "no difference"
    return Finding(
        claim, verdict, measured, f"{claim.otherwise} {_causes(first, second, data)}".strip()
    )


def _within_noise(first: Quantity, second: Quantity) -> bool:
    """Of a task's way over its baseline: whether the ratio's interval includes 1."""
    gain = first.row and second.row and second.row.get("baseline") and first.row.get("gain")
    return bool(gain and gain.low <= 1 <= gain.high)


def _pipe(name: str) -> str:
    return name if name == bound.ISSUE else f"the {name} pipe"


def _causes(first: Quantity, second: Quantity, data: Dataset) -> str:
    """What the stored instruction counts and the bound model say of the two."""
    rows = [each.row for each in (first, second) if each.row]
    sentences = [
        f"{row['variant']} issues {row['instructions']:,.0f} instructions, and reaches "
        f"{units.percent(row['share_of_ceiling'])} of the {units.rate(row['ceiling'])} "
        f"that the rate of {_pipe(row['limiting_pipe'])} allows."
        for row in rows
        if not units.is_absent(row["ceiling"])
    ]
    records = [record for row in rows if (record := data.run_of(row).sass.get(key_of(row)))]
    if len(records) == 2 and all(record["static"] for record in records):
        sentences.append(
            f"Against the second, the first has {instructions.summary(*records[::-1])}."
        )
    return " ".join(sentences)
