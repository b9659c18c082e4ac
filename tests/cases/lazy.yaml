# Kernels that pass on the timed input, at its size and with its guards.
source: {cuda: lazy.c, opencl: lazy.c, cpu: lazy.c, vulkan: lazy.comp}
kernel: $variant
params: {n: 16384, lazy: [0, 1]}
buffers:
  src: {type: float, count: n}
  dst: {type: float, count: n, role: out}
args: [src, dst, int: n, int: lazy]
launch: {items: n, block: 64}
reference: {source: lazy.c, args: [src, dst, int: n, int: 0]}
problem: [n]
restarts: 1
repetitions: 1

#=> wrong: dst.*second input.*add 'init: random' to src
#=> lazy=0 ok

variants:
  relu:
  softmax:
  remainder_relu:
  stale_scratch:            #=> lazy=1 wrong: earlier launch
    buffers:
      mid: {type: float, count: n, role: scratch}
      next: {type: int, count: 1, role: scratch}
    steps:
      - {kernel: rewinds, args: [next, int: lazy], launch: {items: 1, block: 1}}
      - {kernel: draws, args: [src, mid, int: n, next]}
      - {kernel: copies, args: [mid, dst, int: n]}
    reference: {kernel: by_fours}
  integer_relu: {buffers: {src: {type: int}, dst: {type: int}}}
  byte_average: {buffers: {src: {type: uint8}, dst: {type: uint8}}}
  narrow: {buffers: {src: {type: int}, dst: {type: int}}}
  dip: {buffers: {src: {type: bfloat16}, dst: {type: bfloat16}}}
  maximum:                  #=> lazy=1 wrong: dst.*third input.*add 'init: random' to src
    params: {n: 2^20}
    buffers: {dst: {count: 1}}
  row_maximum: {buffers: {dst: {count: n / 64}}}
  products: {buffers: {dst: {count: 256}}}
  total: {params: {n: 2^20}, buffers: {dst: {count: 1}}}
  stated_range:             #=> ok
    kernel: relu
    buffers: {src: {init: random}}
    reference: {kernel: relu}
  stated_normal:            #=> lazy=1 wrong: ^dst((?!input).)*$
    kernel: relu
    buffers: {src: {init: normal}}
    reference: {kernel: relu}
  erode:                    #=> lazy=1 wrong: dst\[1000\].*outside a buffer
    params: {n: 1001}
    buffers: {src: {init: {formula: i}}}
  masked:                   #=> lazy=1 wrong: dst\[0\].*outside a buffer
    backend: [cuda, opencl, cpu]          # a shader's index is never negative
    buffers: {src: {init: random}}
  by_fours:                 #=> ok
  other_sizes:              #=> lazy=1 wrong: dst\[996\].*n = 999
    kernel: by_fours
    reference: {kernel: by_fours}
    also_check: {n: [0, n / 2, 999]}
