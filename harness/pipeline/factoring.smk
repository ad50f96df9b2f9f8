# One turn of `limbench factor` on a cluster's GPU node. factoring.py submits as many as it takes.

from limbench.harness.pipeline import factoring

TURN = factoring.Turn.load(config["turn"], config["cluster"])


# The command's exit status is the output, so that only the loss of the node fails the job.
rule factor:
    output:
        str(TURN.status),
    log:
        answers=str(TURN.answers),
        messages=str(TURN.messages),
    threads: TURN.nodes.cores
    resources:
        **TURN.resources,
    retries: 3
    params:
        command=TURN.command(),
    shell:
        "status=0; {params.command:q} > {log.answers:q} 2> {log.messages:q} || status=$?;"
        " echo $status > {output:q}"
