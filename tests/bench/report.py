"""Times `ksweep report` on made-up results, figures included. Run it alone, or through `run`."""

import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))

from driver import BINARY
from folders import Case, write_folder

RUNS = 5
TARGET_S = 5
JOINED_TARGET_S = 10

EVERY_KIND = """
    plots:
      - {kind: line, x: block, by: variant}
      - {kind: heatmap, x: block, y: U}
      - {kind: bar, x: variant}
      - {kind: samples}
    baseline: variant == v0
    tables: [{rows: [U, block], columns: variant, value: speedup, mean: geometric}]
    claims:
      - holds: time_us > 1
"""


def sweep(variants: int, unrolls: int, blocks: int) -> list[Case]:
    noise = random.Random(1)
    return [
        Case(
            {"variant": f"v{variant}", "U": unroll, "block": block},
            (12 + variant + 900 / (block * unroll) + block * unroll / 2500) * noise.gauss(1, 0.01),
        )
        for variant in range(variants)
        for unroll in range(1, unrolls + 1)
        for block in range(32, 32 * blocks + 1, 32)
    ]


def seconds_to_report(cases: list[Case], experiment: str) -> tuple[float, int]:
    """The median time, and the number of figures."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = write_folder(Path(scratch) / "results", cases, experiment)
        times = []
        for _ in range(RUNS):
            shutil.rmtree(folder / "figures", ignore_errors=True)
            start = time.perf_counter()
            subprocess.run([BINARY, "report", folder], check=True, stdout=subprocess.DEVNULL)
            times.append(time.perf_counter() - start)
        return statistics.median(times), len(list(folder.glob("figures/*.png")))


def seconds_to_join(runs: int) -> float:
    with tempfile.TemporaryDirectory() as scratch:
        for number in range(runs):
            write_folder(Path(scratch) / f"runs/{number}", sweep(1, 8, 32))
        times = []
        for out in range(RUNS):
            command = [BINARY, "report", f"{scratch}/runs", "--out", f"{scratch}/{out}"]
            start = time.perf_counter()
            subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
            times.append(time.perf_counter() - start)
        return statistics.median(times)


def main() -> None:
    cores = sorted(os.sched_getaffinity(0))[:2]
    os.sched_setaffinity(0, cores)
    print(f"ksweep report on {len(cores)} cores, median of {RUNS} runs, six restarts a case")
    for name, cases, experiment in [
        ("256 cases, figures chosen", sweep(1, 8, 32), "title: Small"),
        ("10,000 cases, figures chosen", sweep(4, 50, 50), "title: Large"),
        ("10,000 cases, every kind of plot", sweep(4, 50, 50), EVERY_KIND),
    ]:
        seconds, figures = seconds_to_report(cases, experiment)
        verdict = f"target {TARGET_S} s: {'met' if seconds < TARGET_S else 'MISSED'}"
        if not figures:
            verdict = "no verdict, since gnuplot drew nothing"
        target = f"; {verdict}" if len(cases) >= 10_000 else ""
        print(f"{name}: {seconds:.2f} s, figures: {figures}{target}")
    seconds = seconds_to_join(100)
    verdict = "met" if seconds < JOINED_TARGET_S else "MISSED"
    print(f"100 runs of 256 cases: {seconds:.2f} s; target {JOINED_TARGET_S} s: {verdict}")


if __name__ == "__main__":
    main()
