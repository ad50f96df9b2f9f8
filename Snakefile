# build -> check, and stored runs -> figures, tables and the report. Measuring is asked for by name.
#
#   snakemake --cores all                                     check, and draw everything
#   snakemake --cores 1 results/figures/standings.pdf         draw one figure
#   snakemake --cores all measure --config experiment=field   store a new run
#   snakemake --cores all measure_all                         store all that the report draws on
#   snakemake --cores all profile --config experiment=field   the same, with Nsight's counters
#   snakemake --profile configs/profiles/slurm measure        on a cluster
#
# A stored run is source data. No rule lists one as its output, so Snakemake never deletes one.

from limbench.analysis.query import counts, plan
from limbench.harness.pipeline import inputs, jobs, lock
from limbench.harness.support.errors import UsageError
from limbench.harness.support.paths import CONFIGS, RESULTS

IS_MAIN = not workflow.remote_exec  # a cluster's node reads this file too, for its one job
try:
    if IS_MAIN and not workflow.output_settings.dryrun:
        lock.hold()
    JOBS = jobs.Jobs(jobs.settings(config), lambda: workflow.cores, IS_MAIN)
    EXHIBITS = {exhibit.name: exhibit for exhibit in plan.exhibits()}
    COUNTED = plan.sass_experiments()
    JOBS.validate(COUNTED)
except UsageError as error:
    sys.exit(f"limbench: {error}")

ENVIRONMENT = str(CONFIGS / "environment.yaml")
ALL_COUNTS = [counts.path_of(experiment, RESULTS) for experiment in COUNTED]
MEASURED_FROM = [*inputs.stored_runs(), *inputs.sources()]
shell.prefix(jobs.SHELL_PREFIX)


def named(is_figure):
    return "|".join(name for name, each in EXHIBITS.items() if each.is_figure == is_figure)


def section_of(wildcards):
    return EXHIBITS[wildcards.name].source


def counts_of(wildcards):
    return [counts.path_of(each, RESULTS) for each in EXHIBITS[wildcards.name].experiments()]


wildcard_constraints:
    experiment="[^/]+",
    variant="[^/]+",


localrules:
    counts,
    dataset,
    figure,
    table,
    summary,
    html,


# Drawing does not wait on the checks, so a wrong variant does not cost the others their figures.
rule all:
    input:
        lambda _: JOBS.checks(),
        plan.outputs(RESULTS),


rule draw:
    input:
        plan.outputs(RESULTS),


rule measure:
    input:
        JOBS.timings("measure"),


rule measure_all:
    input:
        expand("build/measure-all/{kind}.done", kind=JOBS.given.archs),


rule profile:
    input:
        JOBS.timings("profile"),


rule build:
    input:
        JOBS.libraries("build"),
    output:
        "build/build/{experiment}/{variant}.txt",
    log:
        "build/logs/build/{experiment}/{variant}.log",
    conda:
        ENVIRONMENT
    threads: JOBS.threads
    resources:
        **JOBS.resources,
    params:
        options=JOBS.build,
    shell:
        "limbench build {params.options:q} --jobs {threads}"
        " 2>&1 > {output:q} | tee {log:q} >&2"


rule check:
    input:
        rules.build.output,
        JOBS.libraries("check"),
    output:
        "build/check/{experiment}/{variant}.json",
    log:
        "build/logs/check/{experiment}/{variant}.log",
    conda:
        ENVIRONMENT
    threads: JOBS.threads
    resources:
        **JOBS.resources,
    params:
        options=JOBS.check,
        cells=jobs.cells_digest,
    shell:
        "limbench check {params.options:q} --jobs {threads} --json"
        " 2>&1 > {output:q} | tee {log:q} >&2"


# Counting goes first, so that drawing can share the cores with the checks.
rule sass:
    input:
        JOBS.libraries("sass"),
    output:
        "build/sass/{experiment}/{variant}.json",
    log:
        "build/logs/sass/{experiment}/{variant}.log",
    conda:
        ENVIRONMENT
    priority: 1
    threads: JOBS.threads
    resources:
        **JOBS.resources,
    params:
        options=JOBS.sass,
        cells=jobs.cells_digest,
    shell:
        "limbench sass {params.options:q} --jobs {threads} --format json"
        " 2>&1 > {output:q} | tee {log:q} >&2"


rule counts:
    input:
        JOBS.counts,
    output:
        "results/tables/counts/{experiment}.json",
    log:
        "build/logs/counts/{experiment}.log",
    conda:
        ENVIRONMENT
    shell:
        "limbench-step gather {output:q} {input:q} |& tee {log:q} >&2"


# What it finds is kept in the cache, which may be deleted. So it runs before every new dataset.
rule stale:
    input:
        MEASURED_FROM,
    output:
        temp("build/stale.txt"),
    log:
        "build/logs/stale.log",
    conda:
        ENVIRONMENT
    priority: 2
    threads: JOBS.most_threads
    resources:
        **JOBS.resources,
    shell:
        "limbench stale --jobs {threads} 2>&1 > {output:q} | tee {log:q} >&2"


# Reading the runs and working out their ceilings takes longer than any figure, so it is done once.
rule dataset:
    input:
        rules.stale.output,
        MEASURED_FROM,
        inputs.analysis_code(),
    output:
        "build/dataset.pickle",
    log:
        "build/logs/dataset.log",
    conda:
        ENVIRONMENT
    priority: 2
    params:
        gpu=JOBS.gpu,
        versions=inputs.library_versions(),
    shell:
        "limbench-step dataset {output:q} {params.gpu:q} |& tee {log:q} >&2"


rule figure:
    input:
        plan.palettes(),
        counts_of,
        section=section_of,
        dataset=rules.dataset.output,
    output:
        multiext("results/figures/{name}", ".pdf", ".png", ".csv"),
    log:
        "build/logs/figure/{name}.log",
    wildcard_constraints:
        name=named(is_figure=True),
    conda:
        ENVIRONMENT
    shell:
        "limbench-step exhibit {input.dataset:q} {input.section:q} {wildcards.name}"
        " |& tee {log:q} >&2"


rule table:
    input:
        counts_of,
        section=section_of,
        dataset=rules.dataset.output,
    output:
        multiext("results/tables/{name}", ".md", ".csv", ".tex"),
    log:
        "build/logs/table/{name}.log",
    wildcard_constraints:
        name=named(is_figure=False),
    conda:
        ENVIRONMENT
    shell:
        "limbench-step exhibit {input.dataset:q} {input.section:q} {wildcards.name}"
        " |& tee {log:q} >&2"


rule summary:
    input:
        plan.files(),
        ALL_COUNTS if plan.summary_shows_counts() else [],
        dataset=rules.dataset.output,
    output:
        "results/tables/macros.tex",
        "results/tables/summary.md",
        "results/tables/provenance.txt",
    log:
        "build/logs/summary.log",
    conda:
        ENVIRONMENT
    shell:
        "limbench-step summary {input.dataset:q} |& tee {log:q} >&2"


rule html:
    input:
        plan.files(),
        ALL_COUNTS,
        [each.files(RESULTS)["png"] for each in EXHIBITS.values() if each.is_figure],
        dataset=rules.dataset.output,
    output:
        "results/report.html",
    log:
        "build/logs/html.log",
    conda:
        ENVIRONMENT
    shell:
        "limbench-step html {input.dataset:q} |& tee {log:q} >&2"


# All that bench needs, built without a GPU. Status 1 is a variant that does not compile, which
# bench records and fails for, after it has measured the others.
rule prepare:
    output:
        temp("build/prepare/{arch}/{experiment}.txt"),
    log:
        "build/logs/prepare/{arch}/{experiment}.log",
    conda:
        ENVIRONMENT
    threads: JOBS.most_threads
    resources:
        **JOBS.resources,
    params:
        options=JOBS.prepare,
        after=inputs.stored_digest(),
    shell:
        "limbench build {params.options:q} --jobs {threads}"
        " 2>&1 > {output:q} | tee {log:q} >&2 || [ $? = 1 ]"


# One experiment on one GPU, so that the variants that it compares meet the same conditions.
# Its job is to add to the runs that `after` stands for, so it is never up to date once it has.
rule bench:
    input:
        JOBS.before_bench,
    output:
        temp(touch("build/{target,measure|profile}/{kind}/{experiment}.done")),
    log:
        "build/logs/{target}/{kind}/{experiment}.log",
    conda:
        ENVIRONMENT
    priority: JOBS.bench_priority
    threads: JOBS.bench_threads
    resources:
        **JOBS.bench_resources,
    params:
        options=JOBS.bench,
        after=inputs.stored_digest(),
    shell:
        "limbench bench {params.options:q} |& tee {log:q}"


rule prepare_all:
    output:
        temp(touch("build/prepare-all/{arch}.done")),
    log:
        "build/logs/prepare-all/{arch}.log",
    conda:
        ENVIRONMENT
    threads: JOBS.most_threads
    resources:
        **JOBS.resources,
    params:
        options=JOBS.campaign,
        after=inputs.stored_digest(),
    shell:
        "limbench build {params.options:q} --arch={wildcards.arch} --jobs {threads}"
        " |& tee {log:q} >&2 || [ $? = 1 ]"


# The campaign's parts share one job, and so one GPU. It keeps its own note of which are stored.
rule campaign:
    input:
        JOBS.before_campaign,
    output:
        temp(touch("build/measure-all/{kind}.done")),
    log:
        "build/logs/measure-all/{kind}.log",
    conda:
        ENVIRONMENT
    threads: JOBS.campaign_threads
    resources:
        **JOBS.bench_resources,
    params:
        options=JOBS.campaign,
        after=inputs.stored_digest(),
    shell:
        "limbench bench {params.options:q} |& tee {log:q}"
