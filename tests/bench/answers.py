"""The time to a trusted answer on a GPU: whole runs of shipped experiments, from empty caches."""

import json
import re
import shutil
from collections import defaultdict
from itertools import product
from statistics import median

import process
from harness import HERE, PEERS, Harness, Run, parse_csv
from outcome import Failed, Outcome, Skipped
from sweep import Space

ROOT = HERE.parents[1]
SHIPPED, KERNELS = ROOT / "experiments", ROOT / "kernels"
TILED = ("--only", "variant == tiled")
BUDGET = 215


def search_gemm(
    harness: Harness, search: str, caches: dict[str, str] | None = None, **settings: object
) -> Run:
    settings |= {"search": f"{{{search}}}"}
    path, device = SHIPPED / "gemm.yaml", harness.device("cuda")
    return harness.run(path, device, settings, None, *TILED, caches=caches)


def winner(run: Run) -> dict[str, str]:
    return next(row for row in run.rows if row["winner"] == "1")


def describe(run: Run) -> str:
    return f"{len(run.rows)} cases, the winner {float(winner(run)['time_us']):.1f} us"


def gemm_search(harness: Harness, outcome: Outcome) -> None:
    run = search_gemm(harness, f"cases: {BUDGET}")
    outcome.at_most(12, "ksweep", run.seconds, "s")
    outcome.note(f"{describe(run)}; {run.profile}")
    with outcome.part("Kernel Tuner"):
        python = harness.python_with("kernel-tuner", "cuda-bindings")
        peer = harness.peer(python, PEERS / "tuner_gemm.py", KERNELS / "gemm/gemm.cu", BUDGET)
        outcome.add("Kernel Tuner", peer.seconds, "s")
        outcome.at_least(10, "faster", peer.seconds / run.seconds, "x")
        outcome.note(peer.output.strip().splitlines()[-1])


def gemm_all(harness: Harness, outcome: Outcome) -> None:
    run = search_gemm(harness, "strategy: all")
    outcome.add("to a confirmed winner", run.seconds, "s")
    outcome.note(f"{describe(run)}; {run.profile}")
    target = ("--compile", harness.device("cuda")["target"], "--backend", "cuda")
    plan = ("plan", SHIPPED / "gemm.yaml", "--set", "search=none", *TILED, *target)
    alone = harness.peer(harness.ksweep, *plan)
    outcome.add("compiling alone", alone.seconds, "s")
    outcome.at_most(1.15, "their ratio", run.seconds / alone.seconds, "x")


def gemm_from(harness: Harness, outcome: Outcome) -> None:
    """Searches of 12 cases are so short that their openings decide."""
    earlier = search_gemm(harness, "cases: 100", m=2048, restarts=2)
    outcome.note(f"the earlier search, with m = 2048: {describe(earlier)}")
    searches = {
        "12 cases with from": f"cases: 12, from: {earlier.results}",
        "12 cases without it": "cases: 12",
        "50 cases without it": "cases: 50",
    }
    for m, (name, search) in product((4096, 1536), searches.items()):
        settings = {"m": m, "k": 1024, "restarts": 1, "spacing": 0}
        runs = [
            search_gemm(harness, search, earlier.caches, seed=seed, **settings)
            for seed in range(1, harness.runs + 1)
        ]
        times_us = [float(winner(run)["time_us"]) for run in runs]
        outcome.add(f"m = {m}, {name}", median(times_us), "us")
        outcome.note(f"m = {m}, {name}, by seed: {', '.join(f'{x:.1f}' for x in times_us)} us")


def least_energy(harness: Harness, outcome: Outcome) -> None:
    """Arithmetic that is hidden behind the memory's traffic costs energy, but no time."""
    names = {"0": "drawing the masks", "1": "reading the masks"}
    for sought in ("time_us", "energy"):
        run = harness.run("dropout.yaml", harness.device("cuda"), {"search.minimize": sought}, 2)
        outcome.note(f"the search for the least {sought} chose {names[winner(run)['READS_MASKS']]}")
    for row in run.rows:
        name = names[row["READS_MASKS"]]
        outcome.add(f"{name}: time", float(row["time_us"]), "us")
        outcome.add(f"{name}: energy", 1e3 * float(row["energy"]), "mJ")


def transpose(harness: Harness, outcome: Outcome) -> None:
    folder, device = harness.new_folder(), harness.device("cuda")
    shutil.copytree(SHIPPED, folder / "experiments")
    shutil.copytree(KERNELS, folder / "kernels")
    path = folder / "experiments/transpose.yaml"  # loses its counters, and the claims on them
    path.write_text(path.read_text().partition("claims:")[0].replace("observe:", "x-observe:"))
    first = harness.run(path, device, {}, None)
    outcome.at_most(6.5, "from empty caches", first.seconds, "s")
    with open(folder / "kernels/transpose/wide.cu", "a") as source:
        source.write("// An edit.\n")
    second = harness.run(path, device, {}, None, caches=first.caches)
    outcome.add("after an edit to a kernel", second.seconds, "s")
    references_s = float(re.search(r"references ([\d.]+)", second.profile)[1])
    outcome.at_most(0, "of that, running references", references_s, "s")
    outcome.note(f"first: {first.profile}")
    outcome.note(f"second: {second.profile}")


def hopper_matmul(harness: Harness, outcome: Outcome) -> None:
    device = harness.device("cuda")
    if not device["target"].startswith("sm_90"):
        raise Skipped("needs an H100 or H200")
    only = "variant in [clusters, cublas]"
    run = harness.run(SHIPPED / "matmul.yaml", device, {}, None, "--only", only)
    best_us = {
        name: min(float(row["time_us"]) for row in run.rows if row["variant"] == name)
        for name in ("clusters", "cublas")
    }
    for name, time_us in best_us.items():
        outcome.add(name, time_us, "us")
    outcome.at_least(0.9, "of cuBLAS's speed", best_us["cublas"] / best_us["clusters"], "x")


def triton_sweep(harness: Harness, outcome: Outcome) -> None:
    python = harness.python_with("torch", "triton", even_alone=True)
    harness.output_of(python, "-c", "import torch, triton")  # brings their files into memory
    caches = process.empty_caches(harness.new_folder()) | {"KSWEEP_PYTHON": str(python)}
    flags = ("--only", "variant == triton")
    path, device = SHIPPED / "triton-matmul.yaml", harness.device("cuda")
    run = harness.run(path, device, {}, 72, *flags, status="ok invalid", caches=caches)
    outcome.add("ksweep, verified, six restarts", run.seconds, "s")
    names = ["BM", "BN", "BK", "num_warps", "num_stages"]
    best = min((row for row in run.rows if row["time_us"]), key=lambda row: float(row["time_us"]))
    outcome.note(f"ksweep chose {[best[name] for name in names]}, {best['time_us']} us")
    outcome.note(run.profile)
    with outcome.part("triton.autotune"):
        configs = json.dumps([{name: int(row[name]) for name in names} for row in run.rows])
        script, source = PEERS / "triton_autotune.py", KERNELS / "matmul/matmul.py"
        peer = harness.peer(harness.python_with("torch", "triton"), script, source, configs)
        outcome.add("triton.autotune, unverified", peer.seconds, "s")
        outcome.at_least(3, "faster", peer.seconds / run.seconds, "x")
        outcome.note(peer.output.strip())


def shifts(run: Run, restart: str) -> list[tuple[float, float]]:
    """For each case: its median in that restart less that in restarts 3 to 6, and the latter."""
    own, later = defaultdict(list), defaultdict(list)
    for sample in parse_csv((run.results / "samples.csv").read_text()):
        if sample["restart"] == restart or int(sample["restart"]) > 2:
            times = own if sample["restart"] == restart else later
            times[sample["case"]].append(float(sample["time_us"]))
    if not own:
        raise Failed(f"there is no restart {restart}")
    return [(median(own[case]) - median(later[case]), median(later[case])) for case in own]


def overlap(harness: Harness, outcome: Outcome) -> None:
    """Only the first restart runs beside the compilers. The second shows the usual scatter."""
    only = "variant == tiled and BLOCK_M == 128 and BLOCK_N == 128 and VECTOR == 4 and SPREAD == 1"
    settings, device = {"search": "none"}, harness.device("cuda")
    runs = {
        "the sweep": Space.of(harness, has_block_macro=True).run(harness, "cuda", {}),
        "gemm": harness.run(SHIPPED / "gemm.yaml", device, settings, None, "--only", only),
    }
    for name, run in runs.items():
        for restart, label in {"1": "beside compilers", "2": "alone"}.items():
            found = shifts(run, restart)
            within = sum(abs(shift) <= max(0.1, 0.01 * time) for shift, time in found)
            shift = 100 * median(shift / time for shift, time in found)
            outcome.within(1, f"{name}, {label}: median shift", shift, "%")
            outcome.note(f"{name}, {label}: {within} of {len(found)} within 1% or 0.1 us")
