"""Locks, busy devices, several devices, and the limits that others set on a run."""

import json
import os
import pwd
import re
import shutil
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from itertools import groupby

import pytest
from driver import BINARY, Ksweep, Results, parse_csv, wait_until
from lab import (
    CPU,
    OPENCL,
    Terminal,
    cut_short,
    measurements,
    public_folder,
    read_until,
    with_own_mounts,
)

CORES = sorted(os.sched_getaffinity(0))
TWINS = {"POCL_DEVICES": "pthread pthread"}


@contextmanager
def between_restarts(ksweep, *flags, env=None):
    """A run that has measured once, and now sits on its device until it is killed."""
    out = ksweep.folder / "sitter"
    settings = ["--restarts", 2, "--set", "spacing=5min"]
    command = ["run", "test.yaml", *flags, *settings, "--out", out]
    env = (env or {}) | {"TERM": "xterm"}
    with (
        Terminal() as terminal,
        ksweep.started(*command, env=env, stderr=terminal.device) as process,
    ):
        terminal.read_until("restart 2 of 2")
        yield process


@contextmanager
def on_cores(cores):
    os.sched_setaffinity(0, cores)
    try:
        yield
    finally:
        os.sched_setaffinity(0, CORES)


def test_backends_share_a_devices_lock(ksweep, backend, devices):
    others = {each["backend"] for each in devices if each["kind"] == backend.kind} - {backend.name}
    if not others:
        pytest.skip("only one backend has such a device")
    path = ksweep.experiment("source: [twice.cu, twice.cl, twice.comp, twice.c]")
    other = ["--backend", (max if backend.name == "opencl" else min)(others)]
    other += ["--device", backend.kind]
    with (
        between_restarts(ksweep, *backend.flags) as first,
        ksweep.started("run", path, *other, "--out", "out") as second,
    ):
        line = read_until(second, "Waiting for")
        print(line)
        assert f"process {first.pid}: ksweep run test.yaml" in line
        assert second.poll() is None and not measurements(ksweep.folder / "out")
        first.kill()
        assert second.wait() == 0
    assert Results(ksweep.folder / "out", None).row()["status"] == "ok"


def test_runs_take_turns_restart_by_restart(ksweep):
    path = ksweep.experiment("source: spy.c\nkernel: logs\nrestarts: 4\nspacing: 0.3s")
    spy = ksweep.write("calls", "")
    with ExitStack() as stack:
        command = ["run", path, "--set"]
        env = {"SPY": str(spy)}
        first = stack.enter_context(ksweep.started(*command, "n=1", env=env))
        wait_until(spy.read_text)
        first.send_signal(signal.SIGSTOP)
        second = stack.enter_context(ksweep.started(*command, "n=2", env=env))
        read_until(second, "Waiting for")
        first.send_signal(signal.SIGCONT)
        assert first.wait() == second.wait() == 0
    calls = sorted((int(x[2]), x[0], x[1]) for x in map(str.split, spy.read_text().splitlines()))
    workers = [key for key, _ in groupby(call[1:] for call in calls)]
    assert len(workers) == len(set(workers)) == 8, "two workers' calls were mingled"
    assert len(list(groupby(n for _, n in workers))) >= 4


def test_a_waiting_run_can_be_interrupted(ksweep):
    path = ksweep.experiment()
    with between_restarts(ksweep, *CPU), ksweep.started("run", path, *CPU) as second:
        read_until(second, "Waiting for")
        second.send_signal(signal.SIGINT)
        assert second.wait() == 130


@pytest.mark.skipif(len(CORES) < 2, reason="needs two cores")
def test_runs_on_different_cores_do_not_wait(ksweep):
    path = ksweep.experiment()
    with on_cores(CORES[:1]), between_restarts(ksweep, *CPU), on_cores(CORES[1:2]):
        assert "Waiting" not in ksweep("run", path, *CPU).stderr


def test_a_lock_that_cannot_be_made_is_a_warning(ksweep):
    results = ksweep.run(ksweep.experiment(), *CPU, env={"KSWEEP_LOCKS": "test.yaml"})
    assert "will not take turns" in results.process.stderr and results.row()["status"] == "ok"


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can act as two users")
def test_two_users_with_read_only_homes_share_a_lock_and_a_cache():
    """As the accounts nobody and daemon, which every Debian has."""
    with public_folder() as folder, ExitStack() as stack:
        path = Ksweep(folder, {}).experiment()
        shutil.copy(BINARY, folder / "ksweep")
        for each in folder.iterdir():
            each.chmod(0o755)
        (folder / "home").mkdir(0o555)
        (folder / "cache").mkdir()
        (folder / "cache").chmod(0o1777)
        env = {"PATH": "/usr/bin:/bin", "HOME": folder / "home", "TMPDIR": folder}
        env["KSWEEP_LOCKS"] = folder

        def start(user, umask, *flags, stderr=subprocess.PIPE, **more):
            process = subprocess.Popen(
                [folder / "ksweep", "run", path, *flags],
                cwd=folder,
                env=env | more,
                user=user,
                group=pwd.getpwnam(user).pw_gid,
                extra_groups=[],
                umask=umask,
                stdout=subprocess.DEVNULL,
                stderr=stderr,
                text=True,
            )
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        terminal = stack.enter_context(Terminal())
        slowly = [*CPU, "--restarts=2", "--set=spacing=5min", "--out=a"]
        first = start(
            "nobody", 0o022, *slowly, stderr=terminal.device, KSWEEP_CACHE=folder / "cache"
        )
        terminal.read_until("restart 2 of 2")
        cached = {each: each.stat().st_ino for each in (folder / "cache").iterdir()}
        second = start("daemon", 0o077, *CPU, "--out=b", KSWEEP_CACHE=folder / "cache")
        assert f"nobody (process {first.pid}" in read_until(second, "Waiting for")
        first.kill()
        assert second.wait() == 0
        assert cached == {each: each.stat().st_ino for each in (folder / "cache").iterdir()} != {}

        assert start("daemon", 0o077, *OPENCL, "--device=cpu", "--out=c").wait() == 0
        assert Results(folder / "c", None).row()["status"] == "ok"
        assert not list((folder / "home").iterdir())


@contextmanager
def stranger_on(ksweep, backend):
    """Yields a function that ends the programs which are using the device, lock or no lock."""
    with ExitStack() as stack:
        if backend.kind == "gpu":
            elsewhere = {"KSWEEP_LOCKS": str(ksweep.folder / "other-locks")}
            stack.enter_context(between_restarts(ksweep, *backend.flags, env=elsewhere))
            time.sleep(1.5)  # for its second worker to open the device
        for _ in CORES if backend.kind == "cpu" else ():
            hog = stack.enter_context(subprocess.Popen([sys.executable, "-c", "while True: pass"]))
            stack.callback(hog.kill)
        yield stack.close


@pytest.mark.alone
@pytest.mark.backends("cuda", "cpu")
def test_waiting_for_an_idle_device(ksweep, backend):
    path = ksweep.experiment()
    with stranger_on(ksweep, backend) as end_stranger:
        impatient = ksweep.run(path, *backend.flags, "--wait-idle", "0.3s")
        assert "still busy" in impatient.process.stderr and impatient.row()["status"] == "ok"
        patient = ["run", path, *backend.flags, "--wait-idle", "5s", "--out", "out"]
        with ksweep.started(*patient) as process:
            print(read_until(process, "Another program is using"))
            assert not measurements(ksweep.folder / "out")
            end_stranger()
            errors = process.stderr.read()
            assert process.wait() == 0
    if "still busy" in errors:
        pytest.skip("other programs really were using the device")
    assert "busy_device" not in Results(ksweep.folder / "out", None).row()["warnings"]


@pytest.mark.alone
def test_nvml_sees_another_process(ksweep, backend):
    if backend.kind != "gpu":
        pytest.skip("NVML needs an NVIDIA GPU")
    path = ksweep.experiment()
    with stranger_on(ksweep, backend):
        results = ksweep.run(path, *backend.flags)
    print(results.process.stdout, results.process.stderr)
    assert "busy_device" in results.row()["warnings"] and "--wait-idle" in results.process.stderr


@pytest.mark.backends("cuda")
def test_cuda_visible_devices_is_respected(ksweep, backend):
    listed = parse_csv(ksweep("devices", "--csv", env={"CUDA_VISIBLE_DEVICES": ""}).stdout)
    assert [each["kind"] for each in listed if each["uuid"]] == []


@pytest.mark.sanitized
def test_all_devices_side_by_side(ksweep):
    path = ksweep.experiment("params: {n: [10, 20]}\nrestarts: 2")
    env = {"POCL_DEVICES": "pthread basic"}
    listed = parse_csv(ksweep("devices", "--csv", env=env).stdout)
    names = {each["name"] for each in listed if each["backend"] in ("opencl", "cpu")}
    results = ksweep.run(path, "--backend=opencl,cpu", "--device=all", env=env)
    assert len(names) >= 3 and len(results.rows) == len(results.where(status="ok")) == 2 * len(
        names
    )
    for name in names:
        assert name in (results.folder / "report.md").read_text()
        assert len([each for each in results.samples if each["device"] == name]) == 20
    assert len({row["case"] for row in results.where(backend="opencl")}) == 2
    cut_short(results.folder, 5)
    ksweep("resume", results.folder, env=env)
    assert {row["restarts"] for row in results.rows} == {"2"}
    assert {each["name"] for each in results.provenance["devices"]} == names


def test_devices_of_one_model_are_told_apart(ksweep):
    path = ksweep.experiment("args: [src, dst, int: n - 1]")
    results = ksweep.run(path, *OPENCL, "--device=all", env=TWINS, status=1)
    assert len({row["device"] for row in results.rows}) == len(results.rows) >= 2
    assert len(list(results.folder.glob("logs/*.log"))) == len(results.rows)


def test_each_device_gets_the_cases_of_its_own_limits(ksweep):
    path = ksweep.experiment("params: {n: 100 * device.compute_units}")
    env = {"POCL_DEVICES": "pthread basic"}
    listed = parse_csv(ksweep("devices", "--csv", env=env).stdout)
    wanted = {x["name"]: 100 * int(x["compute_units"]) for x in listed if x["backend"] == "opencl"}

    def planned(choice):
        rows = parse_csv(ksweep("plan", path, "--csv", *OPENCL, "--device", choice, env=env).stdout)
        return {row["device"]: int(row["n"]) for row in rows}

    assert planned("all") == wanted
    for index, name in enumerate(wanted):
        assert planned(index) == planned(name[:9]) == {name: wanted[name]}


CGROUP_FILES = {
    "v2": """echo 100000 100000 >cpu.max; echo 1342177280 >memory.max
        printf 'anon 0\\nfile 1200000000\\nshmem 1073741824\\n' >memory.stat""",
    "v1": """mkdir cpu memory; echo 1342177280 >memory/memory.limit_in_bytes
        printf 'shmem 9\\ntotal_rss 0\\ntotal_shmem 1073741824\\n' >memory/memory.stat
        echo 100000 | tee cpu/cpu.cfs_quota_us >cpu/cpu.cfs_period_us""",
}


@pytest.mark.parametrize("version", CGROUP_FILES)
def test_cgroup_limits(ksweep, version):
    """The limits are files of our own over /sys/fs/cgroup, so nothing would enforce them."""
    with open("/proc/self/cgroup") as groups:
        if not re.search("^0::" if version == "v2" else ":memory:", groups.read(), re.MULTILINE):
            pytest.skip(f"this system does not use cgroups {version}")
    ksweep.experiment("params: {n: [1000, 2^24]}\nlaunch: {threads: [1, 2]}\nsource: twice.c")
    script = f"""
        mount -t tmpfs none /sys/fs/cgroup
        (cd /sys/fs/cgroup; {CGROUP_FILES[version]})
        $KSWEEP run test.yaml --out out"""
    with_own_mounts(ksweep, script)
    results = Results(ksweep.folder / "out", None)
    assert results.row(n=1000, threads=1)["status"] == "ok"
    assert "1 cores allowed" in results.row(n=1000, threads=2)["reason"]
    large = results.row(n=2**24, threads=1)
    assert large["status"] == "invalid" and "256 MiB is free" in large["reason"]


@pytest.mark.parametrize("sharers, caches", [("0-4095", 1), ("$core", 2)])
def test_every_dies_cache_counts(ksweep, sharers, caches):
    """No rate is too high for bytes that fit in the caches, so `least_us` shows their size."""
    cores = sorted(os.sched_getaffinity(0))[:2]
    ksweep.experiment("source: twice.c\nwork: {bytes: 2^30}")
    script = f"""
        mount -t tmpfs none /sys/devices/system/cpu
        for core in {cores[0]} {cores[-1]}; do
            cache=/sys/devices/system/cpu/cpu$core/cache/index3 && mkdir -p $cache
            echo 1024K >$cache/size && echo {sharers} >$cache/shared_cpu_list
        done
        taskset -c {cores[0]},{cores[-1]} $KSWEEP run test.yaml --out out"""
    with_own_mounts(ksweep, script)
    case = json.loads((ksweep.folder / "out/journal.jsonl").read_text().splitlines()[1])
    uncached = 2**30 - min(caches, len(cores)) * 2**20
    assert case["least_us"] == pytest.approx(uncached / (256e3 * len(cores)))
