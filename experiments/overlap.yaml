title: Overlapping transfers with compute
description: >
  Data goes to the device, through a kernel and back, and the three take about as long as each
  other. Cut into chunks on several streams, one chunk can go up while a second is computed and a
  third comes down. How much does that win, and does it need pinned host memory?

source: [../kernels/overlap/advance.cu, ../kernels/overlap/advance.cl]
params:
  memory: [pinned, host]    # `host` is ordinary, pageable memory
  chunks: [1, 4, 8, 32]
  streams: [1, 2, 4]
  n: 2^22 if device.kind == gpu else 2^14
  part: n / chunks
  rounds: 1600
  factor: 1664525           # the generator of Numerical Recipes
  term: 1013904223
where:
  - streams <= chunks
  - memory == pinned or chunks in [1, 8] and streams != 2
buffers:
  before: {type: uint, count: n, placement: memory, init: {random: {from: 0, to: 2^32 - 1}}}
  states: {type: uint, count: n, role: scratch}
  after: {type: uint, count: n, placement: memory, role: out}
steps:
  - for: {k: {from: 0, to: chunks - 1}}
    stream: k % streams
    steps:
      - {name: up, copy: {from: before + k * part, to: states + k * part, count: part}}
      - kernel: advance
        args: [states + k * part, int: part, uint: factor, uint: term, int: rounds]
        launch: {items: part, block: 256}
      - {name: down, copy: {from: states + k * part, to: after + k * part, count: part}}
reference:
  source: ../kernels/overlap/reference.c
  kernel: jump
  args: [before, after, int: n, uint: factor, uint: term, int: rounds]
work: {bytes: 2 * sizeof(uint) * n}    # up and down
repetitions: 3

plots:
  - {name: chunks, x: chunks, by: [memory, streams], per: backend, log: [x]}
  - {name: steps, kind: breakdown, parts: steps, per: backend, cases: "chunks in [1, 8]"}

claims:
  - says: With pinned memory, overlap is over 1.8 times as fast
    cases: backend == cuda and memory == pinned
    holds: best(streams == 1).time_us > 1.8 * best(streams > 1).time_us
    required: false
  - says: Pageable memory is over twice as slow as pinned memory without any overlap
    cases: backend == cuda
    holds: best(memory == host).time_us > 2 * best(memory == pinned and streams == 1).time_us
    required: false
