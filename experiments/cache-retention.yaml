title: Can an output stay in the cache while two large inputs stream past?
description: >
  Two matrices are multiplied element by element, and their rows added into one. The inputs are
  always as large; the wider they are, the larger the output and the longer between visits to it.

kernel: $variant
source: ../kernels/cache-retention/accumulate.c
params:
  n: 2^23
  output_kib: {from: 16, to: 4096, times: 4}
  width: output_kib * 1024 // sizeof(float)
  rows: n / width
buffers:
  a: {type: float, count: n}
  b: {type: float, count: n}
  sums: {type: float, count: width, role: inout}
args: [a, b, sums, uint64: rows, uint64: width]
reference: {source: ../kernels/cache-retention/reference.c, kernel: accumulate}
work: {bytes: 2 * sizeof(float) * n, flops: 2 * n}
repetitions: 3

variants:
  plain: {}
  blocked:
    params: {strip: 8192}
    args: [a, b, sums, uint64: rows, uint64: width, uint64: strip]
  prefetched:
    params: {ahead: 512}
    args: [a, b, sums, uint64: rows, uint64: width, uint64: ahead]
  streamed: {source: ../kernels/cache-retention/streamed.c, flags: [-msse2]}

plots:
  - name: sizes
    x: output_kib
    x_label: size of the output (KiB)
    y: gb_per_s
    y_label: inputs read (GB/s)
    by: variant
    log: [x]

claims:
  - says: Streaming stores lose, as the output is read again
    cases: output_kib <= 256
    per: output_kib
    holds: best(variant == streamed).time_us > 1.1 * best(variant == plain).time_us
    required: false
  # The usual advice. Whether it helps depends on the processor, so it is not required to.
  - says: Blocking wins once the output outgrows a core's own cache
    cases: output_kib == 4096
    holds: best(variant == plain).time_us > best(variant == blocked).time_us
    required: false
  - says: So does a non-temporal prefetch of the inputs
    cases: output_kib == 4096
    holds: best(variant == plain).time_us > best(variant == prefetched).time_us
    required: false
