"""One of Kernel Tuner's strategies, with its defaults, on the stored times of a sweep.

Usage: tuner_search.py SWEEP REQUEST OUTPUT, where SWEEP is a CSV file of knobs and time_us, and
REQUEST is JSON text with `strategy`, `budgets` and `seeds`. OUTPUT gets the least time found, for
each budget and seed.
"""

import copy
import csv
import json
import math
import random
import sys
from pathlib import Path

import numpy
from kernel_tuner import util
from kernel_tuner.interface import Options, strategy_map
from kernel_tuner.searchspace import Searchspace

Times = dict[tuple[int, ...], float]


class StoredRunner:
    """Stands in for Kernel Tuner's runner, so that its search space is built only once."""

    def __init__(self, names: list[str], times: Times) -> None:
        self.names, self.times, self.tried = names, times, set()

    def add_strategy_time(self, _seconds: float) -> None:
        pass

    def look_up(self, case: tuple, budget: util.TuningBudget) -> dict | None:
        if budget.is_done():
            return None
        budget.add_evaluations(case not in self.tried)
        self.tried.add(case)
        time = self.times[case]
        outcome = {"time": time} if time < math.inf else {"__error__": util.RuntimeFailedConfig()}
        return dict(zip(self.names, case, strict=True)) | outcome

    def run(self, cases: list, options: Options) -> list:
        return [self.look_up(tuple(case), options.budget) for case in cases]


def search(space: Searchspace, times: Times, strategy: str, budget: int, seed: int) -> float:
    # A space remembers the neighbours that it has drawn, and no search may learn from another.
    space = copy.copy(space)
    vars(space).update({k: copy.deepcopy(v) for k, v in vars(space).items() if "cache" in k})
    random.seed(seed)
    numpy.random.seed(seed)
    runner = StoredRunner(list(space.tune_params), times)
    options = Options(
        tune_params=space.tune_params,
        strategy_options=Options(max_fevals=budget),
        max_fevals=budget,
        budget=util.TuningBudget(max_fevals=budget),
        objective=["time"],
        objective_higher_is_better=[False],
        restrictions=space.restrictions,
        verbose=False,
    )
    strategy_map[strategy].tune(space, runner, options)
    return min(times[case] for case in runner.tried)


def main(sweep: Path, request: dict, output: Path) -> None:
    header, *rows = csv.reader(sweep.read_text().splitlines())
    times = {tuple(map(int, row[:-1])): float(row[-1] or "inf") for row in rows}
    knobs = {name: sorted({case[i] for case in times}) for i, name in enumerate(header[:-1])}

    def is_case(case: dict[str, int]) -> bool:
        return tuple(case[name] for name in knobs) in times

    space = Searchspace(knobs, [is_case], max_threads=2**31)
    found = [
        [
            search(space, times, request["strategy"], budget, seed)
            for seed in range(request["seeds"])
        ]
        for budget in request["budgets"]
    ]
    output.write_text(json.dumps(found))


if __name__ == "__main__":
    main(Path(sys.argv[1]), json.loads(sys.argv[2]), Path(sys.argv[3]))
