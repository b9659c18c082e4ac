"""Kernel Tuner's genetic algorithm, with its defaults, in its simulation mode.

Usage: tuner_search.py SWEEP REQUEST OUTPUT, where SWEEP is a CSV file of knobs and time_us, REQUEST
is JSON text with `budgets` and `seeds`, and OUTPUT a JSON file to write.
"""

import csv
import json
import random
import sys
from pathlib import Path

import kernel_tuner
import numpy

Times = dict[tuple[int, ...], float]


def write_cache(path: Path, knobs: dict[str, list[int]], times: Times) -> None:
    unspent = dict.fromkeys(["compile_time", "verification_time", "benchmark_time"], 0)
    cache = {
        ",".join(map(str, case)): dict(zip(knobs, case, strict=True), time=time, **unspent)
        for case, time in times.items()
    }
    header = {"device_name": "stored", "kernel_name": "gemm", "problem_size": 1}
    header |= {"tune_params_keys": list(knobs), "tune_params": knobs, "objective": "time"}
    path.write_text(json.dumps(header | {"cache": cache}))


def search(cache: Path, knobs: dict[str, list[int]], times: Times, budget: int, seed: int) -> list:
    """The number of cases that it tried, and the least of their times."""

    def is_case(case: dict[str, int]) -> bool:
        return tuple(case[name] for name in knobs) in times

    random.seed(seed)
    numpy.random.seed(seed)
    results, _ = kernel_tuner.tune_kernel(
        "gemm",
        "__global__ void gemm() {}",
        1,
        [],
        knobs,
        restrictions=is_case,
        strategy="genetic_algorithm",
        strategy_options={"max_fevals": budget},
        cache=str(cache),
        simulation_mode=True,
        lang="CUDA",
        quiet=True,
    )
    tried = {tuple(result[name] for name in knobs) for result in results}
    return [len(tried), min(times[case] for case in tried)]


def main(sweep: Path, request: dict, output: Path) -> None:
    header, *rows = csv.reader(sweep.read_text().splitlines())
    times = {tuple(map(int, row[:-1])): float(row[-1]) for row in rows}
    knobs = {name: sorted({case[i] for case in times}) for i, name in enumerate(header[:-1])}
    cache = output.with_name("cache.json")
    write_cache(cache, knobs, times)
    searches = [
        [search(cache, knobs, times, budget, seed) for seed in request["seeds"]]
        for budget in request["budgets"]
    ]
    output.write_text(json.dumps({"version": kernel_tuner.__version__, "searches": searches}))


if __name__ == "__main__":
    main(Path(sys.argv[1]), json.loads(sys.argv[2]), Path(sys.argv[3]))
