# Bindings, push constants, specialization constants and sizes of work groups.
source: shaders.comp
kernel: $variant
params: {n: 1000}
buffers:
  src: {type: float, count: n}
  dst: {type: float, count: n, role: out}
args: [src, dst, int: n]
launch: {items: n, block: 64}
reference: {source: twice.c, kernel: twice, args: [src, dst, int: n]}
restarts: 1
repetitions: 2
#=> backends vulkan

#=> ok

variants:
  scalars_anywhere:
    args: [int: n, src, dst]
    cache: [cold, warm, dirty]
    timer: [events, host, kernels]
  composite:
    args: [src, dst, struct: [int: n, float3: [5, 4, 0.5]], double: 6, double: 3]
  too_few_buffers:          #=> compile_error: takes 2 buffers, and args gives it 1; binding 5 is src
    args: [dst, int: n]
  too_many_scalars:         #=> compile_error: takes 1 scalar, and args gives it 2
    args: [src, dst, int: n, int: n]
  float_for_int:            #=> compile_error: argument 3 .*float.* integer of 4 bytes as n
    args: [src, dst, float: n]
  other_elements:           #=> compile_error: argument 1 .*int32.* float as src
    buffers: {other: {type: int, count: n}}
    args: [other, dst, int: n]
  odd_offset:               #=> skipped: multiples of
    buffers: {src: {count: n + 1}}
    args: [src + 1, dst, int: n]
  image:                    #=> skipped: 'picture' is an image
  uniform_input:
  padded_uniform:           #=> compile_error: 16 bytes apart
  unused:
    buffers: {spare: {type: float, count: 1, role: scratch}}
    args: [src, dst, spare, int: n]
    params: {level: [0, s]}
    flags: [-O$level]

  own_length:               #=> beyond=1 wrong: dst\[1000\] was written, outside
    params: {beyond: [0, 1]}
    args: [src, dst, int: beyond]
  other_lengths:            #=> wrong: dst\[1000\] was written, outside
    defines:                #=> ODD=2000 skipped: 8000-byte elements
      ODD: [53, 2000]
    buffers: {spare: {type: float, count: ODD, role: scratch}}
    args: [src, dst, spare, spare, int: n]

  fixed:                    #=> block=64 invalid: shader fixes that at 32
    launch: {block: [32, 64, auto]}
  constants:                #=> FACTOR=3 wrong: dst\[0\]
    defines:                #=> TILE=1000000 invalid: shared memory
      FACTOR: [2, 3]
      NEGATES: false
      TILE: [2, 1000000]
      THREADS: block
    flags: [-O]
  size_twice:               #=> invalid: shader fixes that at 32
    kernel: constants
    defines: {THREADS: 32}
  constant_too_large:       #=> compile_error: TILE is of int32, which cannot hold 4294967296
    kernel: constants
    defines: {TILE: 2^32}
  constant_left_out:
    defines: {FACTOR: 2}

  hlsl: &hlsl
    source: shaders.hlsl
    kernel: scale
    defines: {FACTOR: 2}
  hlsl_without_numbers:
    <<: *hlsl
    defines: {FACTOR: 2, UNNUMBERED: 1}
  global_scalar:            #=> compile_error: 'n' is no push constant
    source: shaders.hlsl
  no_such_entry:            #=> compile_error: no kernel named 'no_such_entry'
    source: shaders.hlsl

  call_with_device_memory:  #=> skipped: memory: host
    steps: [{call: twice, source: twice.c}]
  call_with_host_memory:
    steps: [{call: twice, source: twice.c, memory: host}]
  many_dispatches:
    steps: [{for: {k: {from: 1, to: 1500}}, steps: [{launch: {grid: 16 if k == 1 else 1}}]}]
