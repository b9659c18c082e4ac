"""NVBench's cold measurement of copies, where a count of 0 stands for the empty kernel.

Usage: nvbench_cold.py OUTPUT COUNT..., where OUTPUT is NVBench's JSON file.
"""

import sys

import cuda.bench
from launches import Copy, Empty

# Short kernels never reach NVBench's noise limit, and would each run for its default of 15 s.
TIMEOUT_S = 2


def cold(state: cuda.bench.State) -> None:
    count = state.get_int64("count")
    work = Copy(count) if count else Empty()
    # A first launch may load code, which would wait for ever behind NVBench's blocking kernel.
    work.launch(stream=0)
    state.exec(lambda launch: work.launch(launch.get_stream().addressof()), batched=False)
    work.finish()


if __name__ == "__main__":
    output, *counts = sys.argv[1:]
    cuda.bench.register(cold).add_int64_axis("count", [int(count) for count in counts])
    flags = ["--devices", "0", "--timeout", str(TIMEOUT_S), "--json", output]
    cuda.bench.run_all_benchmarks([sys.argv[0], *flags])
