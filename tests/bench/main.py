"""Measures ksweep's speed and accuracy beside other tools, against the project's targets.

Peers that this Python lacks are installed under build/peers. CUDA benchmarks use the first device
that CUDA_VISIBLE_DEVICES allows. The exit status is 1 if a benchmark failed to give its figures;
a missed target is only reported.
"""

import argparse
import json
import os
import platform
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from pathlib import Path

import accuracy
import answers
import gate
import pool
import process
import repeatability
import scale
import search
import sweep
from harness import BUILD, CORES, HERE, Harness
from outcome import Failed, Outcome


def report(harness: Harness, outcome: Outcome) -> None:
    environment = {"KSWEEP": str(harness.ksweep)}
    finished = process.run([sys.executable, HERE / "report.py"], harness.timeout_s, environment)
    outcome.notes += finished.output.splitlines()


BENCHMARKS: dict[str, tuple[str, Callable[[Harness, Outcome], None]]] = {
    "sweep-cuda": ("256 cases, beside Kernel Tuner", partial(sweep.sweep, backend="cuda")),
    "macro-cuda": ("256 compiles, beside Kernel Tuner", partial(sweep.macro_sweep, backend="cuda")),
    "sweep-opencl": ("256 cases, beside Kernel Tuner", partial(sweep.sweep, backend="opencl")),
    "macro-opencl": (
        "256 compiles, beside Kernel Tuner",
        partial(sweep.macro_sweep, backend="opencl"),
    ),
    "sweep-release": ("256 cases on OpenCL, beside release 1.0.0", sweep.beside_first_release),
    "sweep-warm": ("256 cases with warm caches, beside a loop in CuPy", sweep.warm_sweep),
    "sweep-vulkan": ("256 cases on Vulkan, beside CUDA", sweep.vulkan_sweep),
    "gemm-search": ("a search of 215 cases, beside Kernel Tuner", answers.gemm_search),
    "gemm-all": ("strategy all on 4,280 cases, beside compiling them", answers.gemm_all),
    "gemm-from": ("a short search with and without from", answers.gemm_from),
    "energy": ("the least time, beside the least energy", answers.least_energy),
    "transpose": ("a run with large buffers, and again after an edit", answers.transpose),
    "matmul": ("the shipped bf16 product, beside cuBLAS", answers.hopper_matmul),
    "triton": ("72 configurations, beside triton.autotune", answers.triton_sweep),
    "overlap": ("times beside the compilers, and alone", answers.overlap),
    "pool-cuda": ("the compile pool with NVRTC, on one core and on all", pool.on_cuda),
    "pool-cpu": ("the compile pool with $CC, --jobs 1 against all cores", pool.on_cpu),
    "cold": ("cold copies, beside Nsight Compute", accuracy.cold_copies),
    "dirty": ("dirty copies timed by events, beside NVBench", accuracy.dirty_copies),
    "launcher": ("a launcher under timer: kernels, beside its kernel", accuracy.launched_copies),
    "triton-copy": ("a Triton kernel, beside Triton's own launch", accuracy.triton_copies),
    "vulkan-copy": ("cold copies on Vulkan, beside CUDA", accuracy.vulkan_copies),
    "empty": ("an empty kernel, beside NVBench", accuracy.empty_kernel),
    "twice-cuda": ("the same experiment twice", repeatability.on_cuda),
    "twice-cpu": ("the same experiment twice, warm", repeatability.on_cpu),
    "gate": ("compare --rerun on a busy machine, beside plain compare", gate.gate),
    "overhead": ("the runner's own cost for a trivial cpu case, warm", scale.overhead),
    "memory": ("the supervisor's memory", scale.memory),
    "growth": ("five commands at 10,000 and at 100,000 cases", scale.growth),
    "plan": ("plan --count of a million cases", scale.plan),
    "report": ("the time to write a report", report),
    "search": ("search on a stored H100 sweep, beside Kernel Tuner", search.gemm),
    "spaces": ("search on public spaces, beside Kernel Tuner", search.public),
    "spaces-from": ("short searches, with and without from another GPU", search.between_gpus),
}


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="tests/bench/run",
        description=__doc__,
        epilog="benchmarks:\n"
        + "\n".join(f"  {name:14}{title}" for name, (title, _) in BENCHMARKS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("names", nargs="*", metavar="BENCHMARK", help="those to run (default: all)")
    add("--json", type=Path, metavar="FILE", help="also write the figures here, as they come")
    add("--runs", type=positive, default=5, metavar="N", help="runs of ksweep for a median (5)")
    add("--repeats", type=positive, default=1, metavar="N", help="of Kernel Tuner, a pool of 1 (1)")
    add("--opencl", choices=["cpu", "gpu"], default="cpu", help="the kind of OpenCL device (cpu)")
    add("--spaces", type=Path, metavar="DIR", help="the tables of the benchmark `spaces`")
    add("--no-peers", action="store_true", help="measure ksweep alone")
    add("--quick", action="store_true", help="try the benchmarks at small sizes; judges nothing")
    add("--timeout", type=positive, default=1800, metavar="S", help="for one process (1800)")
    add("--keep", type=Path, metavar="DIR", help="leave the runs' results and caches here")
    arguments = parser.parse_args()
    for name in arguments.names:
        if name not in BENCHMARKS:
            parser.error(f"no benchmark is named {name}; there are {', '.join(BENCHMARKS)}")
    return arguments


def describe_machine(harness: Harness) -> dict[str, str]:
    def first_line(*command: object) -> str:
        try:
            return harness.output_of(*command).partition("\n")[0]
        except (OSError, Failed):
            return "none"

    machine = {
        "ksweep": first_line(harness.ksweep, "--version"),
        "system": f"{platform.platform()}, {CORES} cores, load {os.getloadavg()[0]:.1f}",
        "python": platform.python_version(),
        "cc": first_line("sh", "-c", "${CC:-cc} --version"),
        "gnuplot": first_line("gnuplot", "--version"),
    }
    for device in harness.devices:
        machine[f"{device['backend']} {device['index']}"] = f"{device['name']} ({device['driver']})"
    return machine


def run_benchmark(harness: Harness, name: str) -> Outcome:
    title, measure = BENCHMARKS[name]
    print(f"\n{name}: {title}", flush=True)
    outcome, start = Outcome(name, title), time.perf_counter()
    with outcome.part():
        measure(harness, outcome)
    outcome.seconds = time.perf_counter() - start
    if harness.is_quick:
        outcome.withhold_verdicts("--quick")
    print(outcome.table(), flush=True)
    return outcome


def run_all(harness: Harness, names: list[str], json_path: Path | None) -> list[Outcome]:
    machine = describe_machine(harness)
    for name, text in machine.items():
        print(f"{name:10}{text}")
    outcomes = []
    for name in names:
        outcomes.append(run_benchmark(harness, name))
        if json_path:
            found = [asdict(outcome) for outcome in outcomes]
            document = {"arguments": sys.argv[1:], "machine": machine, "benchmarks": found}
            json_path.write_text(json.dumps(document, indent=2) + "\n")
    print()
    for outcome in outcomes:
        print(f"{outcome.name:14}{outcome.seconds:5.0f} s   {outcome.summary()}")
    return outcomes


def main() -> int:
    arguments = parse_arguments()
    if arguments.keep:
        arguments.keep.mkdir(parents=True, exist_ok=True)
    scratch = Path(tempfile.mkdtemp(prefix="ksweep-bench-", dir=arguments.keep)).resolve()
    harness = Harness(
        ksweep=Path(os.environ.get("KSWEEP", BUILD / "ksweep")).resolve(),
        scratch=scratch,
        runs=arguments.runs,
        repeats=arguments.repeats,
        timeout_s=arguments.timeout,
        is_quick=arguments.quick,
        uses_peers=not arguments.no_peers,
        opencl_kind=arguments.opencl,
        spaces=arguments.spaces and arguments.spaces.resolve(),
    )
    try:
        outcomes = run_all(harness, arguments.names or list(BENCHMARKS), arguments.json)
    except (OSError, Failed) as error:
        sys.exit(f"error: {error}")
    finally:
        if not arguments.keep:
            shutil.rmtree(scratch)
    return 1 if any(outcome.failed for outcome in outcomes) else 0


if __name__ == "__main__":
    sys.exit(main())
