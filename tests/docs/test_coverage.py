"""What the report asks for is measured, as far as the files alone can tell."""

from limbench.analysis.query import plan
from limbench.harness.catalog import campaign, experiments
from limbench.manual import coverage

SECTION = """
title: T
claims:
  - {claim: together, published: P, of: {variant: sos, op: mul}, over: {variant: dpf, op: mul}}
  - {claim: apart, published: P, of: {variant: sos, op: mul}, over: {variant: cios}}
  - {claim: unlike, published: P, of: {variant: sos, op: sqr}, over: {variant: dpf}}
  - {claim: peer, published: P, of: {variant: sos, op: mul}, over: {variant: "CGBN:lanes=4"}}
exhibits:
  some: {table: measurements, variant: [sos, hybrid], columns: [latency], caption: C}
  all: {table: measurements, caption: C}
macros:
  Large: {variant: sos, batch: 4096}
"""
FIRST = """
  - {variants: [sos, dpf], peers: CGBN, ops: mul, params: rand256}
  - {variants: sos, ops: sqr, params: rand256}
"""
SECOND = "{variants: [cios, gmp], ops: mul, params: rand256}"


def test_the_campaign_measures_all_that_the_report_asks_for_and_no_more():
    measured = list(map(experiments.load, campaign.experiment_names()))
    assert coverage.check(plan.sections(), measured) == coverage.Coverage([], [])


def test_each_kind_of_gap_is_found(tmp_path):
    (tmp_path / "section.yaml").write_text(SECTION)
    measured = []
    for name, matrices in (("first", FIRST), ("second", SECOND)):
        path = tmp_path / f"{name}.yaml"
        path.write_text(f"summary: S\nfigures: throughput\nmatrices: {matrices}")
        measured.append(experiments.load(str(path)))
    found = coverage.check([plan.section(tmp_path / "section.yaml")], measured)
    assert found.gaps == [
        "the claim 'apart': its sides share no heat of an experiment",
        "the claim 'unlike': its sides differ in op (sqr against mul)",
        "the macro Large: no experiment has it",
        "some, 'hybrid': no experiment has it",
        "some, 'latency': no experiment has it with latency_s",
    ]
    assert [name.split(":")[:2] for name in found.unused] == [["second", " gmp"]]
