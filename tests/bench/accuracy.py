"""The times that ksweep gives for CUDA kernels, beside those of Nsight Compute and NVBench."""

import json
import re
import shutil
from statistics import median

import process
from harness import PEERS, Harness, Row, parse_csv
from outcome import Failed, Outcome, Skipped

COPIES = {2**18: "1 MiB", 2**22: "16 MiB", 2**28: "1 GiB"}
EMPTY = 0
NSIGHT_LAUNCHES = 7
NSIGHT_METRIC = "gpu__time_duration.sum"

# Microseconds, by the number of floats copied.
Times = dict[int, float]


def parse_nsight(text: str, counts: list[int]) -> Times:
    """Its raw page has a row of units, then one for each launch, among lines of its own log."""
    table = "\n".join(line for line in text.splitlines() if line.startswith('"'))
    rows = parse_csv(table)
    if len(rows) != 1 + NSIGHT_LAUNCHES * len(counts):
        raise Failed(f"its table has {len(rows)} rows: {text[-500:]}")
    unit, *cells = (row[NSIGHT_METRIC] for row in rows)
    if unit not in ("ns", "nsecond"):
        raise Failed(f"its unit is {unit}")
    times = [float(cell.replace(",", "")) / 1e3 for cell in cells]
    return {
        count: median(times[i * NSIGHT_LAUNCHES : (i + 1) * NSIGHT_LAUNCHES])
        for i, count in enumerate(counts)
    }


def nsight_times(harness: Harness, outcome: Outcome, counts: list[int]) -> Times:
    ncu = shutil.which("ncu")
    if not ncu:
        raise Skipped("ncu is not on the PATH")
    python = harness.python_with("cuda-bindings", "numpy")
    flags = ["--clock-control", "none", "--cache-control", "all", "--metrics", NSIGHT_METRIC]
    launches = [python, PEERS / "launches.py", NSIGHT_LAUNCHES, *counts]
    printing = ["--csv", "--page", "raw", "--print-units", "base"]
    finished = harness.peer(ncu, *flags, *printing, *launches)
    version = re.search(r"Version (\S+)", harness.output_of(ncu, "--version"))
    outcome.note(
        f"Nsight Compute {version[1] if version else ''}: median of {NSIGHT_LAUNCHES}; "
        + " ".join(flags)
    )
    return parse_nsight(finished.output, counts)


def parse_nvbench(document: dict) -> Times:
    times = {}
    for state in document["benchmarks"][0]["states"]:
        if state.get("is_skipped"):
            raise Failed(f"{state['name']}: {state['skip_reason']}")
        mean = next(s for s in state["summaries"] if s["tag"] == "nv/cold/time/gpu/mean")
        seconds = next(item["value"] for item in mean["data"] if item["name"] == "value")
        times[int(state["axis_values"][0]["value"])] = float(seconds) * 1e6
    return times


def nvbench_times(harness: Harness, outcome: Outcome, counts: list[int]) -> Times:
    python = harness.python_with("cuda-bench", "cuda-bindings", "numpy")
    output = harness.new_folder() / "nvbench.json"
    harness.peer(python, PEERS / "nvbench_cold.py", output, *counts)
    version = harness.output_of(python, "-c", "import cuda.bench as b; print(b.__version__)")
    outcome.note(f"NVBench (cuda-bench {version.strip()}): the mean of its cold GPU times")
    return parse_nvbench(json.loads(output.read_text()))


def describe(row: Row) -> str:
    interval = f"{row['ci_low_us']} to {row['ci_high_us']} us"
    return f"{interval} ({row['timer']}{', ' if row['warnings'] else ''}{row['warnings']})"


def ksweep_times(
    harness: Harness, outcome: Outcome, settings: dict[str, object], backend: str = "cuda"
) -> Times:
    device = harness.device(backend)
    counts = list(COPIES)[:2] if harness.is_quick else list(COPIES)
    run = harness.run("copy.yaml", device, settings | {"n": counts}, len(counts))
    for row in run.rows:
        outcome.add(f"{COPIES[int(row['n'])]}, ksweep on {backend}", float(row["time_us"]), "us")
    outcome.note(f"on {device['name']}; ksweep's intervals: {'; '.join(map(describe, run.rows))}")
    return {int(row["n"]): float(row["time_us"]) for row in run.rows}


def judge(outcome: Outcome, ours: Times, peer: str, theirs: Times, us: float, share: float) -> None:
    for count in ours:
        outcome.add(f"{COPIES[count]}, {peer}", theirs[count], "us")
    for count in ours:
        limit = max(us, share * theirs[count])
        outcome.within(limit, f"{COPIES[count]}, difference", ours[count] - theirs[count], "us")


def cold_copies(harness: Harness, outcome: Outcome) -> None:
    ours = ksweep_times(harness, outcome, {"cache": "cold"})
    with outcome.part("Nsight Compute"):
        theirs = nsight_times(harness, outcome, list(ours))
        judge(outcome, ours, "Nsight Compute", theirs, us=2, share=0.01)


def dirty_copies(harness: Harness, outcome: Outcome) -> None:
    ours = ksweep_times(harness, outcome, {"cache": "dirty", "timer": "events"})
    with outcome.part("NVBench"):
        theirs = nvbench_times(harness, outcome, list(ours))
        judge(outcome, ours, "NVBench", theirs, us=0.5, share=0.02)


def launched_copies(harness: Harness, outcome: Outcome) -> None:
    direct = ksweep_times(harness, outcome, {})
    rows = harness.run(
        "launcher.yaml", harness.device("cuda"), {"n": list(direct)}, len(direct)
    ).rows
    launched = {int(row["n"]): float(row["time_us"]) for row in rows}
    judge(outcome, direct, "launcher", launched, us=1, share=0.02)


def triton_copies(harness: Harness, outcome: Outcome) -> None:
    device, python = harness.device("cuda"), harness.python_with("torch", "triton", even_alone=True)
    caches = process.empty_caches(harness.new_folder()) | {"KSWEEP_PYTHON": str(python)}
    rows = harness.run("triton-copy.yaml", device, {}, 6, caches=caches).rows
    times = {(int(row["n"]), row["variant"]): float(row["time_us"]) for row in rows}
    for count in sorted({count for count, _ in times}):
        name, direct, called = (
            f"{count >> 18} MiB",
            times[count, "direct"],
            times[count, "from_python"],
        )
        outcome.add(f"{name}, launched by ksweep", direct, "us")
        outcome.add(f"{name}, launched by Triton", called, "us")
        outcome.within(max(1, 0.02 * direct), f"{name}, difference", called - direct, "us")


def vulkan_copies(harness: Harness, outcome: Outcome) -> None:
    vulkan, cuda = (ksweep_times(harness, outcome, {"restarts": 2}, x) for x in ("vulkan", "cuda"))
    largest = max(cuda)
    share = 100 * (vulkan[largest] / cuda[largest] - 1)
    outcome.within(2, f"{COPIES[largest]}, difference", share, "%")
    [row] = harness.run(
        "empty.yaml", harness.device("vulkan"), {"restarts": 2}, 1, status="unverified"
    ).rows
    outcome.add("an empty dispatch", float(row["time_us"]), "us")


def empty_kernel(harness: Harness, outcome: Outcome) -> None:
    device = harness.device("cuda")
    [row] = harness.run("empty.yaml", device, {}, 1, status="unverified").rows
    outcome.at_most(1, "ksweep", float(row["time_us"]), "us")
    outcome.note(f"on {device['name']}; ksweep's interval: {describe(row)}")
    with outcome.part("NVBench"):
        outcome.add("NVBench", nvbench_times(harness, outcome, [EMPTY])[EMPTY], "us")
