"""`submit` on a real Slurm, which each test run starts on loopback and stops again."""

import os
import re
import shutil
import socket
import subprocess
import time
from collections import Counter
from contextlib import ExitStack

import pytest
from driver import ROOT, Results
from lab import measurements, public_folder

PATH = os.environ["PATH"] + ":/usr/sbin"
PATIENCE_S = 120


def free_ports(count):
    with ExitStack() as stack:
        servers = [
            stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)
        ]
        return [server.getsockname()[1] for server in servers]


class Cluster:
    def __init__(self, folder):
        self.folder = folder
        self.env = {"PATH": PATH, "SLURM_CONF": str(folder / "slurm.conf")}

    def __call__(self, *command):
        return subprocess.run(command, env=self.env, capture_output=True, text=True).stdout

    def logs(self):
        return "\n".join(path.read_text()[-2000:] for path in self.folder.glob("*.log"))

    def await_(self, condition, seconds=PATIENCE_S):
        deadline = time.monotonic() + seconds
        while not condition():
            if time.monotonic() > deadline:
                return False
            time.sleep(0.2)
        return True

    def start(self, stack, *command):
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        daemon = stack.enter_context(subprocess.Popen(command, env=self.env, **quiet))
        stack.callback(daemon.terminate)

    def drain(self):
        self("scancel", "--partition=lab")
        self.await_(lambda: not self("squeue", "-h"), 30)


@pytest.fixture
def slurm():
    for program in ("munged", "slurmctld", "slurmd", "sbatch"):
        if not shutil.which(program, path=PATH):
            pytest.skip(f"no Slurm: {program} is not installed")
    if os.geteuid() != 0:
        pytest.skip("no Slurm: only root can start slurmd")
    with public_folder() as folder, ExitStack() as stack:
        cluster = Cluster(folder)
        settings = (ROOT / "tests/e2e/lab/slurm.conf").read_text()
        (folder / "slurm.conf").write_text(settings.format(folder=folder, ports=free_ports(3)))
        (folder / "munge.key").touch(0o600)
        (folder / "munge.key").write_bytes(os.urandom(128))
        files = [f"--{kind}-file={folder}/munge.{kind}" for kind in ("key", "pid", "seed", "log")]
        cluster.start(stack, "munged", "-F", "--force", f"--socket={folder}/munge.socket", *files)
        cluster.await_((folder / "munge.socket").exists, 10)
        cluster.start(stack, "slurmctld", "-D")
        for node in ("one", "two"):
            cluster.start(stack, "slurmd", "-D", "-N", node)
        states = ["sinfo", "-h", "-N", "-p", "lab", "-o", "%T"]
        are_up = cluster.await_(lambda: cluster(*states).split() == ["idle"] * 2)
        assert are_up, f"Slurm's nodes did not come up\n{cluster.logs()}"
        stack.callback(cluster.drain)
        yield cluster


def test_an_array_with_a_requeued_and_a_timed_out_task(ksweep, slurm):
    path = ksweep.experiment("""
        source: spy.c
        kernel: held_in_second_restart
        params: {n: {from: 1, to: 12}}
        restarts: 3""")
    refused = ksweep("submit", path, "--out", "refused", env=slurm.env, status=3)
    assert "partition" in refused.stderr

    # The nodes share this machine's cores, so each gets the lock that a real node would have.
    hold, out = ksweep.write("hold", ""), ksweep.folder / "out"
    profile = ksweep.write("profile", 'KSWEEP_LOCKS+="/$SLURMD_NODENAME"\n')
    env = slurm.env | {"SPY": str(hold), "BASH_ENV": str(profile)}
    command = ["submit", path, "--shards=2", "--out", out, "--", "--partition=lab", "--time=10"]
    array = re.search(r"Job (\d+)", ksweep(*command, env=env).stdout)[1]
    assert slurm.await_(lambda: len(hold.read_text().split()) == 2), slurm.logs()
    assert sorted(slurm("squeue", "-h", "-t", "running", "-o", "%N").split()) == ["one", "two"]
    folders = [out / "shards/1", out / "shards/2"]
    kept = [measurements(folder) for folder in folders]
    assert all(kept)

    slurm("scontrol", "requeue", f"{array}_1")
    slurm("scancel", "--batch", "--signal=USR1", f"{array}_2")  # as before a time limit
    assert slurm.await_(lambda: not slurm("squeue", "-h", "-t", "running,completing"))
    assert not (out / "results.csv").exists()
    hold.unlink()
    assert slurm.await_(lambda: not slurm("squeue", "-h")), slurm("squeue") + slurm.logs()

    for folder, before in zip(folders, kept, strict=True):
        after = measurements(folder)
        assert after[: len(before)] == before and len(after) == 3 * len(before)
        assert set(Counter((x["case"], x["restart"]) for x in after).values()) == {1}
        assert len(Results(folder, None).provenance["resumed"]) == 1
    rows = Results(out, None).rows
    assert [(row["status"], row["restarts"]) for row in rows] == [("ok", "3")] * 12


def test_shards_get_their_cores_and_keep_within_the_array_limit(ksweep, slurm):
    path = ksweep.experiment(
        "source: twice.c\nparams: {n: {from: 1, to: 12}}\nlaunch: {threads: 2}"
    )
    out = ksweep.folder / "out"
    command = ["submit", path, "--shards=5", "--jobs=1", "--out", out, "--", "--partition=lab"]
    array = re.search(r"Job (\d+)", ksweep(*command, "--hold", env=slurm.env).stdout)[1]
    assert slurm("squeue", "-h", "-r", "-j", array, "-o", "%C").split() == ["2", "2"]
    slurm("scontrol", "release", ",".join(slurm("squeue", "-h", "-o", "%F").split()))
    assert slurm.await_(lambda: not slurm("squeue", "-h")), slurm("squeue") + slurm.logs()
    assert [row["status"] for row in Results(out, None).rows] == ["ok"] * 12
