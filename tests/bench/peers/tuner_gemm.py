"""Searches the space of gemm.yaml with Kernel Tuner's genetic algorithm, and an answer.

Usage: tuner_gemm.py SOURCE BUDGET
"""

import sys
from pathlib import Path

from tuner_sweep import HideOptionalImports

M, N, K = 2048, 2048, 1024
AXES = {
    "BLOCK_M": [32, 64, 128],
    "BLOCK_N": [64, 128, 256],
    "BLOCK_K": [8, 16, 32],
    "THREAD_M": [4, 8],
    "THREAD_N": [4, 8, 16],
    "VECTOR": [1, 2, 4],
    "UNROLL": [2, 8],
    "PADDING": [0, 4],
    "SPREAD": [0, 1],
    "PREFETCH": [0, 1],
    "block_size_x": [128, 256, 512],
}
CONDITIONS = [
    "block_size_x * THREAD_M * THREAD_N == BLOCK_M * BLOCK_N",
    "min(BLOCK_M, BLOCK_N) * BLOCK_K % (VECTOR * block_size_x) == 0",
    "(BLOCK_M + PADDING + BLOCK_N) * BLOCK_K * 4 <= 49152",
]

if __name__ == "__main__":
    sys.meta_path.insert(0, HideOptionalImports())
    import kernel_tuner
    import numpy

    draw = numpy.random.default_rng(1).uniform
    a, b = (draw(-1, 1, shape).astype("f4") for shape in [(M, K), (K, N)])
    results, _ = kernel_tuner.tune_kernel(
        "gemm",
        Path(sys.argv[1]).read_text().replace("__global__", 'extern "C" __global__'),
        (N, M),
        [a, b, numpy.zeros((M, N), "f4"), numpy.int32(N), numpy.int32(K)],
        AXES,
        lang="nvcuda",
        grid_div_x=["BLOCK_N"],
        grid_div_y=["BLOCK_M"],
        restrictions=CONDITIONS,
        answer=[None, None, a @ b, None, None],
        atol=1e-3,
        strategy="genetic_algorithm",
        strategy_options={"max_fevals": int(sys.argv[2])},
        quiet=True,
    )
    # A case that is drawn again uses budget, but is not measured again.
    timed = [each for each in results if isinstance(each.get("time"), float)]
    count, best = len({tuple(map(x.get, AXES)) for x in timed}), min(x["time"] for x in timed)
    print(f"Kernel Tuner timed {count} different cases; its best took {1e3 * best:.1f} us")
