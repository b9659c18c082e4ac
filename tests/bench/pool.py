"""How the compile pool scales from one process to one for each core."""

from dataclasses import replace
from statistics import median

from harness import CORES, Harness
from outcome import Failed, Outcome, Skipped
from sweep import Space

FLAGS = ("--restarts", 1, "--repetitions", 1)


def time_pool(harness: Harness, backend: str, space: Space, jobs: int) -> tuple[float, float]:
    """The seconds of a run from empty caches, and how many of them it saves with full ones."""
    settings, flags = {"cache": "warm"}, (*FLAGS, "--jobs", jobs)
    empty = space.run(harness, backend, settings, *flags)
    full = space.run(harness, backend, settings, *flags, caches=empty.caches)
    if empty.seconds <= full.seconds:
        raise Failed(f"a run took {empty.seconds:.2f} s, and {full.seconds:.2f} s with full caches")
    return empty.seconds, empty.seconds - full.seconds


def pool(harness: Harness, outcome: Outcome) -> None:
    if CORES == 1:
        raise Skipped("only one core is allowed")
    backend = "cuda" if harness.has("cuda") else "cpu"
    space = replace(Space.of(harness, has_block_macro=True), n=4096)
    outcome.note(f"{len(space)} compiles for {backend}")
    outcome.note("compiling is the time of a run from empty caches less that of one with full ones")
    space.first_case().run(harness, backend, {}, *FLAGS)
    whole, compiling = {}, {}
    for jobs, runs in ((1, harness.repeats), (CORES, harness.runs)):
        times = [time_pool(harness, backend, space, jobs) for _ in range(runs)]
        whole[jobs], compiling[jobs] = map(median, zip(*times, strict=True))
        outcome.add(f"--jobs {jobs}, whole process", whole[jobs], "s")
        outcome.add(f"--jobs {jobs}, compiling", compiling[jobs], "s")
    speedup = compiling[1] / compiling[CORES]
    outcome.add("faster, whole process", whole[1] / whole[CORES], "x")
    outcome.add("faster, compiling", speedup, "x")
    outcome.at_least(0.6, f"share of linear on {CORES} cores", speedup / CORES, "")
