title: Why does a Vulkan pipeline take so long to build, and what helps?
description: >
  A shader of up to 4,096 statements is compiled to SPIR-V, and the driver then makes a pipeline of
  it. The two times are shown apart, with every cache off and with them on. A cache cannot help the
  first time it sees a shader, so run this twice: the second time with --set salt=2.

source: ../kernels/compile-time/pipeline.comp
kernel: written_out
compile_cache: [false, true]
params:
  n: 4096
  stages: {from: 16, to: 4096 if device.kind == gpu else 1024, times: 4}    # powers of four
  salt: 1
defines: {STAGES: stages, SALT: 0}
buffers:
  in: {type: uint, count: n, init: {random: {from: 0, to: 2^32 - 1}}}
  out: {type: uint, count: n, role: out}
args: [in, out, uint: n, uint: stages, uint: SALT]
launch: {items: n, block: 256}
reference:
  source: ../kernels/compile-time/reference.c
  kernel: pipeline
  args: [in, out, int: n, uint: stages]
restarts: 1                 # a second would find the new constant in the cache
repetitions: 3

variants:
  written_out:
  loop:
    description: The same work, as a loop whose length is a push constant.
    kernel: loop
    defines: {STAGES: ~}
  new_constant:
    description: The SPIR-V of written_out, with a specialization constant that the driver has not seen.
    compile_cache: true
    defines: {SALT: salt}

plots:
  - name: pipeline
    title: From SPIR-V to a pipeline
    x: stages
    x_label: statements
    y: pipeline_ms
    by: [variant, compile_cache]
    log: [x, y]
  - name: spirv
    title: From GLSL to SPIR-V
    x: stages
    x_label: statements
    y: compile_ms - pipeline_ms
    y_label: time to compile (ms)
    cases: variant != new_constant
    by: [variant, compile_cache]
    log: [x, y]
