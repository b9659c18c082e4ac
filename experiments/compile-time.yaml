title: How does compile time grow with the source, and does a cache help?
description: >
  A pipeline of up to 4,096 statements, compiled with every cache off and with them on. A cache
  cannot help the first time it sees a source, so run this twice.

kernel: pipeline
source: [../kernels/compile-time/pipeline.cu, ../kernels/compile-time/pipeline.cl]
compile_cache: [false, true]
params:
  n: 4096
defines:
  STAGES: {from: 16, to: 4096 if device.kind == gpu else 256, times: 4}    # powers of four
buffers:
  in: {type: uint, count: n, init: {random: {from: 0, to: 2^32 - 1}}}
  out: {type: uint, count: n, role: out}
args: [in, out, int: n]
launch: {items: n, block: 256}
reference:
  source: ../kernels/compile-time/reference.c
  args: [in, out, int: n, uint: STAGES]
work: {items: n * STAGES}
restarts: 3
repetitions: 3

plots:
  - name: compile
    x: STAGES
    x_label: statements
    y: compile_ms
    by: [backend, compile_cache]
    log: [x, y]

claims:
  - says: Without caches, 4,096 statements take over a second to compile
    cases: not compile_cache and STAGES == 4096
    holds: compile_ms > 1000
    required: false
  - says: With them, on a second run, any length takes under 10 ms
    cases: compile_cache
    holds: compile_ms < 10
    required: false
