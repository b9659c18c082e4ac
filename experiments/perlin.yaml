title: Where should Perlin noise keep its tables?
description: >
  Each pixel reads two small tables 28 times, at random, and writes one float. The tables can live
  in global, constant, texture or shared memory. Blocks go up to 65,536 threads, far beyond what a
  device launches, and through the multiples of 32 that powers of two miss.

kernel: perlin
source: [../kernels/perlin/perlin.cu, ../kernels/perlin/perlin.cl]
params:
  memory: [global, constant, texture, shared]
  side: [256, 512, 1024]
  table_kb: [2, 8]          # both tables together
  period: table_kb * 1024 // (sizeof(int) + sizeof(float))
buffers:
  perm: {type: int, count: period, placement: memory}
  gradients: {type: float, count: period, placement: memory, init: {random: {from: -1, to: 1}}}
  image: {type: float, count: side * side, role: out}
args: [perm, gradients, image, int: side, int: period]
launch:
  items: side * side
  block: [{from: 1, to: 65536, times: 2}, {from: 32, to: 1024, step: 32}]
setup: {source: ../kernels/perlin/shuffle.c, kernel: shuffle, args: [perm, int: period]}
reference: {source: ../kernels/perlin/reference.c}
work: {items: side * side}

variants:
  noise:
    where:
      - table_kb == 8 or side == 1024 and block in [32, 64, 128, 192, 256, 384, 512, 1024]
      # Every power of two for the smallest image, and every multiple of 32 for the largest.
      - 8 <= block <= 1024 or side == 256
      - 2 ^ floor(log2(block)) == block or block in [192, 384] or side == 1024

  loads_only:
    description: The same reads of the tables, without the interpolation.
    kernel: loads_only
    reference: {kernel: loads_only}
    where:
      - table_kb == 8 and side == 1024
      - block in [32, 64, 128, 192, 256, 384, 512, 1024]

  scalar:
    description: On the CPU, a pixel at a time.
    source: ../kernels/perlin/scalar.c
    flags: [-fno-tree-vectorize]
    launch: &cores {threads: [1, 2, 4, 8, 16]}
    where: [table_kb == 8]

  sse: &simd
    description: On the CPU, with a pixel in each lane of a register.
    source: ../kernels/perlin/simd.c
    flags: [-mssse3]
    launch: *cores
    where: [table_kb == 8, side % 32 == 0]
  avx2: {<<: *simd, flags: [-mavx2, -mfma]}
  avx512: {<<: *simd, flags: [-mavx512f]}

plots:
  - name: placement
    x: block
    by: memory
    per: backend
    cases: variant == noise and table_kb == 8 and side == 1024 and block >= 32
  - name: blocks
    title: From one thread a block to one block in all
    x: block
    by: memory
    per: backend
    log: [x, y]
    cases: variant == noise and side == 256
  - name: tables
    title: Smaller tables, and the reads alone
    kind: bar
    x: memory
    by: [variant, table_kb]
    per: backend
    cases: backend != cpu and side == 1024
  - name: occupancy
    title: Resident threads, as a share of the most
    x: block
    y: occupancy
    by: memory
    cases: backend == cuda and variant == noise and table_kb == 8 and side == 1024 and block >= 32
  - name: devices
    title: Perlin noise on every device
    x: side
    x_label: side of the image (pixels)
    y: items_per_s
    y_label: pixels a second
    by: [backend, variant]
    log: [x, y]
    cases: variant != loads_only and table_kb == 8

# All but the first two are what was found with CUDA on a GeForce GTX 285. Whether they hold on
# a newer card is the question, so they are not required to.
claims:
  - says: The old harness's winners, blocks of thousands of threads, never launch
    cases: block >= 8192
    holds: status == invalid
  - says: On the CPU, SIMD is three times as fast as the scalar loop, thread for thread
    cases: backend == cpu and side == 1024
    per: threads
    holds: best(variant == scalar).time_us > 3 * best(variant != scalar).time_us
    required: false
  - says: Textures beat global memory by half
    cases: &old backend == cuda and variant == noise and table_kb == 8
    per: side
    required: false
    holds: best(memory == global).time_us > 1.5 * best(memory == texture).time_us
  - says: Textures beat constant memory by a fifth
    cases: *old
    per: side
    required: false
    holds: best(memory == constant).time_us > 1.2 * best(memory == texture).time_us
  - says: Constant memory beats global memory
    cases: *old
    per: side
    required: false
    holds: best(memory == global).time_us > best(memory == constant).time_us
  - says: Shared tables beat textures by a fifth
    cases: *old
    per: side
    required: false
    holds: best(memory == texture).time_us > 1.2 * best(memory == shared).time_us
  - says: In blocks of 32, copying the tables to shared memory costs more than it saves
    cases: *old
    per: side
    required: false
    holds: >-
      best(memory == shared and block == 32).time_us >
      best(memory == texture and block == 32).time_us
  - says: The GPU is over six times faster than four cores with SSE
    cases: variant in [noise, sse] and table_kb == 8
    per: side
    required: false
    holds: best(backend == cpu and threads == 4).time_us > 6 * best(backend == cuda).time_us

# Both tables are totals over an unstated number of launches, so only order and ratios carry over.
published:
  - table: published/perlin-three-placements.csv
    source: Rayne's CUDA Perlin Benchmark Tool 0.1, posted in a public forum thread
    device: GeForce GTX 285
    says: Placements and block sizes rank as they did on the GTX 285
    cases: backend == cuda and variant == noise and table_kb == 8 and side == 256
    match: order
    within: 15%
    required: false
  - table: published/perlin-shared-texture.csv
    source: Rayne's CUDA Perlin Benchmark Tool 0.15, posted in a public forum thread
    device: GeForce GTX 285
    says: Shared and texture memory scale as on the GTX 285, with image and block size
    cases: *old
    match: ratio
    within: 15%
    required: false
