# build -> check -> figures, tables and the report. Measuring happens only when asked for:
#
#   snakemake --cores all                                     draw the stored runs
#   snakemake --cores all measure --config experiment=field   store a new run
#   snakemake --cores all profile --config experiment=field   the same, with Nsight's counters
#
# A stored run is source data. No rule lists one as its output, so Snakemake never deletes one.

from limbench.analysis import plan
from limbench.harness import paths, pipeline, store
from limbench.harness.errors import UsageError
from limbench.harness.pipeline import LIMBENCH

EXPERIMENTS = pipeline.listed(config, "experiment", "quick")
PEERS = pipeline.listed(config, "peers")

try:
    CHECKED = pipeline.markers("check", EXPERIMENTS)
    COUNTED = pipeline.markers("sass", plan.sass_experiments())
    DRAWN = plan.outputs(paths.RESULTS)
except UsageError as error:
    sys.exit(f"limbench: {error}")


rule draw:
    input:
        CHECKED,
        plan.files(),
        paths.CONFIGS / "colours.yaml",
        sorted((paths.PACKAGE / "analysis").glob("**/*.py")),
        sorted((paths.PACKAGE / "analysis").glob("**/*.html")),
        [file for run in store.directories(paths.RESULTS) for file in sorted(run.iterdir())],
        counts=COUNTED,
    output:
        DRAWN,
    params:
        gpu=[f"--gpu={name}" for name in pipeline.listed(config, "gpu")],
    shell:
        "{LIMBENCH} report {params.gpu:q} {input.counts:q}"


rule checks:
    input:
        CHECKED,


rule build:
    output:
        "build/build/{digest}/{experiment}/{variant}.txt",
    threads: 8
    shell:
        "{LIMBENCH} build {wildcards.variant:q} --experiment {wildcards.experiment:q} -j {threads}"
        " > {output:q}"


rule check:
    input:
        lambda wildcards: pipeline.marker("build", wildcards.experiment, wildcards.variant),
    output:
        "build/check/{digest}/{experiment}/{variant}.json",
    threads: 8
    shell:
        "{LIMBENCH} check {wildcards.variant:q} --experiment {wildcards.experiment:q} -j {threads}"
        " --json > {output:q}"


rule sass:
    output:
        "build/sass/{digest}/{experiment}/{variant}.json",
    threads: 8
    shell:
        "{LIMBENCH} sass {wildcards.variant:q} --experiment {wildcards.experiment:q} -j {threads}"
        " --format json > {output:q}"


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
