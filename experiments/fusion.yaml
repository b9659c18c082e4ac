title: Is one kernel better than five?
description: >
  Three matrices are scaled by three kernels, and then summed with cublasSaxpy. A graph makes the
  launches cheaper, and merging the scaling kernels saves two. A single pass also saves two thirds
  of the memory traffic.

source: [../kernels/fusion/blend.cu, ../kernels/fusion/blend.cl]
kernel: blend
params:
  side: {from: 128, to: 4096 if device.kind == gpu else 1024, times: 2}
  n: side * side
  wa: 0.299
  wb: 0.587
  wc: 0.114
buffers:
  a: {type: float, count: n}
  b: {type: float, count: n}
  c: {type: float, count: n}
  out: {type: float, count: n, role: out}
args: [a, b, c, float: wa, float: wb, float: wc, out, int: n]
launch: {items: n, block: 256}
reference: {source: ../kernels/fusion/reference.c}
work: {bytes: 4 * sizeof(float) * n}    # the least that must move

variants:
  separate:
    buffers: &scaled
      scaled_b: {type: float, count: n, role: scratch}
      scaled_c: {type: float, count: n, role: scratch}
    steps: &five
      - &scale-a {kernel: scale, args: [a, float: wa, out, int: n]}
      - &scale-b {kernel: scale, args: [b, float: wb, scaled_b, int: n]}
      - &scale-c {kernel: scale, args: [c, float: wc, scaled_c, int: n]}
      - &add-b {kernel: add, args: [scaled_b, out, int: n]}
      - &add-c {kernel: add, args: [scaled_c, out, int: n]}

  as_graph:                 # the same five kernels, launched as one graph
    backend: cuda
    buffers: *scaled
    steps: *five
    graph: true

  cublas:
    backend: cuda
    buffers: *scaled
    steps:
      - *scale-a
      - *scale-b
      - *scale-c
      - &saxpy
        call: saxpy
        source: ../kernels/fusion/blas.cu
        libs: [cublas]
        args: [stream, scaled_b, out, int: n]
      - {<<: *saxpy, args: [stream, scaled_c, out, int: n]}

  merged:
    buffers: *scaled
    steps:
      - kernel: scale_all
        args: [a, b, c, float: wa, float: wb, float: wc, out, scaled_b, scaled_c, int: n]
      - *add-b
      - *add-c

  single_pass: {}

plots:
  - {name: sizes, x: side, by: variant, per: backend, log: [x, y]}
  - {name: steps, kind: breakdown, parts: steps, per: side, cases: "side in [128, 1024, 4096]"}

claims:
  - says: A single pass is over three times as fast as three kernels and cuBLAS
    cases: backend == cuda
    per: side
    holds: best(variant == cublas).time_us > 3 * best(variant == single_pass).time_us
    required: false
  - says: On large matrices, merging only the scaling kernels gives a speed-up below 1.2
    cases: &large backend == cuda and side == 4096
    holds: best(variant == separate).time_us < 1.2 * best(variant == merged).time_us
    required: false
  - says: cuBLAS adds within 2% of the time of a plain kernel
    cases: *large
    holds: abs(best(variant == cublas).time_us / best(variant == separate).time_us - 1) < 0.02
    required: false
