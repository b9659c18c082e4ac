title: Softmax in Triton, PyTorch and CUDA
description: How close to the memory's speed does each come, and what do separate operations cost?

backend: cuda
source: ../kernels/softmax/gpu.py
arrays: torch
params: {rows: 16384, cols: 4096}
buffers:
  x: {type: float, shape: [rows, cols]}
  y: {type: float, shape: [rows, cols], role: out}
args: [x]
reference: {kernel: reference, backend: cuda}
work: {bytes: 2 * sizeof(float) * rows * cols}

variants:
  by_hand: {kernel: by_hand}
  torch: {kernel: library}
  triton:
    kernel: fused
    args: [x, y, int: cols]
    defines: {BLOCK: 2^ceil(log2(cols)), num_warps: [2, 4, 8, 16, 32]}
    launch: {grid: rows}
  cuda:
    source: ../kernels/softmax/softmax.cu
    kernel: softmax
    args: [x, y]
    defines: {COLS: cols}
    where: cols % 4 == 0
    launch: {grid: rows, block: [64, 128, 256, 512, 1024]}

baseline: variant == torch
plots:
  - {name: speed, kind: bar, x: variant, y: gb_per_s}

claims:
  - says: Five separate operations take more than twice as long as one kernel
    holds: best(variant == by_hand).time_us > 2 * best(variant == triton).time_us
    required: false
