"""How near the optimum a search comes, replayed on the stored times of a whole sweep."""

import json
from pathlib import Path
from statistics import median
from typing import NamedTuple

from harness import BUILD, HERE, PEERS, Harness, parse_csv
from outcome import Failed, Outcome

ROOT = HERE.parent.parent
EXPERIMENT = ROOT / "experiments/gemm.yaml"
SWEEP = HERE / "sweeps/gemm-h100.csv"
REPLAY = "tests/bench/replay_search"
SIZE = "m=2048"  # as on a GPU
SHARES = (0.02, 0.05, 0.10)
JUDGED_SHARE = 0.05
NEAR_PERCENT = 5


class Search(NamedTuple):
    tried: int
    best_us: float


def times_by_case(harness: Harness) -> dict[str, float]:
    """The stored times, under the names that the experiment gives its cases today."""
    stored = parse_csv(SWEEP.read_text())
    knobs = [name for name in stored[0] if name != "time_us"]
    times = {tuple(row[name] for name in knobs): float(row["time_us"]) for row in stored}
    flags = ["--backend", "cuda", "--only", "variant == tiled", "--set", SIZE]
    flags += ["--set", "search=none", "--csv"]
    planned = parse_csv(harness.output_of(harness.ksweep, "plan", EXPERIMENT, *flags))
    names = {tuple(row[name] for name in knobs): row["case"] for row in planned}
    if names.keys() != times.keys():
        raise Failed(f"{EXPERIMENT.name} no longer has the cases of {SWEEP.name}")
    return {names[case]: time for case, time in times.items()}


def replay(harness: Harness, times: Path, strategy: str, budget: int, seed: int) -> Search:
    journal = harness.new_folder() / "journal.jsonl"
    settings = [f"search={{strategy: {strategy}, cases: {budget}}}", f"seed={seed}", SIZE]
    tried, best = harness.output_of(BUILD / REPLAY, EXPERIMENT, times, journal, *settings).split()
    return Search(int(tried), float(best))


def by_tuner(harness: Harness, budgets: list[int], seeds: range) -> tuple[str, list[list[Search]]]:
    output = harness.new_folder() / "searches.json"
    request = json.dumps({"budgets": budgets, "seeds": list(seeds)})
    python = harness.python_with("kernel-tuner")
    harness.peer(python, PEERS / "tuner_search.py", SWEEP, request, output)
    found = json.loads(output.read_text())
    return found["version"], [[Search(*each) for each in row] for row in found["searches"]]


def describe(outcome: Outcome, name: str, searches: list[Search], optimum_us: float) -> float:
    """Adds figures, and returns the median's excess over the optimum in percent."""
    excess = [100 * (search.best_us / optimum_us - 1) for search in searches]
    near = sum(each <= NEAR_PERCENT for each in excess)
    outcome.add(f"{name}: median above the optimum", median(excess), "%")
    outcome.add(f"{name}: worst", max(excess), "%")
    outcome.add(f"{name}: within {NEAR_PERCENT}%", near, f"of {len(excess)} seeds")
    outcome.add(f"{name}: cases tried, median", median(each.tried for each in searches), "")
    return median(excess)


def gemm(harness: Harness, outcome: Outcome) -> None:
    harness.output_of("make", "-C", ROOT, f"build/{REPLAY}")
    times, path = times_by_case(harness), harness.new_folder() / "times"
    path.write_text("".join(f"{case} {time}\n" for case, time in times.items()))
    optimum_us, seeds = min(times.values()), range(1, 4 if harness.is_quick else 21)
    budgets = [int(share * len(times)) for share in SHARES]
    judged = budgets[SHARES.index(JUDGED_SHARE)]
    excess = {}
    for strategy in ("local", "random"):
        for budget in budgets:
            searches = [replay(harness, path, strategy, budget, seed) for seed in seeds]
            excess[strategy, budget] = describe(
                outcome, f"{strategy}, {budget}", searches, optimum_us
            )
    outcome.at_most(
        NEAR_PERCENT, f"local, {judged}, above the optimum", excess["local", judged], "%"
    )
    with outcome.part("Kernel Tuner"):
        version, rows = by_tuner(harness, budgets, seeds)
        for budget, searches in zip(budgets, rows, strict=True):
            excess["peer", budget] = describe(outcome, f"genetic, {budget}", searches, optimum_us)
        behind = excess["local", judged] - excess["peer", judged]
        outcome.at_most(0, f"local, {judged}, above genetic", behind, "points")
        outcome.note(f"genetic is Kernel Tuner {version}'s algorithm, with its defaults")
    outcome.note(f"{len(times):,} cases, the fastest of {optimum_us} us; seeds 1 to {seeds[-1]}")
