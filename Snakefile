# build -> check -> figures, tables and the report. Measuring happens only when asked for:
#
#   snakemake --cores all                                     draw the stored runs
#   snakemake --cores all measure --config experiment=field   store a new run
#   snakemake --cores all profile --config experiment=field   the same, with Nsight's counters
#
# A stored run is source data. No rule lists one as its output, so Snakemake never deletes one.

from limbench.analysis import plan
from limbench.harness import paths, pipeline
from limbench.harness.errors import UsageError
from limbench.harness.pipeline import LIMBENCH

try:
    SETTINGS = pipeline.settings(config)
    EXPERIMENTS, PEERS = SETTINGS["experiment"], SETTINGS["peers"]
    CHECKED = pipeline.markers("check", EXPERIMENTS)
    COUNTED = pipeline.markers("sass", plan.sass_experiments())
    DRAWN = plan.outputs(paths.RESULTS)
except UsageError as error:
    sys.exit(f"limbench: {error}")


# Drawing does not wait on the checks: with --keep-going, a wrong variant fails the job but does
# not cost the others their figures.
rule all:
    input:
        CHECKED,
        DRAWN,


rule build:
    output:
        "build/build/{digest}/{experiment}/{variant}.txt",
    threads: 8
    params:
        cells=pipeline.arguments,
    shell:
        "{LIMBENCH} build {params.cells:q} --jobs {threads} > {output:q}"


rule check:
    input:
        pipeline.build_marker,
    output:
        "build/check/{digest}/{experiment}/{variant}.json",
    threads: 8
    params:
        cells=pipeline.arguments,
    shell:
        "{LIMBENCH} check {params.cells:q} --jobs {threads} --json > {output:q}"


rule sass:
    output:
        "build/sass/{digest}/{experiment}/{variant}.json",
    threads: 8
    params:
        cells=pipeline.arguments,
    shell:
        "{LIMBENCH} sass {params.cells:q} --jobs {threads} --format json > {output:q}"


rule draw:
    input:
        plan.files(),
        pipeline.drawing_inputs(),
        counts=COUNTED,
    output:
        DRAWN,
    params:
        gpu=[f"--gpu={name}" for name in SETTINGS["gpu"]],
    shell:
        "{LIMBENCH} report {params.gpu:q} {input.counts:q}"


# These take every core, so that no other job disturbs the CPU baseline. bench builds and checks
# each cell itself, so that one variant's failure does not cost the others their figures.
rule measure:
    threads: workflow.cores
    params:
        commands=lambda _: pipeline.bench_commands(EXPERIMENTS, PEERS),
    shell:
        "{params.commands}"


use rule measure as profile with:
    params:
        commands=lambda _: pipeline.bench_commands(EXPERIMENTS, PEERS, "--profile"),
