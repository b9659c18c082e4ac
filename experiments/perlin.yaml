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

  simd:
    description: On the CPU with AVX2, in tiles of eight by eight pixels.
    source: ../kernels/perlin/simd.c
    flags: [-mavx2, -mfma]
    launch: *cores
    where: [table_kb == 8, side % 8 == 0]
