title: What limits a sieve for self numbers?
description: >
  A self number is not the sum of any number and that number's digits. The plain sieve divides to
  find every digit, and strikes out single bytes. The next takes away nine tenths of the divisions,
  and the last takes away the scattered stores as well.

kernel: $variant
source:
  - ../kernels/self-numbers/sieve.cu
  - ../kernels/self-numbers/sieve.cl
  - ../kernels/self-numbers/sieve.c
params:
  on_gpu: device.kind == gpu
  n: 2^27 if on_gpu else 2^22
defines:
  SEGMENT: 16384
buffers:
  is_self: {type: uint8, count: n, role: inout, init: 1}
args: [is_self, uint: n]
launch:
  block: 256
  threads: [1, device.compute_units]
where: [n % SEGMENT == 0]
reference: {source: ../kernels/self-numbers/reference.c, kernel: sieve}
work: {items: n}
observe: [instructions, store_coalescing]

variants:
  plain: {launch: {items: n}}
  decades: {launch: {items: n / 10}}
  segments:
    buffers: {is_self: {role: out, init: ~}}
    launch: {grid: n / SEGMENT}

plots:
  - name: sieves
    kind: bar
    x: variant
    y: items_per_s / 1e9
    y_label: numbers a nanosecond
    by: threads
    per: backend

claims:
  - says: On a GPU the divisions are not the limit, as a tenth of them saves less than a fifth
    cases: backend == cuda
    holds: best(variant == plain).time_us < 1.25 * best(variant == decades).time_us
    required: false
  - says: The scattered stores are, as the sieve is five times as fast without them
    cases: backend == cuda
    holds: best(variant == decades).time_us > 5 * best(variant == segments).time_us
    required: false
  - says: On a CPU the divisions are the limit, and a tenth of them doubles the speed
    cases: backend == cpu and threads == 1
    holds: best(variant == plain).time_us > 2 * best(variant == decades).time_us
    required: false
