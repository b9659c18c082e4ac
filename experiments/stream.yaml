title: What is this device's memory ceiling?
description: >
  The kernels of the STREAM benchmark and a dot product, over arrays of doubles that start outside
  every cache. Then the triad again, over arrays small enough to stay in one.

kernel: $variant
source:
  - ../kernels/stream/stream.cu
  - ../kernels/stream/stream.cl
  - ../kernels/stream/stream.comp
  - ../kernels/stream/stream.c
flags: {cpu: [-march=native]}
params:
  on_gpu: device.kind == gpu
  largest: 2^25 if on_gpu else min(2^23, 2^21 * device.compute_units)
  n: largest
  pairs: n / 2
  scale: 0.4
buffers:
  a: {type: double, count: n}
  b: {type: double, count: n}
  c: {type: double, count: n, role: out}
launch:
  items: pairs
  block: [256, 1024]
  threads: device.compute_units
where: [on_gpu or block == 256]
reference: {source: ../kernels/stream/reference.c, kernel: combine}
work: {bytes: arrays * sizeof(double) * n}
repetitions: 3
restarts: 3                 # each fills gigabytes

variants:
  memcpy:
    description: The driver's own copy, which is cuMemcpyDtoD in CUDA.
    backend: [cuda, opencl, vulkan]
    params: {arrays: 2}
    steps: [copy: {from: a, to: c}]
    reference: {args: [a, b, c, double: 1, double: 0, int: n]}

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
    description: >
      The triad on arrays that are already in the caches. On a GPU one pass would be over almost as
      soon as it was launched, so the grid has many rows, and each row makes the same pass.
    kernel: triad
    cache: warm
    params:
      n:
        from: 2^16 if on_gpu else 2^10
        to: min(2^22, largest // 2)
        times: 2 if on_gpu else 4
      passes: max(1, largest // n) if on_gpu else 1
      arrays: 3 * passes
    launch: {items: {x: pairs, y: passes}, block: 256, threads: [1, device.compute_units]}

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
  - says: The copy kernel is within 1% of the driver's copy, or ahead
    cases: backend == cuda
    holds: best(variant == copy).gb_per_s > 0.99 * best(variant == memcpy).gb_per_s
    required: false
  - says: The triad is ahead of the driver's copy
    cases: backend == cuda
    holds: best(variant == triad).gb_per_s > best(variant == memcpy).gb_per_s
    required: false
  - says: Every kernel has nine tenths of the copy's rate
    cases: backend == cuda and variant != warm_triad and block == 256
    holds: gb_per_s > 0.9 * best(variant == copy).gb_per_s
    required: false

# Another card, so only ratios carry over.
published:
  - table: published/stream-a100.csv
    source: BabelStream, in the repository UoB-HPC/performance-portability (2020)
    device: A100-SXM4-40GB
    says: The five kernels run at one rate, as on the A100
    cases: backend == cuda
    match: ratio
    within: 10%
    required: false
