# Geometries and shared memory. What a device cannot launch is invalid, and never the fastest.
source: [launches.cu, launches.cl, launches.comp]
kernel: coordinates
params: {width: 1024, height: 1, depth: 1}
buffers:
  dst: {type: int, count: width * height * depth, role: out}
args: [dst, int: width, int: height, int: depth]
launch: {items: width, block: 64}
reference:
  source: launches.c
  kernel: coordinates
  args: [dst, int: width, int: height, int: depth]
restarts: 1
#=> backends cuda opencl vulkan

#=> ok

variants:
  blocks:                   #=> block=16384,65536 invalid: .
    params: {width: 1001}
    launch: {block: [1, 33, 1024, 16384, 65536, auto]}
  largest_block:
    launch: {block: device.max_block}
  one_over_largest_block:   #=> invalid: .
    launch: {block: device.max_block + 1}
  grid:                     #=> grid=15 wrong: dst\[960\]
    launch: {grid: [15, 16, 17]}
  fractional_grid:
    params: {width: 1001}
    launch: {grid: width / block}
  two_dimensions:           #=> block_x=128 block_y=128 invalid: .
    params: {width: 37, height: 21}
    launch: {items: {x: width, y: height}, block: {x: [4, 128], y: [2, 128]}}
  two_dimensions_auto:
    params: {width: 37, height: 21}
    launch: {items: {x: width, y: height}, block: auto}
  three_dimensions:
    params: {width: 13, height: 7, depth: 5}
    launch: {items: {x: width, y: height, z: depth}, block: {x: 4, y: 2, z: 3}}
  three_dimensional_grid:
    params: {width: 13, height: 7, depth: 5}
    launch: {grid: {x: 4, y: 4, z: 2}, block: {x: 4, y: 2, z: 3}}
  deep_block:               #=> kind=gpu invalid: .
                            #=> backend=vulkan ok|invalid
    launch: {block: {x: 1, z: 128}}
  tall_grid:                #=> invalid: 65,?53[56]
    backend: cuda
    launch: {grid: {x: 16, y: 65536}}
  bounded:                  #=> block=128 invalid: block of 128|limits|fixes
    kernel: bounded
    args: [dst]
    launch: {block: [64, 128]}

  dynamic_shared:           #=> bytes=67108864 invalid: shared|local
    backend: [cuda, opencl]
    kernel: dynamic_shared
    params: {bytes: [256, 32KiB, 64MiB]}
    args: [dst, local: bytes, int: bytes / 4]
    launch: {shared: bytes}
  less_shared_in_a_later_step:
    backend: [cuda, opencl]
    kernel: dynamic_shared
    steps:
      - for: {bytes: [32KiB, 256]}
        steps: [{args: [dst, local: bytes, int: bytes / 4], launch: {shared: bytes}}]
  # A CUDA kernel gets more than 48 KiB only by asking.
  all_shared_memory:
    backend: cuda
    kernel: dynamic_shared
    args: [dst, int: device.shared_bytes / 4]
    launch: {shared: device.shared_bytes}
  static_shared:            #=> STATIC_COUNT=16777216 invalid: shared|local
    kernel: static_shared
    defines: {STATIC_COUNT: [64, 2^24]}
    args: [dst]
