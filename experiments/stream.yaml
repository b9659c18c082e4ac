title: What is this device's memory ceiling?
description: >
  The kernels of the STREAM benchmark and a dot product, over arrays of doubles that start outside
  every cache. Then the triad again, over arrays small enough to stay in one.

kernel: $variant
source:
  - ../kernels/stream/stream.cu
  - ../kernels/stream/stream.cl
  - ../kernels/stream/stream.c
flags: {cpu: [-march=native]}
params:
  on_gpu: device.warp >= 32
  largest: 2^25 if on_gpu else min(2^24, 2^21 * device.compute_units)
  n: largest
  pairs: n / 2
  scale: 0.4
buffers:
  a: {type: double, count: n}
  b: {type: double, count: n}
  c: {type: double, count: n, role: out}
launch:
  items: pairs
  block: [128, 256, 512, 1024]
  threads: device.compute_units
where: [on_gpu or block == 256]
reference: {source: ../kernels/stream/reference.c, kernel: combine}
work: {bytes: arrays * sizeof(double) * n}
repetitions: 3

variants:
  copy:
    params: {arrays: 2}
    args: [a, c, int: pairs]
    reference: {args: [a, b, c, double: 1, double: 0, int: n]}

  mul:
    params: {arrays: 2}
    args: [a, c, double: scale, int: pairs]
    reference: {args: [a, b, c, double: scale, double: 0, int: n]}

  add:
    params: {arrays: 3}
    args: [a, b, c, int: pairs]
    reference: {args: [a, b, c, double: 1, double: 1, int: n]}

  triad: &triad
    params: {arrays: 3}
    args: [a, b, c, double: scale, int: pairs]
    reference: {args: [a, b, c, double: 1, double: scale, int: n]}

  dot:
    description: Leaves a sum for every 8,192 elements.
    kernel: dot_product
    params: {arrays: 2, part: 4096, parts: "ceil_div(pairs, part)"}
    buffers: {c: {count: parts}}
    args: [a, b, c, int: pairs, int: part]
    launch: {grid: parts}
    reference: {kernel: dot_product, args: [a, b, c, int: n, int: 2 * part]}

  warm_triad:
    <<: *triad
    description: The triad on arrays that the launch before it left in the caches.
    kernel: triad
    cache: warm
    params: {arrays: 3, n: {from: 2^10, to: largest // 2, times: 2}}
    launch: {block: 256, threads: [1, device.compute_units]}
    where: [on_gpu or log2(n) % 2 == 0 and n < largest // 2]

plots:
  - {name: kernels, kind: bar, x: variant, y: gb_per_s, by: backend, cases: variant != warm_triad}
  - name: sizes
    title: The triad across the caches
    x: 3 * 8 * n / 1024
    x_label: all three arrays (KiB)
    y: gb_per_s
    by: [backend, threads]
    log: [x, y]
    cases: variant == warm_triad

claims:
  - says: On a GPU, every kernel has nine tenths of the copy's rate
    cases: on_gpu and variant != warm_triad and block == 256
    holds: gb_per_s > 0.9 * best(variant == copy).gb_per_s

# Another card, so only ratios carry over.
published:
  - table: published/stream-a100.csv
    source: BabelStream, in the repository UoB-HPC/performance-portability (2020)
    device: A100-SXM4-40GB
    says: The five kernels run at one rate, as on the A100
    cases: backend == cuda
    match: ratio
    within: 10%
