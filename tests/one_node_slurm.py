"""A real SLURM of one node, in a temporary directory and on the loopback address alone."""

import getpass
import os
import re
import secrets
import shlex
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

from mock_gpus import compile_mock

ACCOUNT = "paper"
_PROGRAMS = ("munged", "slurmctld", "slurmd", "sbatch", "srun", "squeue", "scontrol", "setpriv")
_SECONDS_TO_START, _SECONDS_TO_STOP = 90, 15

# The node claims more than the machine has, and nothing confines a job, so no cgroup is needed.
_CONFIGURATION = """\
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser={user}
SlurmdUser={user}
AuthInfo=socket={home}/munge.socket
StateSaveLocation={home}/state
SlurmdSpoolDir={home}/spool
SlurmctldPidFile={home}/slurmctld.pid
SlurmdPidFile={home}/slurmd.pid
MailProg=/bin/true
MpiDefault=none
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_Core
SchedulerParameters=batch_sched_delay=0
SlurmdParameters=config_overrides
MessageTimeout=60
MinJobAge=3600
KillWait=2
ReturnToService=2
GresTypes=gpu
NodeName=localhost NodeAddr=127.0.0.1 CPUs=16 RealMemory=64000 Gres={gres}
PartitionName=other Nodes=localhost Default=YES
PartitionName=cpu Nodes=localhost
PartitionName=gpu Nodes=localhost
"""
# SLURM wants a device file for each GPU. It only looks at them.
_DEVICES = ("/dev/null", "/dev/zero")

_WRAPPERS = {
    # The plugin clears SLURM_CONF before it calls srun, which listens for its task's output.
    "srun": 'SLURM_CONF={conf} LD_PRELOAD={preload} exec {srun} "$@"',
    # The plugin sleeps 10 s longer after each look that finds no job ended. This answers late.
    "squeue": 'while [ -n "$({squeue} --noheader)" ]; do sleep 0.3; done; exec {squeue} "$@"',
    # There is no accounting database to confirm the account.
    "sacctmgr": f"echo {ACCOUNT}",
}


def job_records():
    """What the controller remembers of each job."""
    lines = _output("scontrol", "--oneliner", "show", "job").splitlines()
    return [dict(re.findall(r"(\S+?)=(\S*)", line)) for line in lines if "JobId=" in line]


@contextmanager
def running(gpu_types, monkeypatch):
    """Points SLURM's commands at it. Skips the test if SLURM is absent or cannot start."""
    search = os.pathsep.join([*os.get_exec_path(), "/usr/sbin"])
    programs = {name: shutil.which(name, path=search) for name in _PROGRAMS}
    if missing := [name for name, path in programs.items() if path is None]:
        pytest.skip(f"needs {', '.join(missing)}; Debian has them in slurm-wlm and munge")
    with ExitStack() as stack:
        # Not pytest's directory, whose path may be too long for a socket.
        home = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="slurm-", dir="/tmp")))
        preload = compile_mock("hostname.c", home / "hostname.so")
        ports = _configure(home, gpu_types, {**programs, "preload": preload})
        for name in [name for name in os.environ if re.match("SLURM|SBATCH_|SRUN_", name)]:
            monkeypatch.delenv(name)
        monkeypatch.setenv("SLURM_CONF", str(home / "slurm.conf"))
        monkeypatch.setenv("PATH", f"{home / 'bin'}{os.pathsep}{os.environ['PATH']}")
        daemons = {}

        def start(name, *options):
            # The signal reaches the daemon even if pytest is killed.
            command = [programs["setpriv"], "--pdeathsig", "TERM", programs[name], *options]
            with (home / f"{name}.out").open("w") as log:
                env = {**os.environ, "LD_PRELOAD": str(preload)}
                daemons[name] = subprocess.Popen(command, stdout=log, stderr=log, env=env, cwd=home)
            stack.callback(_stop, daemons[name])

        def wait_until(ready):
            if not _soon(lambda: _ended(daemons) or ready(), _SECONDS_TO_START) or _ended(daemons):
                name = next(iter(_ended(daemons)), list(daemons)[-1])
                said = (home / f"{name}.out").read_text().splitlines()[-3:]
                pytest.skip(f"SLURM cannot run here. {name} says: {' '.join(said)}")

        files = (f"--{kind}-file={home}/munge.{kind}" for kind in ("key", "pid", "seed"))
        start("munged", "--foreground", "--force", f"--socket={home}/munge.socket", *files)
        wait_until((home / "munge.socket").exists)
        start("slurmctld", "-D", "-c")
        wait_until(lambda: _listening(ports[0]))
        start("slurmd", "-D", "-N", "localhost")
        wait_until(lambda: "State=IDLE " in _output("scontrol", "--oneliner", "show", "node"))
        assert [_listening(port) for port in ports] == [["127.0.0.1"]] * 2
        stack.callback(_cancel_jobs, programs["squeue"])
        yield


def _configure(home, gpu_types, programs):
    with socket.socket() as first, socket.socket() as second:
        for each in (first, second):
            each.bind(("127.0.0.1", 0))
        ports = [each.getsockname()[1] for each in (first, second)]
    gres = ",".join(f"gpu:{name}:1" for name in gpu_types)
    text = _CONFIGURATION.format(home=home, ports=ports, user=getpass.getuser(), gres=gres)
    (home / "slurm.conf").write_text(text)
    devices = zip(gpu_types, _DEVICES, strict=True)
    (home / "gres.conf").write_text("".join(f"Name=gpu Type={n} File={d}\n" for n, d in devices))
    (home / "munge.key").touch(0o600)
    (home / "munge.key").write_bytes(secrets.token_bytes(128))
    for name in ("state", "spool", "bin"):
        (home / name).mkdir()
    words = {name: shlex.quote(str(path)) for name, path in programs.items()}
    for name, line in _WRAPPERS.items():
        script = f"#!/bin/sh\n{line.format(conf=home / 'slurm.conf', **words)}\n"
        (home / "bin" / name).touch(0o700)
        (home / "bin" / name).write_text(script)
    return ports


def _output(*command):
    return subprocess.run(command, capture_output=True, text=True).stdout


def _listening(port):
    """The addresses at which something listens on this port."""
    rows = (line.split() for line in Path("/proc/net/tcp").read_text().splitlines()[1:])
    places = (row[1].split(":") for row in rows if row[3] == "0A")
    return [socket.inet_ntoa(bytes.fromhex(a)[::-1]) for a, p in places if int(p, 16) == port]


def _ended(daemons):
    return [name for name, process in daemons.items() if process.poll() is not None]


def _soon(condition, seconds):
    deadline = time.monotonic() + seconds
    while not (met := condition()) and time.monotonic() < deadline:
        time.sleep(0.1)
    return met


def _cancel_jobs(squeue):
    """A job would outlive the daemons."""
    _output("scancel", "--user", getpass.getuser())
    _soon(lambda: not _output(squeue, "--noheader"), _SECONDS_TO_STOP)


def _stop(process):
    process.terminate()
    try:
        process.wait(_SECONDS_TO_STOP)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()
