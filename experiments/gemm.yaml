title: How close to cuBLAS does a search bring a tiled matrix product?
description: >
  One kernel has ten knobs, which trade reuse against registers, shared memory and threads.
  All of it is in single precision, without tensor cores.

kernel: gemm
params:
  m: 2048 if device.kind == gpu else 256
  n: m
  k: m // 2
buffers:                    # of either sign, so that sums cancel and TF32 would be wrong
  a: {type: float, count: m * k, init: &signed {random: {from: -1, to: 1}}}
  b: {type: float, count: k * n, init: *signed}
  c: {type: float, count: m * n, role: out}
reference:
  source: ../kernels/gemm/reference.c
  args: [a, b, c, int: m, int: n, int: k]
  launch: {threads: 16}
work: {flops: 2 * m * n * k, bytes: sizeof(float) * (m * k + k * n + m * n)}
search: {cases: 215, time: 1min}     # --set search=none sweeps every case

variants:
  tiled:
    source: [../kernels/gemm/gemm.cu, ../kernels/gemm/gemm.cl]
    defines:
      BLOCK_M: [32, 64, 128]
      BLOCK_N: [64, 128, 256]
      BLOCK_K: [8, 16, 32]
      THREAD_M: [4, 8]
      THREAD_N: [4, 8, 16]
      VECTOR: [1, 2, 4]
      UNROLL: [2, 8]
      PADDING: [0, 4]
      SPREAD: [0, 1]
      PREFETCH: [0, 1]
    where:
      - m % BLOCK_M == 0 and n % BLOCK_N == 0 and k % BLOCK_K == 0
      - block >= 128 and block <= 512
      - min(BLOCK_M, BLOCK_N) * BLOCK_K % (VECTOR * block) == 0       # threads fetch equal shares
      - (BLOCK_M + PADDING + BLOCK_N) * BLOCK_K * sizeof(float) <= 48KiB
    args: [a, b, c, int: n, int: k]
    launch:
      grid: {x: n // BLOCK_N, y: m // BLOCK_M}
      block: BLOCK_M // THREAD_M * (BLOCK_N // THREAD_N)

  cublas:
    backend: cuda
    source: ../kernels/gemm/blas.cu
    libs: [cublas]
    call: gemm
    args: [stream, a, b, c, int: m, int: n, int: k]

plots:
  - name: tiles
    title: The fastest kernel tried with each block tile
    kind: heatmap
    x: BLOCK_N
    y: BLOCK_M
    z: gflop_per_s
    per: backend
    cases: variant == tiled
  - {name: variants, kind: bar, x: variant, y: gflop_per_s, by: backend}

claims:
  - says: The best tiled kernel has nine tenths of the speed of cuBLAS
    cases: backend == cuda
    holds: best(variant == tiled).gflop_per_s > 0.9 * best(variant == cublas).gflop_per_s
    required: false
