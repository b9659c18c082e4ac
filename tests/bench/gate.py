"""How often a gate is wrong on a busy machine, with and without --rerun."""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import process
from harness import CORES, EXPERIMENTS, Harness
from outcome import Failed, Outcome

# Another user's job: it streams through memory, or rests, for random times of up to seconds.
NEIGHBOUR = """
import random, time
data = bytearray(1 << 26)
while True:
    end = time.time() + random.expovariate(1 / 0.7)
    while time.time() < end:
        bytes(data)
    time.sleep(random.expovariate(1 / 0.7))
"""


@contextmanager
def neighbours() -> Iterator[None]:
    jobs = [subprocess.Popen([sys.executable, "-c", NEIGHBOUR]) for _ in range(CORES)]
    try:
        yield
    finally:
        for job in jobs:
            job.kill()
            job.wait()


class Gates:
    """Versions of one kernel with four cases. The slow version has 10% more work in one case."""

    def __init__(self, harness: Harness) -> None:
        self.harness, self.folder = harness, harness.new_folder()
        self.environment = process.empty_caches(self.folder)
        for version, passes in [("same", 20), ("slow", 22)]:
            (self.folder / version).mkdir()
            for name in ("gate.c", "gate.yaml"):
                shutil.copy(EXPERIMENTS / name, self.folder / version)
            (self.folder / version / "passes.h").write_text(f"#define PASSES {passes}\n")

    def measure(self, version: str) -> Path:
        out = self.harness.new_folder()
        command = [self.harness.ksweep, "run", self.folder / version / "gate.yaml", "--out", out]
        process.run(command, self.harness.timeout_s, self.environment)
        return out

    def fails(self, old: Path, new: Path, *flags: str) -> bool:
        command = [self.harness.ksweep, "compare", old, new, "--fail-slower", "5%", "--csv", *flags]
        finished = subprocess.run(
            command, env=os.environ | self.environment, capture_output=True, text=True
        )
        if finished.returncode not in (0, 1, 3):
            raise Failed(finished.stderr)
        return finished.returncode != 0


def gate(harness: Harness, outcome: Outcome) -> None:
    count = 2 if harness.is_quick else 20 * harness.runs
    gates = Gates(harness)
    with neighbours():
        old = gates.measure("same")
        for version, name in [("same", "false alarms"), ("slow", "slowdowns caught")]:
            new, start = gates.measure(version), time.perf_counter()
            share = 100 * sum(gates.fails(old, new, "--rerun") for _ in range(count)) / count
            judge, limit = (outcome.at_most, 1) if version == "same" else (outcome.at_least, 95)
            judge(limit, f"{name} with --rerun, of {count} gates", share, "%")
            outcome.add("the time of such a gate", (time.perf_counter() - start) / count, "s")
            few = max(count // 5, 1)
            failures = sum(gates.fails(old, gates.measure(version)) for _ in range(few))
            outcome.add(f"{name} without it, of {few} gates", 100 * failures / few, "%")
    outcome.note(f"--fail-slower 5%, beside {CORES} other jobs that are each busy half the time")
