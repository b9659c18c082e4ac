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
  block: [128, 256, 512]
  threads: [1, device.compute_units]
where: [n % SEGMENT == 0, on_gpu or block == 256]
reference: {source: ../kernels/self-numbers/reference.c, kernel: sieve}
work: {items: n}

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
  - says: The divisions limit the plain sieve, as it doubles its speed without most of them
    holds: best(variant == plain).time_us > 2 * best(variant == decades).time_us
  - says: On a GPU the scattered stores limit it next
    cases: on_gpu
    holds: best(variant == decades).time_us > 1.5 * best(variant == segments).time_us
