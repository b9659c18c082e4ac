"""The runner's own time and memory as the number of cases grows."""

import shutil
from functools import cache
from statistics import median

import process
from harness import EXPERIMENTS, Harness, Run
from outcome import Failed, Outcome

RESTARTS = 6
FEWEST = 10
# "Flat": the cost of a case in the large run over that in the small one.
FLAT = 1.5


def sizes(harness: Harness) -> tuple[int, int]:
    return (200, 2000) if harness.is_quick else (1000, 100_000)


def run_trivial(harness: Harness, cases: int, ints: int = 1) -> Run:
    return harness.run(
        "trivial.yaml",
        harness.device("cpu"),
        {"cases": cases, "n": ints, "restarts": RESTARTS},
        cases,
        status="unverified",
        watch_memory=True,
    )


@cache
def large_run(harness: Harness) -> Run:
    return run_trivial(harness, sizes(harness)[1])


def overhead(harness: Harness, outcome: Outcome) -> None:
    small, large = sizes(harness)
    seconds = {
        cases: median(run_trivial(harness, cases).seconds for _ in range(harness.runs))
        for cases in (FEWEST, small)
    }
    seconds[large] = large_run(harness).seconds
    for cases in seconds:
        outcome.add(f"{cases:,} cases, whole process", seconds[cases], "s")
    cost_ms = {
        cases: 1e3 * (seconds[cases] - seconds[FEWEST]) / (cases - FEWEST) / RESTARTS
        for cases in (small, large)
    }
    for cases in cost_ms:
        outcome.at_most(2, f"a case and restart, of {cases:,}", cost_ms[cases], "ms")
    outcome.at_most(FLAT, "growth of that cost", cost_ms[large] / cost_ms[small], "x")
    outcome.note(f"{RESTARTS} restarts, no spacing; costs are beyond the run of {FEWEST} cases")


def memory(harness: Harness, outcome: Outcome) -> None:
    outcome.at_most(300, f"{sizes(harness)[1]:,} cases", large_run(harness).peak_mb, "MB")
    mib = 16 if harness.is_quick else 512
    outcome.add(f"{FEWEST} cases", run_trivial(harness, FEWEST).peak_mb, "MB")
    run = run_trivial(harness, FEWEST, ints=mib * 2**20 // 4)
    outcome.at_most(300, f"{FEWEST} cases with a buffer of {mib} MiB", run.peak_mb, "MB")
    outcome.note(f"the supervisor's peak resident size, over {RESTARTS} restarts and the report")


def plan(harness: Harness, outcome: Outcome) -> None:
    command = [harness.ksweep, "plan", EXPERIMENTS / "million.yaml", "--count"]
    runs = [process.run(command, harness.timeout_s, watch_memory=True) for _ in range(harness.runs)]
    if any(run.output.split() != ["1000000"] for run in runs):
        raise Failed(f"it counted {runs[0].output.strip()}")
    outcome.at_most(1, "whole process", median(run.seconds for run in runs), "s")
    outcome.at_most(100, "peak resident size", max(run.peak_mb for run in runs), "MB")


def costs_at(harness: Harness, cases: int) -> dict[str, process.Finished]:
    folder = harness.new_folder()
    caches = process.empty_caches(folder)

    def ksweep(*words: object) -> process.Finished:
        return process.run([harness.ksweep, *words], harness.timeout_s, caches, folder, True)

    experiment = [EXPERIMENTS / "trivial.yaml", "--set", f"cases={cases}"]
    run = ["run", *experiment, "--restarts", 2]
    costs = {"plan": ksweep("plan", *experiment), "run": ksweep(*run, "--out", "whole")}
    shutil.copytree(folder / "whole", folder / "cut")
    journal = folder / "cut/journal.jsonl"
    journal.write_text("".join(journal.read_text().splitlines(keepends=True)[: -cases // 2]))
    costs["resume"] = ksweep("resume", "cut")
    costs["compare"] = ksweep("compare", "whole", "cut")
    for shard in "12":
        ksweep(*run, "--shard", f"{shard}/2", "--out", shard)
    return costs | {"merge": ksweep("merge", "1", "2", "--out", "merged")}


def growth(harness: Harness, outcome: Outcome) -> None:
    small, large = (200, 2000) if harness.is_quick else (10_000, 100_000)
    few, many = costs_at(harness, small), costs_at(harness, large)
    for command in few:
        for cases, cost in {small: few[command], large: many[command]}.items():
            outcome.add(f"{command}, {cases:,} cases", cost.seconds, "s")
            outcome.add(f"{command}, {cases:,} cases, peak", cost.peak_mb, "MB")
        slower = many[command].seconds / few[command].seconds
        outcome.at_most(FLAT * large / small, f"{command}, growth of time", slower, "x")
    outcome.note(
        "two restarts; resume measures a quarter; merge joins two shards; reports included"
    )
