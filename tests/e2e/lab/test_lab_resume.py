"""Runs that are killed or run out of room, and `resume`."""

import os
import random
import signal
import time
from collections import Counter

import pytest
from driver import Results, wait_until
from lab import (
    CPU,
    cut_short,
    edit_device,
    edit_journal,
    measurements,
    processes_of,
    with_own_mounts,
)

SWEEP = "params: {n: {from: 1, to: 12}}\nrestarts: 3\nrepetitions: 2\n"
SIGNALS = [signal.SIGKILL, signal.SIGINT, signal.SIGKILL, signal.SIGTERM, signal.SIGHUP]


def assert_whole(folder, cases=12, restarts=3):
    """Every case was measured in every restart exactly once, and nothing else is lying about."""
    counts = Counter((each["case"], each["restart"]) for each in measurements(folder))
    assert len(counts) == cases * restarts and set(counts.values()) == {1}
    rows = Results(folder, None).rows
    assert [(row["status"], row["restarts"]) for row in rows] == [("ok", str(restarts))] * cases
    assert not [*folder.glob("scratch*"), *folder.rglob("*.tmp")]


def unfinished(ksweep, *flags, kept=14):
    folder = ksweep.run(ksweep.experiment(SWEEP), *CPU, *flags).folder
    cut_short(folder, kept)
    return folder


@pytest.mark.parametrize("seed", range(4))
def test_kills_at_seeded_moments_lose_nothing(ksweep, seed):
    draws = random.Random(seed)
    out, scratch = ksweep.folder / "out", ksweep.folder / "elsewhere"
    scratch.mkdir()
    env = {"KSWEEP_SCRATCH": str(scratch)} if seed % 2 else {}
    command = ["run", ksweep.experiment(SWEEP + "isolate: case"), *CPU, "--out", out, "--resume"]
    kept = []
    for _ in range(10):
        number, more = draws.choice(SIGNALS), draws.choice([0, 0, 1, 4])
        enough = len(kept) + more
        with ksweep.started(*command, env=env) as process:
            wait_until(lambda n=enough: len(measurements(out)) >= n or process.poll() is not None)
            time.sleep(draws.uniform(0, 0.04))
            process.send_signal(number)
            process.communicate()
        assert process.returncode in (0, -number, 128 + number)
        wait_until(lambda: not processes_of(ksweep))
        assert measurements(out)[: len(kept)] == kept
        kept = measurements(out)
    assert "Waiting" not in ksweep(*command, env=env).stderr
    assert measurements(out)[: len(kept)] == kept
    assert_whole(out)
    assert not list(scratch.iterdir())


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL], ids=lambda each: each.name)
def test_a_signal_to_every_process_is_no_crash_of_the_case(ksweep, number):
    path = ksweep.experiment("source: spy.c\nkernel: held")
    hold = ksweep.write("hold", "")
    with ksweep.started("run", path, "--out", "out", env={"SPY": str(hold)}) as process:
        wait_until(hold.read_text)
        os.kill(int(hold.read_text()), number)
        process.send_signal(number)
        process.communicate()
    assert not measurements(ksweep.folder / "out")


def test_a_compilers_children_die_with_a_killed_run(ksweep):
    compiler = ksweep.write("cc", "#!/bin/sh\nsleep 1000 &\ntouch started\nwait\n")
    compiler.chmod(0o755)
    with ksweep.started("run", ksweep.experiment(), *CPU, env={"CC": str(compiler)}) as process:
        wait_until((ksweep.folder / "started").exists)
        process.kill()
    wait_until(lambda: not processes_of(ksweep))


@pytest.mark.sanitized
def test_resume_uses_its_own_inputs_and_options(ksweep, backend):
    flags = [*backend.flags, "--only", "n != 2", "--restarts", 2]
    folder = ksweep.run(ksweep.experiment(), *flags, n="1,2,3,4").folder
    cut_short(folder, 4)
    kept = measurements(folder)
    for path in [*ksweep.folder.glob("twice.*"), ksweep.folder / "test.yaml"]:
        path.write_text("edited since")
    moved = folder.rename(ksweep.folder / "moved")
    ksweep("resume", moved)
    assert measurements(moved)[:4] == kept
    assert_whole(moved, cases=3, restarts=2)
    whole = (moved / "journal.jsonl").read_bytes()
    ksweep("resume", moved)
    assert (moved / "journal.jsonl").read_bytes() == whole


def test_resume_completes_a_torn_plan(ksweep):
    folder = unfinished(ksweep)
    journal = folder / "journal.jsonl"
    journal.write_text("".join(journal.read_text().splitlines(keepends=True)[:5]) + '{"rec')
    ksweep("resume", folder)
    assert_whole(folder)


@pytest.mark.sanitized
@pytest.mark.parametrize("fact", ["name", "driver"])
def test_resume_refuses_another_device(ksweep, fact):
    folder = unfinished(ksweep)
    edit_device(folder, **{fact: "of last year"})
    assert "of last year" in ksweep("resume", folder, status=2).stderr
    assert len(measurements(folder)) == 14


def test_resume_refuses_another_timer(ksweep):
    folder = ksweep.run(ksweep.experiment(), *CPU, restarts=2).folder
    edit_journal(folder, lambda record: record.update(timer="cupti"))
    cut_short(folder, 1)
    assert "'cupti'" in ksweep("resume", folder, status=3).stderr
    assert len(measurements(folder)) == 1


def test_resume_refuses_another_compiler_even_after_a_kill(ksweep):
    newer = ksweep.write("newer", '#!/bin/sh\n[ "$1" = --version ] && echo cc 99 || exec cc "$@"\n')
    newer.chmod(0o755)
    folder = ksweep.folder / "out"
    with ksweep.started(
        "run", ksweep.experiment("restarts: 2\nspacing: 1min"), *CPU, "--out", folder
    ):
        wait_until(lambda: measurements(folder))
    wait_until(lambda: not processes_of(ksweep))
    for _ in range(2):
        process = ksweep("resume", folder, status=3, env={"CC": str(newer)})
        assert "would go on with 'cc 99'" in process.stderr and len(measurements(folder)) == 1
    ksweep("resume", folder)
    assert_whole(folder, cases=1, restarts=2)


def test_a_run_that_lacks_restarts_says_that_it_is_unfinished(ksweep):
    folder = unfinished(ksweep)
    assert "unfinished" in ksweep("report", folder).stdout.replace(str(folder), "")
    assert "unfinished" not in ksweep("resume", folder).stdout.replace(str(folder), "")


def test_resume_on_a_machine_that_lacks_something_spoils_no_case(ksweep):
    folder = unfinished(ksweep)
    assert "ran before" in ksweep("resume", folder, status=3, env={"CC": "absent-cc"}).stderr
    ksweep("resume", folder)
    assert_whole(folder)


@pytest.mark.sanitized
def test_resume_refuses_edited_inputs_and_other_folders(ksweep):
    folder = unfinished(ksweep)
    other = ["run", "test.yaml", *CPU, "--set", "n=5", "--out", folder]
    assert "ksweep resume" in ksweep(*other, status=2).stderr
    assert "other options" in ksweep(*other, "--resume", status=2).stderr
    with open(folder / "inputs/twice.c", "a") as source:
        source.write("\n")
    assert "twice.c has changed" in ksweep("resume", folder, status=2).stderr
    assert "not a results folder" in ksweep("resume", ksweep.folder, status=2).stderr


def test_resume_finds_and_checks_a_file_too_large_to_copy(ksweep):
    data = ksweep.folder / "large.raw"
    data.write_bytes(bytes(17 << 20))
    path = ksweep.experiment("""
        buffers:
          src: {type: float, count: 17 << 18, init: {file: large.raw}}
          dst: {type: float, count: n, role: out}
        restarts: 2""")
    folder = ksweep.run(path, *CPU).folder
    cut_short(folder, 1)
    ksweep("resume", folder)
    assert_whole(folder, cases=1, restarts=2)
    data.write_bytes(b"\1" + bytes((17 << 20) - 1))
    assert "large.raw has changed" in ksweep("resume", folder, status=2).stderr


@pytest.mark.parametrize(
    ("size", "sweep", "cases"),
    [("400k", "n: {from: 1, to: 40}", 40), ("1m", "n: [10, 1e6]", 2)],
    ids=["journal", "reference"],
)
def test_a_full_disk_fails_no_case(ksweep, size, sweep, cases):
    ksweep.experiment(f"params: {{{sweep}}}\nrestarts: 3\nrepetitions: 200\ncache: warm")
    script = f"""
        mkdir disk && mount -t tmpfs -o size={size} none disk
        $KSWEEP run test.yaml --backend cpu --out disk/out || echo "status $?"
        cp -r disk/out full
        mount -o remount,size=64m disk
        $KSWEEP resume disk/out >&2
        cp -r disk/out out"""
    process = with_own_mounts(ksweep, script)
    assert "status 3" in process.stdout and "No space left" in process.stderr
    kept = measurements(ksweep.folder / "full")
    assert kept or cases == 2
    assert measurements(ksweep.folder / "out")[: len(kept)] == kept
    assert_whole(ksweep.folder / "out", cases)


def test_two_processes_never_write_one_folder(ksweep):
    path = ksweep.experiment("source: spy.c\nkernel: held")
    hold = ksweep.write("hold", "")
    with ksweep.started("run", path, "--out", "out", env={"SPY": str(hold)}) as process:
        wait_until(hold.read_text)
        for command in (["resume"], ["report"], ["run", path, "--resume", "--out"]):
            assert "another ksweep" in ksweep(*command, "out", status=2).stderr
        ksweep("run", path, "--out", "out", status=2)
        hold.unlink()
        assert process.wait() == 0
    assert_whole(ksweep.folder / "out", cases=1, restarts=1)


@pytest.mark.sanitized
def test_several_files_are_summed_up(ksweep):
    bad = ksweep.write("bad.yaml", "repetitons: 3\n").name
    output = ksweep("run", bad, ksweep.experiment(), *CPU, "--out", "out", status=2).stdout
    refused, well = output.splitlines()[-2:]
    assert "bad.yaml" in refused and "repetitons" in refused
    assert well.split() == ["test.yaml", "all", "well"]
    assert_whole(ksweep.folder / "out/test", cases=1, restarts=1)


def test_files_of_one_name_cannot_share_a_folder(ksweep):
    process = ksweep("run", "a/x.yaml", "b/x.yaml", "--out", "out", "--resume", status=2)
    assert "would share a folder" in process.stderr and not (ksweep.folder / "out").exists()
