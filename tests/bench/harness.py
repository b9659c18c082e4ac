"""What every benchmark uses: the options, ksweep, its devices, and a Python that has the peers."""

import csv
import io
import os
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import process
from outcome import Failed, Skipped

HERE = Path(__file__).resolve().parent
EXPERIMENTS = HERE / "experiments"
PEERS = HERE / "peers"
BUILD = HERE.parent.parent / "build"
CORES = len(os.sched_getaffinity(0))

MODULE_OF_PACKAGE = {
    "kernel-tuner": "kernel_tuner",
    "pyopencl": "pyopencl",
    "cuda-bench": "cuda.bench",
    "cuda-bindings": "cuda.bindings",
    "numpy": "numpy",
    "cupy-cuda13x": "cupy",
    "torch": "torch",
    "triton": "triton",
}

Row = dict[str, str]


def parse_csv(text: str) -> list[Row]:
    return list(csv.DictReader(io.StringIO(text)))


def set_flags(settings: dict[str, object]) -> list[str]:
    flags = []
    for name, value in settings.items():
        values = value if isinstance(value, list) else [value]
        flags += ["--set", f"{name}={','.join(map(str, values))}"]
    return flags


@dataclass
class Run:
    """A finished `ksweep run`."""

    seconds: float
    peak_mb: float
    results: Path
    rows: list[Row]
    caches: dict[str, str]
    profile: str

    def sampled_seconds(self) -> float:
        """The sum of all samples: what the timed launches alone took."""
        samples = parse_csv((self.results / "samples.csv").read_text())
        return sum(float(sample["time_us"]) for sample in samples) / 1e6

    def warnings(self) -> Counter[str]:
        return Counter(warning for row in self.rows for warning in row["warnings"].split())

    def has_figures(self) -> bool:
        drawn = {file.suffix for file in self.results.glob("figures/*") if file.stat().st_size}
        return drawn >= {".svg", ".png", ".pdf"}


@dataclass(eq=False)
class Harness:
    ksweep: Path
    scratch: Path
    runs: int
    repeats: int
    timeout_s: float
    is_quick: bool
    uses_peers: bool
    opencl_kind: str
    spaces: Path | None = None

    def new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.scratch))

    def output_of(self, *command: object) -> str:
        return process.run(command, self.timeout_s).output

    @cached_property
    def devices(self) -> list[Row]:
        return parse_csv(self.output_of(self.ksweep, "devices", "--csv"))

    def has(self, backend: str) -> bool:
        return any(device["backend"] == backend for device in self.devices)

    def device(self, backend: str) -> Row:
        """The backend's first device; for OpenCL, its first of the kind that was asked for."""
        kinds = {"opencl": [self.opencl_kind], "vulkan": ["gpu"]}.get(backend, ["gpu", "cpu"])
        for device in self.devices:
            if device["backend"] == backend and device["kind"] in kinds:
                return device
        raise Skipped(f"no {backend} {' or '.join(kinds)} (`ksweep devices` says why)")

    def run(
        self,
        experiment: str | Path,
        device: Row,
        settings: dict[str, object],
        cases: int | None,
        *flags: object,
        status: str = "ok",
        caches: dict[str, str] | None = None,
        watch_memory: bool = False,
    ) -> Run:
        """Runs an experiment, from empty caches unless given others. All cases must end with
        one of the words of `status`, and there must be `cases` of them."""
        folder = self.new_folder()
        caches = caches or process.empty_caches(folder)
        results = folder / "results"
        command = [self.ksweep, "run", EXPERIMENTS / experiment, "--out", results, *flags]
        command += ["--backend", device["backend"], "--device", device["index"]]
        command += set_flags(settings)
        environment = caches | {"KSWEEP_PROFILE": "1"}
        finished = process.run(command, self.timeout_s, environment, folder, watch_memory)
        rows = parse_csv((results / "results.csv").read_text())
        others = [row for row in rows if row["status"] not in status.split()]
        if others:
            example = f"{others[0]['status']}: {others[0]['reason']}"
            raise Failed(f"{len(others)} of ksweep's cases are not {status}; one is {example}")
        if cases not in (None, len(rows)):
            raise Failed(f"ksweep ran {len(rows)} cases, not {cases}")
        profile = "".join(x for x in finished.complaints.splitlines() if x.startswith("Profile"))
        return Run(finished.seconds, finished.peak_mb, results, rows, caches, profile)

    def python_with(self, *packages: str, even_alone: bool = False) -> Path:
        """This Python if it has the packages, or else one under build/ that is given them."""
        if not self.uses_peers and not even_alone:
            raise Skipped("--no-peers")
        modules = [MODULE_OF_PACKAGE[package] for package in packages]
        finds_all = f"import importlib.util as u; assert all(map(u.find_spec, {modules}))"
        try:
            self.output_of(sys.executable, "-c", finds_all)
        except Failed:
            return self.install(packages)
        return Path(sys.executable)

    def install(self, packages: tuple[str, ...]) -> Path:
        python = BUILD / "peers/bin/python"
        try:
            if not python.with_name("pip").exists():
                self.output_of(sys.executable, "-m", "venv", BUILD / "peers")
            self.output_of(python, "-m", "pip", "install", "-qc", PEERS / "versions.txt", *packages)
        except Failed as reason:
            raise Skipped(f"cannot install {', '.join(packages)}: {reason}") from reason
        return python

    def peer(self, *command: object, caches: dict[str, str] | None = None) -> process.Finished:
        """Runs a peer, from empty caches unless given others."""
        folder = self.new_folder()
        return process.run(command, self.timeout_s, caches or process.empty_caches(folder), folder)
