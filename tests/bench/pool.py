"""How the compile pool scales from one process to one for each core."""

import os
from collections.abc import Callable
from dataclasses import replace
from statistics import median

import process
from harness import CORES, EXPERIMENTS, Harness, set_flags
from outcome import Failed, Outcome, Skipped
from sweep import Space

# Compiles a space with so many jobs and these caches, and returns the seconds that it took.
Compile = Callable[[Space, int, dict[str, str]], float]


def time_pool(harness: Harness, compile: Compile, space: Space, jobs: int) -> tuple[float, float]:
    """The seconds of a run from empty caches, and how many of them it saves with full ones."""
    caches = process.empty_caches(harness.new_folder())
    empty, full = compile(space, jobs, caches), compile(space, jobs, caches)
    if empty <= full:
        raise Failed(f"a run took {empty:.2f} s, and {full:.2f} s with full caches")
    return empty, empty - full


def scaling(harness: Harness, outcome: Outcome, compile: Compile) -> None:
    if CORES == 1:
        raise Skipped("only one core is allowed")
    space = replace(Space.of(harness, has_block_macro=True), n=4096)
    compile(space.first_case(), 1, process.empty_caches(harness.new_folder()))
    whole, compiling = {}, {}
    for jobs, runs in ((1, harness.repeats), (CORES, harness.runs)):
        times = [time_pool(harness, compile, space, jobs) for _ in range(runs)]
        whole[jobs], compiling[jobs] = map(median, zip(*times, strict=True))
        outcome.add(f"pool of {jobs}, whole process", whole[jobs], "s")
        outcome.add(f"pool of {jobs}, compiling", compiling[jobs], "s")
    speedup = compiling[1] / compiling[CORES]
    outcome.add("faster, whole process", whole[1] / whole[CORES], "x")
    outcome.add("faster, compiling", speedup, "x")
    outcome.at_least(0.6, f"share of linear on {CORES} cores", speedup / CORES, "")
    outcome.note(
        f"{len(space)} kernels; compiling is the time with empty caches less that with full"
    )


def on_cpu(harness: Harness, outcome: Outcome) -> None:
    def compile(space: Space, jobs: int, caches: dict[str, str]) -> float:
        flags = ("--restarts", 1, "--repetitions", 1, "--jobs", jobs)
        return space.run(harness, "cpu", {"cache": "warm"}, *flags, caches=caches).seconds

    scaling(harness, outcome, compile)


def on_cuda(harness: Harness, outcome: Outcome) -> None:
    """`run` opens the GPU while it compiles, which would hide part of a large pool's time. So this
    times `plan --compile`, whose pool has a process for each allowed core."""

    def compile(space: Space, jobs: int, caches: dict[str, str]) -> float:
        cores = ",".join(map(str, sorted(os.sched_getaffinity(0))[:jobs]))
        command = ["taskset", "-c", cores, harness.ksweep, "plan", EXPERIMENTS / space.experiment()]
        command += ["--backend", "cuda", "--compile", "sm_90", *set_flags(space.axes())]
        try:
            finished = process.run(command, harness.timeout_s, caches)
        except Failed as reason:
            if "without the CUDA Toolkit" in str(reason):
                raise Skipped("ksweep was built without the CUDA Toolkit") from reason
            raise
        if f" {len(space)} case" not in finished.output:
            raise Failed(f"not {len(space)} cases: {finished.output}")
        return finished.seconds

    scaling(harness, outcome, compile)
