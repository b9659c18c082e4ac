title: A bf16 matrix product in Triton, PyTorch and CUDA
description: Which of 72 Triton configurations is fastest, and how close does it come to the others?

backend: cuda
source: ../kernels/matmul/matmul.py
arrays: torch
params: {m: 4096, n: m, k: m}
buffers:
  a: {type: bfloat16, shape: [m, k], init: normal}
  b: {type: bfloat16, shape: [n, k], init: normal}
  c: {type: bfloat16, shape: [m, n], role: out}
args: [a, b]
reference: {kernel: reference, backend: cuda}
where: m % min(m, 2048) == 0 and m % 256 == 0 and n % 256 == 0 and k % 64 == 0
work: {flops: 2 * m * n * k, arithmetic: tensor}

variants:
  torch: {kernel: library}

  triton:
    kernel: tiled
    args: [a, b, c, int: m, int: n, int: k]
    defines:
      BM: [64, 128, 256]
      BN: [64, 128, 256]
      BK: [32, 64]
      num_warps: [4, 8]
      num_stages: [3, 4]
    launch: {grid: m // BM * (n // BN)}

  cuda:                     # the last variant of matmul.yaml, which needs Hopper
    source: ../kernels/matmul/hopper.cu
    kernel: matmul
    defines: {BLOCK_N: 256, STAGES: 4, BOXES: 2, CLUSTER: 2, BAND: "min(m, 2048)"}
    args:
      - tensor_map: {buffer: a, box: [128, 64], swizzle: 128}
      - tensor_map: {buffer: b, box: [BLOCK_N / CLUSTER, 64], swizzle: 128}
      - tensor_map: {buffer: c, box: [64, 64], swizzle: 128}
      - int: m
      - int: n
      - int: k
    launch:
      grid: min(m // 128 * (n // BLOCK_N), device.compute_units // CLUSTER * CLUSTER)
      block: 288
      cluster: CLUSTER
      shared: STAGES * ((128 + BLOCK_N) * 128 + 16) + BOXES * 16KiB

baseline: variant == torch
plots:
  - {name: speed, kind: bar, x: variant, y: gflop_per_s / 1000, y_label: throughput (TFLOP/s)}
  - {name: tiles, kind: heatmap, x: BN, y: BM, cases: variant == triton}
