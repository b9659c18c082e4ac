# Kernels that rely on what the output held before. Launches take turns with three poisons.
source: {cuda: leftovers.c, opencl: leftovers.c, cpu: leftovers.c}
kernel: $variant
params: {n: 1000}
buffers:
  src: {type: float, count: n}
  dst: {type: float, count: n, role: out}
args: [src, dst, int: n]
launch: {items: n, block: 64}
reference: {source: twice.c, kernel: twice}
restarts: 1
repetitions: 1

#=> wrong: dst\[\d+\]

variants:
  greatest:
  least:
  integers:                 #=> how=0 ok
    params: {how: {from: 0, to: 3}}
    buffers: {src: {type: int, init: random}, dst: {type: int}}
    args: [src, dst, int: n, int: how]
    reference: {source: leftovers.c, kernel: integers, args: [src, dst, int: n, int: 0]}
