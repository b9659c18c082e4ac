"""A verified sweep of 256 cases, beside Kernel Tuner: whole processes, from empty caches."""

import json
from dataclasses import asdict, dataclass, replace
from functools import cache
from pathlib import Path
from statistics import median
from typing import Any

from harness import BUILD, CORES, EXPERIMENTS, PEERS, Harness, Run
from outcome import Failed, Outcome, Skipped

TUNER_ITERATIONS = 7
LIKE_FOR_LIKE = ("--restarts", 1, "--repetitions", TUNER_ITERATIONS)
FIRST_RELEASE = "f4b952f76d3686183c1e47fcf0dfc1597a868578"


@dataclass(frozen=True)
class Space:
    """The cases of a sweep, which both tools are given."""

    has_block_macro: bool
    n: int = 4_193_304
    unrolls: range = range(1, 9)
    blocks: range = range(32, 1025, 32)

    @staticmethod
    def of(harness: Harness, has_block_macro: bool) -> "Space":
        if harness.is_quick:
            return Space(has_block_macro, 65_000, range(1, 3), range(32, 129, 32))
        return Space(has_block_macro)

    def __len__(self) -> int:
        return len(self.unrolls) * len(self.blocks)

    def first_case(self) -> "Space":
        return replace(self, unrolls=self.unrolls[:1], blocks=self.blocks[:1])

    def experiment(self) -> str:
        return "macro-sweep.yaml" if self.has_block_macro else "sweep.yaml"

    def axes(self) -> dict[str, object]:
        block = "BLOCK" if self.has_block_macro else "block"
        return {"n": self.n, "U": list(self.unrolls), block: list(self.blocks)}

    def run(
        self, harness: Harness, backend: str, settings: dict, *flags: object, **how: Any
    ) -> Run:
        device, settings = harness.device(backend), self.axes() | settings
        return harness.run(self.experiment(), device, settings, len(self), *flags, **how)


def run_tuner(harness: Harness, backend: str, space: Space) -> tuple[float, dict]:
    binding, source = ("cuda-bindings", "cu") if backend == "cuda" else ("pyopencl", "cl")
    python = harness.python_with("kernel-tuner", binding)
    device = harness.device(backend)["name"]
    request = asdict(space) | {
        "backend": backend,
        "device": device,
        "source": str(EXPERIMENTS / f"scale.{source}"),
        "block_name": "BLOCK" if space.has_block_macro else "block_size_x",
    }
    output = harness.new_folder() / "tuner.json"
    finished = harness.peer(
        python, PEERS / "tuner_sweep.py", json.dumps(request, default=list), output
    )
    facts = json.loads(output.read_text())
    if facts["verified"] != len(space):
        raise Failed(f"verified {facts['verified']} of {len(space)} cases")
    if facts["device"].strip() != device.strip():
        raise Failed(f"ran on {facts['device']}, not on {device}")
    return finished.seconds, facts


def describe(seconds: list[float]) -> str:
    return f"{', '.join(f'{s:.3f}' for s in seconds)} s"


@cache
def warm_up_tuner(harness: Harness, backend: str) -> None:
    """Brings its libraries into memory, as an untimed case does for ksweep too."""
    run_tuner(harness, backend, Space.of(harness, has_block_macro=False).first_case())


def time_tuner(harness: Harness, outcome: Outcome, backend: str, space: Space) -> float:
    warm_up_tuner(harness, backend)
    runs = [run_tuner(harness, backend, space) for _ in range(harness.repeats)]
    seconds, facts = [seconds for seconds, _ in runs], runs[-1][1]
    outcome.add(f"Kernel Tuner {facts['version']}", median(seconds), "s")
    outcome.note(
        f"Kernel Tuner: {describe(seconds)}; {len(space)} verified; by its own account "
        f"{facts['compile_s']:.1f} s compiling, {facts['verify_s']:.1f} s verifying, "
        f"{facts['measure_s']:.1f} s measuring"
    )
    return median(seconds)


def beside_tuner(
    harness: Harness, outcome: Outcome, backend: str, space: Space, targets: dict[int, float]
) -> dict[int, float]:
    """`targets` maps a number of restarts to how many times faster ksweep should then be.
    Returns ksweep's seconds for each."""
    outcome.note(f"on {harness.device(backend)['name']}; medians of the runs below")
    space.first_case().run(harness, backend, {}, "--restarts", 1)
    labels = {n: "like for like" if n == 1 else f"{n} restarts" for n in targets}
    ours = {}
    for restarts, label in labels.items():
        flags = ("--restarts", restarts, "--repetitions", TUNER_ITERATIONS)
        runs = [space.run(harness, backend, {}, *flags) for _ in range(harness.runs)]
        seconds = [run.seconds for run in runs]
        ours[restarts] = median(seconds)
        has_figures = all(run.has_figures() for run in runs)
        outcome.add(f"ksweep, {label}", ours[restarts], "s")
        outcome.note(
            f"ksweep {' '.join(map(str, flags))}: {describe(seconds)}; {len(space)} verified; "
            + ("figures drawn" if has_figures else "NO figures drawn")
        )
        warnings = ", ".join(f"{count} {name}" for name, count in runs[-1].warnings().items())
        outcome.note(
            f"  in the last, the timed launches alone took {runs[-1].sampled_seconds():.3f} s; "
            f"warnings: {warnings or 'none'}"
        )
        outcome.note(f"  {runs[-1].profile}")
    with outcome.part("Kernel Tuner"):
        theirs = time_tuner(harness, outcome, backend, space)
        for restarts, target in targets.items():
            outcome.at_least(target, f"faster, {labels[restarts]}", theirs / ours[restarts], "x")
    return ours


def sweep(harness: Harness, outcome: Outcome, backend: str) -> None:
    targets = {1: 25 if backend == "cuda" else 12, 6: 4}
    space = Space.of(harness, has_block_macro=False)
    seconds = beside_tuner(harness, outcome, backend, space, targets)
    if backend == "cuda":
        outcome.at_most(3.1, "6 restarts, whole process", seconds[6], "s")


def macro_sweep(harness: Harness, outcome: Outcome, backend: str) -> None:
    beside_tuner(harness, outcome, backend, Space.of(harness, has_block_macro=True), {1: 6})


def median_seconds(harness: Harness, backend: str, **how: Any) -> float:
    space = Space.of(harness, has_block_macro=False)
    runs = [space.run(harness, backend, {}, *LIKE_FOR_LIKE, **how) for _ in range(harness.runs)]
    return median(run.seconds for run in runs)


def build_first_release(harness: Harness) -> Path:
    folder = BUILD / "ksweep-1.0.0"
    if not harness.uses_peers:
        raise Skipped("--no-peers")
    if not (BUILD.parent / ".git").exists():
        raise Skipped("building release 1.0.0 needs the git history")
    if not folder.exists():
        harness.output_of("git", "clone", "--no-checkout", BUILD.parent, folder)
    harness.output_of("git", "-C", folder, "checkout", FIRST_RELEASE)
    harness.output_of("make", "-C", folder, f"-j{CORES}")
    return folder


def beside_first_release(harness: Harness, outcome: Outcome) -> None:
    """Both run that release's experiment file, since it cannot read today's."""
    release, space = build_first_release(harness), Space.of(harness, has_block_macro=False)
    path = release / "tests/bench/experiments" / space.experiment()
    arguments = (path, harness.device("opencl"), space.axes(), len(space), *LIKE_FOR_LIKE)
    ours, theirs = (
        median(each.run(*arguments).seconds for _ in range(harness.runs))
        for each in (harness, replace(harness, ksweep=release / "build/ksweep"))
    )
    outcome.add("ksweep", ours, "s")
    outcome.add("release 1.0.0", theirs, "s")
    outcome.at_most(1.2, "their ratio", ours / theirs, "x")


def warm_sweep(harness: Harness, outcome: Outcome) -> None:
    space = Space.of(harness, has_block_macro=False)
    caches = space.run(harness, "cuda", {}, "--restarts", 1).caches
    ours = median_seconds(harness, "cuda", caches=caches)
    outcome.add("ksweep", ours, "s")
    with outcome.part("CuPy"):
        request = json.dumps(
            asdict(space) | {"source": str(EXPERIMENTS / "scale.cu")}, default=list
        )
        command = [harness.python_with("cupy-cuda13x"), PEERS / "cupy_sweep.py", request]
        cold, *warm = [
            harness.peer(*command, caches=caches).seconds for _ in range(1 + harness.runs)
        ]
        outcome.add("a loop in CuPy", median(warm), "s")
        outcome.at_least(1, "faster", median(warm) / ours, "x")
        outcome.note(f"the loop from empty caches: {cold:.2f} s")


def vulkan_sweep(harness: Harness, outcome: Outcome) -> None:
    outcome.note(Space.of(harness, False).run(harness, "vulkan", {}, "--restarts", 1).profile)
    seconds = {backend: median_seconds(harness, backend) for backend in ("vulkan", "cuda")}
    for backend, each in seconds.items():
        outcome.add(backend, each, "s")
    outcome.at_most(2, "their ratio", seconds["vulkan"] / seconds["cuda"], "x")
