"""Fully measured search spaces: tables of knobs and times, which ksweep's search is replayed on."""

import json
from dataclasses import dataclass
from pathlib import Path

from harness import BUILD, EXPERIMENTS, HERE, Harness, parse_csv
from outcome import Failed

REPLAY = "tests/bench/replay_search"
GEMM = HERE / "sweeps/gemm-h100.csv"

# What a combination must meet to be in a kernel's table.
CONDITIONS = {
    "gemm": [
        "128 <= BLOCK_M // THREAD_M * (BLOCK_N // THREAD_N)",
        "512 >= BLOCK_M // THREAD_M * (BLOCK_N // THREAD_N)",
        "min(BLOCK_M, BLOCK_N) * BLOCK_K * THREAD_M * THREAD_N % (VECTOR * BLOCK_M * BLOCK_N) == 0",
        "(BLOCK_M + PADDING + BLOCK_N) * BLOCK_K * 4 <= 48KiB",
    ],
    "convolution": [
        "use_padding == 0 or block_size_x % 32 != 0",
        "block_size_x * block_size_y <= 1024",
        "use_padding == 0 or use_shmem != 0",
        "use_shmem == 0 or "
        "(block_size_x * tile_size_x + 14) * (block_size_y * tile_size_y + 14) < 12 * 1024",
    ],
    "dedispersion": [
        "block_size_x * block_size_y >= 32 and block_size_x * block_size_y <= 1024",
        "tile_size_x > 1 or tile_stride_x == 0",
        "tile_size_y > 1 or tile_stride_y == 0",
    ],
    "clblast": [
        "MWG % (MDIMC * VWM) == 0 and NWG % (NDIMC * VWN) == 0",
        "MWG % (MDIMA * VWM) == 0 and NWG % (NDIMB * VWN) == 0",
        "32 % (MDIMC * NDIMC // MDIMA) == 0 and 32 % (MDIMC * NDIMC // NDIMB) == 0",
    ],
}


@dataclass
class Space:
    table: Path
    experiment: Path
    times: Path
    optimum_us: float


def kernel_of(table: Path) -> str:
    return table.stem.partition("-")[0]


def load(harness: Harness, table: Path, is_reversed: bool = False) -> Space:
    """Writes an experiment with the table's cases, and their times under its names for them."""
    stored = parse_csv(table.read_text())
    knobs = [name for name in stored[0] if name != "time_us"]
    times = {tuple(row[name] for name in knobs): row["time_us"] or "nan" for row in stored}
    values = {
        name: sorted({int(row[name]) for row in stored}, reverse=is_reversed) for name in knobs
    }
    folder = harness.new_folder()
    experiment = {"source": str(EXPERIMENTS / "trivial.c"), "defines": values}
    experiment["where"] = CONDITIONS[kernel_of(table)]
    (folder / "space.yaml").write_text(json.dumps(experiment))
    planned = parse_csv(harness.output_of(harness.ksweep, "plan", folder / "space.yaml", "--csv"))
    names = {tuple(row[name] for name in knobs): row["case"] for row in planned}
    if names.keys() != times.keys():
        raise Failed(f"the conditions give {len(names)} cases, and {table.name} has {len(times)}")
    (folder / "times").write_text("".join(f"{names[case]} {times[case]}\n" for case in times))
    optimum_us = min(float(time) for time in times.values() if time != "nan")
    return Space(table, folder / "space.yaml", folder / "times", optimum_us)


def replay(
    harness: Harness,
    space: Space,
    search: dict,
    seeds: int,
    noise: float = 0,
    folder: Path | None = None,
) -> list:
    """For each seed, the optimum divided by the winner's stored time. `folder` gets the journal
    of the last."""
    journal = (folder or harness.new_folder()) / "journal.jsonl"
    setting = f"search={json.dumps(search)}"
    arguments = [space.experiment, space.times, journal, seeds, noise, setting]
    lines = harness.output_of(BUILD / REPLAY, *arguments).splitlines()
    return [space.optimum_us / float(line.split()[1]) for line in lines]
