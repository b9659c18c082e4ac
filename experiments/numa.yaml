title: What does it cost when a thread's memory is on another node, or in small pages?
description: >
  One kernel streams through the memory, and the other follows a chain of random addresses. On a
  machine with one node, the cases that need two are skipped.

source: ../kernels/numa/numa.c
kernel: $variant
params:
  n: 2^25                   # 256 MiB
  numa: [local, remote, interleave, first_touch]
  pages: [normal, huge]
buffers:
  words: {type: uint64, count: n, init: random, numa: numa, pages: pages}
  result: {type: uint64, count: 1, role: out}
repetitions: 3

variants:
  sum:
    args: [words, result, uint64: n]
    reference: {source: ../kernels/numa/reference.c}
    launch: {threads: [1, device.compute_units], pin: compact}
    where: threads > 1 or numa != first_touch
    work: {bytes: sizeof(uint64) * n}
  chase:
    params: {hops: 100_000}
    args: [words, result, uint64: n, uint64: hops]
    reference: {source: ../kernels/numa/reference.c}
    where: numa != first_touch
    work: {items: hops}

plots:
  - name: bandwidth
    kind: bar
    x: numa
    y: gb_per_s
    by: [threads, pages]
    cases: variant == sum
  - name: latency
    kind: bar
    x: numa
    y: 1000 * time_us / hops
    y_label: time of a load (ns)
    by: pages
    cases: variant == chase
