"""What the tests of shared machines have in common."""

import json
import os
import pty
import select
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pytest
from driver import BINARY, DEADLINE_S, Finished, Ksweep

CPU = ["--backend", "cpu"]
OPENCL = ["--backend", "opencl"]


def measurements(folder: Path) -> list[dict[str, Any]]:
    """The journal's whole lines that are measurements, even while it is being written."""
    journal = folder / "journal.jsonl"
    lines = journal.read_text().split("\n")[:-1] if journal.exists() else []
    return [record for record in map(json.loads, lines) if record["record"] == "measurement"]


def edit_journal(folder: Path, change: Any) -> None:
    """Calls `change` on each measurement, which it may alter."""
    journal = folder / "journal.jsonl"
    records = [json.loads(line) for line in journal.read_text().splitlines()]
    for record in records:
        if record["record"] == "measurement":
            change(record)
    journal.write_text("".join(json.dumps(record) + "\n" for record in records))


def edit_device(folder: Path, **facts: str) -> None:
    run = json.loads((folder / "run.json").read_text())
    run["devices"][0] |= facts
    (folder / "run.json").write_text(json.dumps(run))


def cut_short(folder: Path, kept: int) -> None:
    """Leaves the journal as a kill would, in the middle of the line after `kept` measurements."""
    journal = folder / "journal.jsonl"
    lines = journal.read_text().splitlines(keepends=True)
    end = len(lines) - len(measurements(folder)) + kept
    journal.write_text("".join(lines[:end]) + lines[end][:20])


def processes_of(ksweep: Ksweep) -> list[int]:
    """The living processes that this test started, however indirectly."""
    mark = f"KSWEEP_LOCKS={ksweep.environment['KSWEEP_LOCKS']}\0".encode()
    found = []
    for path in Path("/proc").glob("[0-9]*/environ"):
        try:
            found += [int(path.parent.name)] if mark in path.read_bytes() else []
        except OSError:
            continue
    return found


def read_until(process: subprocess.Popen[str], words: str) -> str:
    """The first line of its standard error that holds the words."""
    for line in process.stderr:
        if words in line:
            return line
    raise AssertionError(f"it ended without saying '{words}'")


class Terminal:
    """A terminal for a run's standard error, on which it shows each step as it begins."""

    def __enter__(self) -> "Terminal":
        self.screen, self.device = pty.openpty()
        return self

    def __exit__(self, *_: object) -> None:
        os.close(self.screen)
        os.close(self.device)

    def read_until(self, words: str) -> None:
        shown = b""
        while words.encode() not in shown:
            assert select.select([self.screen], [], [], DEADLINE_S)[0], shown
            shown += os.read(self.screen, 4096)


def with_own_mounts(ksweep: Ksweep, script: str) -> Finished:
    """Runs a shell script whose mounts nobody else sees; $KSWEEP is the binary."""
    unshare = ["unshare", "--mount"] + (["--map-root-user"] if os.geteuid() else [])
    trial = [*unshare, "mount", "-t", "tmpfs", "none", ksweep.folder]
    if not shutil.which("unshare") or subprocess.run(trial, capture_output=True).returncode:
        pytest.skip("cannot mount in a namespace here")
    process = subprocess.run(
        [*unshare, "sh", "-ec", script],
        cwd=ksweep.folder,
        env=ksweep.environment | {"KSWEEP": str(BINARY)},
        capture_output=True,
        text=True,
        timeout=DEADLINE_S,
    )
    assert process.returncode == 0, process.stdout + process.stderr
    return process


@contextmanager
def public_folder() -> Iterator[Path]:
    """A sticky folder that every user can reach and write, with a short path."""
    with tempfile.TemporaryDirectory(dir="/tmp", prefix="ksweep-test-") as name:
        os.chmod(name, 0o1777)
        yield Path(name)
