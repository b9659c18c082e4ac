# Calls into C, between steps on the device.
#=> ok
source: {cuda: steps.c, opencl: steps.c, cpu: steps.c, vulkan: steps.comp}
kernel: affine
params: {n: 1000, memory: [pinned, host]}
buffers:
  src: {type: float, count: n}
  tmp: {type: float, count: n, role: scratch, init: -7}
  near: {type: float, count: n, role: scratch, init: -7, placement: memory}
  far: {type: float, count: n, role: scratch, init: -7, placement: memory}
  dst: {type: float, count: n, role: out}
launch: {grid: 1, block: 1}
reference: {source: twice.c, kernel: twice, args: [src, dst, int: n]}
restarts: 1

x-steps:
  - &slowly {args: [src, tmp, int: n, float: 1, float: 0, long: 2e5]}
  - &fetch {copy: {from: tmp, to: near}}
  - &twice {call: twice, source: twice.c, args: [near, far, int: n]}
  - &store {copy: {from: far, to: dst}}

variants:
  round_trip:
    steps: [*slowly, *fetch, *twice, *store]
  on_a_stream:
    steps: [{for: {k: [1]}, stream: k, steps: [*slowly, *fetch, *twice, *store]}]
  with_offsets:
    steps:
      - *slowly
      - *fetch
      - {for: {k: [0, 1, 2, 3]}, steps: [{<<: *twice, args: [near + 250 * k, far + 250 * k, int: 250]}]}
      - *store
  output_on_the_host:
    buffers: {dst: {placement: memory}}
    steps: [*slowly, *fetch, {<<: *twice, args: [near, dst, int: n]}]
  leaves_one_unwritten:     #=> wrong: dst\[999\]
    buffers: {dst: {placement: memory}}
    steps: [*slowly, *fetch, {<<: *twice, args: [near, dst, int: n - 1]}]
  overruns:                 #=> wrong: far
    steps: [*slowly, *fetch, {<<: *twice, args: [near, far + 1, int: n]}, *twice, *store]
  aborts:                   #=> crashed: ABRT|[Aa]bort
    steps: [*slowly, {call: aborts, source: calls.c, args: []}]
  no_such_function:         #=> compile_error: absent
    steps: [*slowly, {call: absent, source: calls.c, args: []}]
  bad_argument:             #=> compile_error: float: n
    steps: [*slowly, *fetch, {<<: *twice, args: [near, far, float: n]}, *store]
  no_such_library:          #=> skipped: absent
    steps: [*slowly, *fetch, {<<: *twice, libs: [absent]}, *store]
  stream_on_the_cpu:
    backend: cpu
    steps:
      - {call: expects_no_stream, source: calls.c, args: [stream]}
      - {<<: *twice, args: [src, dst, int: n]}
  queue_and_buffers_of_opencl:
    backend: opencl
    steps:
      - args: [src, tmp, int: n, float: 2, float: 0, long: 2e5]
      - call: enqueues
        source: calls-opencl.c
        libs: [":libOpenCL.so.1"]
        args: [stream, tmp, dst, int: 4 * n]
