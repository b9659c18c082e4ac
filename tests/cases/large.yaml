# Buffers large enough for the host to share among threads, that end anywhere in a cache line.
source: {cuda: large.c, opencl: large.c, cpu: large.c}
kernel: $variant
params: {n: 2^21 + 77}
buffers:
  src: {type: uint8, count: n, init: 7}
  sum: {type: uint8, count: n, role: inout}
  dst: {type: uint8, count: n, role: out}
args: [src, sum, dst, int: n]
launch: {items: n, block: 64}
reference: {source: large.c, kernel: reference, args: [src, sum, dst, int: n]}
restarts: 1
repetitions: 1

x-once: &once
  params: {index: [0, 2^20 + 37, 2^20 + 38, 2^21 + 63, 2^21 + 76]}
  buffers: {launches: {type: int, count: 1, role: scratch}}
  args: [src, sum, dst, int: n, launches, int: index]

variants:
  needs_reset:              #=> ok
    # Up to 255, some values are the usual poison, and those elements have another.
    params: {n: [2^21, 2^21 + 77], most: [1, 255]}
    buffers: {src: {init: {random: {to: most}}}}
    cache: [cold, warm]
  skips_once: *once         #=> wrong: dst\[{index}\] is unwritten.* 1 of
  no_reference:             #=> wrong: dst\[{index}\] is unwritten
    source: {cuda: unwritten.c, opencl: unwritten.c, cpu: unwritten.c}
    kernel: zeroes          #=> index=-1 unverified
    params: {index: [-1, 2^20 + 38, 2^21 + 71]}
    buffers: {src: ~, sum: ~}
    args: [dst, int: n, int: 1, int: index]
    reference: ~
  changes_input: *once      #=> wrong: src\[{index}\].* 1 of
