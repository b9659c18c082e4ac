# Right kernels that a careless check would refuse.
source: {cuda: right.c, opencl: right.c, cpu: right.c, vulkan: right.comp}
kernel: $variant
params: {n: 1000}
buffers:
  src: {type: float, count: n}
  dst: {type: float, count: n, role: out}
args: [src, dst, int: n]
launch: {items: n, block: 64}
reference: {source: right.c}
restarts: 1

#=> ok

x-twice: &twice {source: twice.c, kernel: twice, args: [src, dst, int: n]}

variants:
  halo:
    kernel: stencil
    params: {fills_halo: [0, 1]}
    args: [src, dst, int: n, int: fills_halo]
    reference: {kernel: stencil, args: [src, dst, int: n, int: 0]}
  in_place:
    buffers: {dst: {role: inout}}
    cache: [cold, warm, dirty]
  same_buffer_twice:
    kernel: in_place
    buffers: {src: ~, dst: {role: inout}}
    args: [dst, dst, int: n]
    reference: {kernel: in_place}
  histogram:
    params: {n: 100_000}
    buffers: {src: {type: int}, dst: {type: int, count: 16, role: inout, init: 0}}
  consumes_scratch:
    buffers: {factors: {type: float, count: n, role: scratch, init: 2}}
    args: [src, dst, int: n, factors]
    cache: [cold, warm]
    reference: *twice
  specials:
  specials_signed:
    args: [src, dst, int: n, float: -1]
    reference: {args: [src, dst, int: n, float: 1]}
  nan_in_the_input:         #=> unverified: no finite value
    kernel: rewrites_input
    buffers: {src: {init: nan}}
    reference: *twice
  every_value:
    params: {n: 65536, T: [uint16, int16, half, bfloat16]}
    buffers: {src: ~, dst: {type: T}}
    args: [dst, int: n]
  rewrites_input:
    params: {n: [1, 63, 64, 65, 1024]}
    reference: *twice
  subnormal_and_huge:
    #=> backend=vulkan kind=gpu size=1e-40 ok|wrong
    kernel: rewrites_input
    params: {size: [1e-40, 1e38]}
    buffers: {src: {init: {random: {to: size}}}}
    reference: *twice
  float_sum:
    backend: [cuda, opencl, cpu]
    params: {n: 200_000}
    buffers: {dst: {count: 1}}
    launch: {items: 1, block: 1}
    reference: {kernel: double_sum}
  cancels:
    params: {n: 1_000_000}
    reference: {kernel: cancels_exactly}
  prints:
    backend: [cuda, opencl, cpu]
    reference: *twice
