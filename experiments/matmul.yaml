title: What brings a bf16 matrix product close to cuBLAS on Hopper?
description: >
  Each variant adds one idea to the one before it. All compute a times the transpose of b, with sums
  in single precision.

backend: cuda
timer: kernels              # the device's time alone, for cuBLAS too
params: {m: 4096, n: m, k: m}
buffers:
  a: {type: bfloat16, shape: [m, k], init: normal}
  b: {type: bfloat16, shape: [n, k], init: normal}
  c: {type: bfloat16, shape: [m, n], role: out}
reference:
  source: ../kernels/matmul/reference.cu
  kernel: product
  args: [a, b, c, int: n, int: k]
  launch: {items: {x: n, y: m}, block: {x: 8, y: 8}}
where: m % 256 == 0 and n % 256 == 0 and k % 64 == 0
work:
  flops: 2 * m * n * k
  bytes: sizeof(bfloat16) * (m * k + n * k + m * n)
  arithmetic: tensor

x-hopper: &hopper
  source: ../kernels/matmul/hopper.cu
  kernel: matmul
  params: {shared_need: STAGES * ((128 + BLOCK_N) * 128 + 16) + BOXES * 16KiB}
  args:
    - tensor_map: {buffer: a, box: [128, 64], swizzle: 128}
    - tensor_map: {buffer: b, box: [BLOCK_N / CLUSTER, 64], swizzle: 128}
    - tensor_map: {buffer: c, box: [64, 64], swizzle: 128}
    - int: m
    - int: n
    - int: k
  where:
    - m % BAND == 0 and BAND % (128 * CLUSTER) == 0 and BOXES <= BLOCK_N / 64
    - shared_need <= device.shared_bytes
  launch: &block_for_each_tile
    grid: m // 128 * (n // BLOCK_N)
    block: 288
    cluster: CLUSTER
    shared: shared_need

variants:
  tiles: &tiles             # ordinary arithmetic on tiles in shared memory
    source: ../kernels/matmul/tiles.cu
    kernel: plain
    args: [a, b, c, int: n, int: k]
    launch: {grid: {x: n // 128, y: m // 128}, block: 256}

  wmma:                     # each warp uses the tensor cores
    <<: *tiles
    kernel: warps

  wgmma:                    # four warps use them together, and tensor maps bring the tiles
    <<: *hopper
    defines: {BLOCK_N: [128, 256], STAGES: 1, BOXES: 1, CLUSTER: 1, BAND: 128}

  pipeline:                 # loads run ahead of the products
    <<: *hopper
    defines: {BLOCK_N: [128, 256], STAGES: [2, 3, 4], BOXES: 1, CLUSTER: 1, BAND: 128}

  persistent:               # a block stays, and loads its next tile while it stores the last
    <<: *hopper
    defines: &tuned {BLOCK_N: 256, STAGES: [3, 4], BOXES: [1, 2, 4], CLUSTER: 1, BAND: [256, 2048]}
    launch: &block_for_each_unit
      <<: *block_for_each_tile
      grid: min(m // 128 * (n // BLOCK_N), device.compute_units // CLUSTER * CLUSTER)

  clusters:                 # two blocks share their loads of b
    <<: *hopper
    defines: {<<: *tuned, CLUSTER: 2}
    launch: *block_for_each_unit

  cublas:
    source: ../kernels/matmul/blas.cu
    libs: [cublas]
    call: matmul
    args: [stream, a, b, c, int: m, int: n, int: k]

plots:
  - {name: ladder, kind: bar, x: variant, y: gflop_per_s / 1000, y_label: throughput (TFLOP/s)}

claims:
  - says: The last variant has nine tenths of the speed of cuBLAS
    holds: best(variant == clusters).gflop_per_s > 0.9 * best(variant == cublas).gflop_per_s
    required: false
  - says: A pipeline gains over a quarter
    holds: best(variant == wgmma).time_us > 1.25 * best(variant == pipeline).time_us
    required: false
