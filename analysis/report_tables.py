"""The kinds of table that a section can ask for."""

from typing import Any

from limbench.analysis import instructions, speeds, units
from limbench.analysis.evidence import Evidence, fastest
from limbench.analysis.plan import SELECTORS, Options
from limbench.analysis.stored import key_of
from limbench.analysis.tables import Table

NOT_MEASURED = "not measured"


def _problems(evidence: Evidence, options: Options) -> list[Any]:
    frame = speeds.ranked(evidence.rows(options))
    return [group for _, group in frame.groupby(["op", "params", "modulus"], sort=False)]


def ranking(evidence: Evidence, options: Options) -> Table:
    """For each operation and modulus, our fastest row from a run with a peer, or else from any."""
    rows = []
    for group in _problems(evidence, options):
        ours, peers = (
            group[group["origin"] == origin].to_dict("records") for origin in ("own", "peer")
        )
        if not ours:
            continue
        ours.sort(key=lambda row: all(peer["run"] != row["run"] for peer in peers))
        peers = [row for row in peers if row["run"] == ours[0]["run"]]
        best = speeds.cells_of(ours[0])
        rival = [units.ABSENT] * 3
        if peers:
            lead = ours[0]["ops_per_s"] / peers[0]["ops_per_s"]
            unverified = "" if peers[0]["verified"] else ", unverified"
            name = f"{peers[0]['variant']} ({peers[0]['version']}{unverified})"
            rival = [name, units.rate(peers[0]["ops_per_s"], 4), f"{lead:.2f}"]
        variant = best["variant"] + speeds.STALE * ours[0]["stale"]
        rows.append(
            [
                best["op"],
                best["params"],
                variant,
                *(best[c] for c in ("binding", "throughput", "limited by", "reached")),
                *rival,
            ]
        )
    header = ["op", "params", "fastest", "binding", "throughput", "limited by", "of its ceiling"]
    return Table([*header, "fastest peer", "its throughput", "ours / peer"], rows)


def measurements(evidence: Evidence, options: Options) -> Table:
    columns = options["columns"].texts(speeds.COLUMNS) if "columns" in options else speeds.COLUMNS
    return speeds.table(speeds.ranked(fastest(evidence.rows(options))), columns)


def best(evidence: Evidence, options: Options) -> Table:
    """For each width, the GPU configurations with the most throughput and the least latency."""
    rows = []
    for group in _problems(evidence, options):
        ours = group[(group["origin"] == "own") & (group["device"] == "gpu")]
        cells = []
        for column, title in (("ops_per_s", "throughput"), ("latency_s", "latency")):
            for row in fastest(ours, ["op"], column).to_dict("records"):
                cells += [speeds.label_of(row), str(int(row["lanes"])), speeds.cells_of(row)[title]]
        if cells:
            rows.append([row["op"], str(row["bits"]), *cells])
    header = [
        "op",
        "bits",
        "most throughput",
        "lanes",
        "throughput",
        "least latency",
        "lanes",
        "latency",
    ]
    return Table(header, rows)


def counts(evidence: Evidence, options: Options) -> Table:
    records = evidence.counts(options)
    return instructions.side_by_side(records) if records else Table([], [])


def pipes(evidence: Evidence, _options: Options) -> Table:
    rates = evidence.probed.rates if evidence.probed else {}
    rows = [
        [
            mix,
            *(
                units.digits(evidence.probe(mix, column))
                for column in ("rate", "interval", "latency")
            ),
        ]
        for mix in rates
        if not mix.startswith("64 ")  # Zheng's sweeps have their own figure
    ]
    header = [
        "issued together",
        "groups a clock an SM",
        "cycles an instruction a scheduler",
        "latency in cycles",
    ]
    return Table(header, rows)


def counters(evidence: Evidence, options: Options) -> Table:
    """What Nsight Compute saw, beside the static count."""
    shares = {
        "multiplier": "multiplier_pct",
        "ALU": "alu_pct",
        "FP64": "fp64_pct",
        "occupancy": "occupancy_pct",
        "L2 hits": "l2_hit_pct",
    }
    rows = []
    for row in speeds.ranked(fastest(evidence.rows(options))).to_dict("records"):
        run = evidence.run_of(row)
        seen, sass = run.counters.get(key_of(row)), run.sass.get(key_of(row))
        if seen is None:
            continue
        static = sass["total"] if sass and sass["static"] else None
        stalls = {
            k.removeprefix("stall_"): v
            for k, v in seen.items()
            if k.startswith("stall_") and not units.is_absent(v)
        }
        rows.append(
            [
                *(speeds.label_of(row), row["op"], units.short(row["params"])),
                *(units.count(static), units.count(seen["executed"])),
                f"{100 * (seen['executed'] / static - 1):+.1f}%" if static else units.ABSENT,
                *(units.percent(seen.get(name, float("nan")) / 100) for name in shares.values()),
                units.quantity(seen.get("dram_bytes"), "B"),
                max(stalls, key=stalls.__getitem__).replace("_", " ") if stalls else units.ABSENT,
            ]
        )
    header = [
        "variant",
        "op",
        "params",
        "static",
        "executed",
        "difference",
        *shares,
        "DRAM",
        "main stall",
    ]
    return Table(header, rows)


def published(evidence: Evidence, options: Options) -> Table:
    """A paper's table, with a column of ours beside each of its own.

    A cell's quantity is picked by the selectors of the table, its row and its column together.
    """
    columns = [node.fields(["title"], SELECTORS) for node in options["columns"].items()]
    rows = []
    for node in options["rows"].items():
        row = node.fields(["title", "published"], SELECTORS)
        values = [value.text() for value in row["published"].items()]
        if len(values) != len(columns):
            raise node.error(f"{len(values)} published values for {len(columns)} columns")
        ours = [evidence.quantity({**options, **row, **column}) for column in columns]
        texts = [each.text if each else NOT_MEASURED for each in ours]
        rows.append(
            [
                row["title"].text(),
                *(cell for pair in zip(values, texts, strict=True) for cell in pair),
            ]
        )
    theirs = options["published_on"].text()
    header = [
        f"{column['title'].text()}, {side}" for column in columns for side in (theirs, "here")
    ]
    return Table(["", *header], rows)
