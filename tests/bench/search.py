"""How near the optimum a search comes, replayed on the stored times of whole sweeps.

A score is the optimum divided by the time that was found, averaged over the tables and the seeds.
"""

import json
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from itertools import permutations
from pathlib import Path
from statistics import mean

import spaces
from harness import CORES, HERE, PEERS, Harness
from outcome import Outcome, Skipped

TARGETS = {50: 0.89, 100: 0.95, 200: 0.985, 400: 0.995}
WORST_TARGET = 0.97  # for any one table, at the largest budget
NOISE = 0.05
SHORT_BUDGETS = [12, 25, 50, 100]
TUNER_STRATEGIES = ["genetic_algorithm", "pso", "simulated_annealing", "diff_evo"]
TUNER_STRATEGIES += ["firefly_algorithm", "adaptive_tabu_greywolf"]
# The constants of `model` were chosen without these tables.
HELD_OUT = ["convolution-W6600", "clblast-RTX_Titan"]

Scores = dict[int, dict[str, float]]  # by budget, and then by table


def seed_count(harness: Harness) -> int:
    return 3 if harness.is_quick else 30


def by_ksweep(harness: Harness, loaded: list[spaces.Space], strategy: str, noise: float = 0):
    def score(budget: int, space: spaces.Space) -> float:
        search = {"strategy": strategy, "cases": budget}
        return mean(spaces.replay(harness, space, search, seed_count(harness), noise))

    with ThreadPoolExecutor(CORES) as pool:
        begun = {b: {s.table.stem: pool.submit(score, b, s) for s in loaded} for b in TARGETS}
    return {b: {name: job.result() for name, job in jobs.items()} for b, jobs in begun.items()}


def by_tuner(harness: Harness, loaded: list[spaces.Space], strategy: str) -> Scores:
    python = harness.python_with("kernel-tuner")
    request = {"strategy": strategy, "budgets": list(TARGETS), "seeds": seed_count(harness)}

    def scores(space: spaces.Space) -> list[float]:
        output = harness.new_folder() / "found.json"
        harness.peer(python, PEERS / "tuner_search.py", space.table, json.dumps(request), output)
        found = json.loads(output.read_text())
        return [mean(space.optimum_us / time for time in times) for times in found]

    with ThreadPoolExecutor(CORES) as pool:
        rows = dict(zip((s.table.stem for s in loaded), pool.map(scores, loaded), strict=True))
    return {b: {name: row[i] for name, row in rows.items()} for i, b in enumerate(TARGETS)}


def describe(outcome: Outcome, name: str, scores: Scores) -> None:
    means = ", ".join(f"{mean(tables.values()):.3f}" for tables in scores.values())
    outcome.note(f"{name}: {means}; the worst table {min(scores[max(TARGETS)].values()):.3f}")


def compare(harness: Harness, outcome: Outcome, tables: list) -> Scores:
    """Adds the scores of every strategy, and returns those of `model`."""
    harness.output_of("make", "-C", HERE.parent.parent, f"build/{spaces.REPLAY}")
    outcome.note(f"scores after {list(TARGETS)} cases, with {seed_count(harness)} seeds")
    loaded = [spaces.load(harness, table) for table in tables]
    backwards = [spaces.load(harness, table, is_reversed=True) for table in tables]
    describe(outcome, "random", by_ksweep(harness, loaded, "random"))
    found = {}
    for name, some, noise in [
        ("", loaded, 0),
        (", reversed", backwards, 0),
        (", noisy", loaded, NOISE),
    ]:
        for strategy in ("local", "model"):
            found[strategy + name] = by_ksweep(harness, some, strategy, noise)
            describe(outcome, strategy + name, found[strategy + name])
        model, local = found["model" + name], found["local" + name]
        lead = min(mean(model[b].values()) - mean(local[b].values()) for b in TARGETS)
        outcome.at_least(0, f"model{name}: its least lead over local", lead, "")
    with outcome.part("Kernel Tuner"):
        for strategy in TUNER_STRATEGIES:
            describe(outcome, f"Kernel Tuner's {strategy}", by_tuner(harness, loaded, strategy))
    if held_out := [table.stem for table in tables if table.stem in HELD_OUT]:
        for strategy in ("local", "model"):
            some = {b: {name: found[strategy][b][name] for name in held_out} for b in TARGETS}
            describe(outcome, f"{strategy}, on {' and '.join(held_out)}", some)
    return found["model"]


def gemm(harness: Harness, outcome: Outcome) -> None:
    compare(harness, outcome, [spaces.GEMM])


def public_tables(harness: Harness) -> list[Path]:
    if not harness.spaces:
        raise Skipped("name the folder of the tables with --spaces")
    return sorted(harness.spaces.glob("*.csv"))


def between_gpus(harness: Harness, outcome: Outcome) -> None:
    """Each table is searched anew, and from a search of the same kernel on each other GPU."""
    harness.output_of("make", "-C", HERE.parent.parent, f"build/{spaces.REPLAY}")
    loaded = [spaces.load(harness, table) for table in public_tables(harness)]
    outcome.note(f"scores after {SHORT_BUDGETS} cases, with {seed_count(harness)} seeds")
    found = defaultdict(list)
    for old, new in permutations(loaded, 2):
        if spaces.kernel_of(old.table) != spaces.kernel_of(new.table):
            continue
        earlier = harness.new_folder()
        spaces.replay(harness, old, {"cases": 200}, 1, folder=earlier)
        for name, more in {"without from": {}, "with from": {"from": str(earlier)}}.items():
            scores = [
                mean(spaces.replay(harness, new, {"cases": budget} | more, seed_count(harness)))
                for budget in SHORT_BUDGETS
            ]
            found[name].append(scores)
            shown = ", ".join(f"{score:.3f}" for score in scores)
            outcome.note(f"{old.table.stem} to {new.table.stem}, {name}: {shown}")
    for name, pairs in found.items():
        for budget, column in zip(SHORT_BUDGETS, zip(*pairs, strict=True), strict=True):
            outcome.add(f"{name}, {budget} cases", mean(column), "")


def public(harness: Harness, outcome: Outcome) -> None:
    scores = compare(harness, outcome, public_tables(harness))
    for budget, target in TARGETS.items():
        outcome.at_least(target, f"model, {budget} cases", mean(scores[budget].values()), "")
    outcome.at_least(WORST_TARGET, "model, worst table", min(scores[max(TARGETS)].values()), "")
