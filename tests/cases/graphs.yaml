# Steps that are captured and launched as one graph.
#=> backends cuda opencl
#=> ok
source: {cuda: steps.c, opencl: steps.c}
kernel: affine
params: {n: 1000, count: [999, 1000]}
buffers:
  src: {type: float, count: n}
  tmp: {type: float, count: n, role: scratch, init: -7}
  dst: {type: float, count: n, role: out}
launch: {items: n, block: 64}
reference: {source: twice.c, kernel: twice, args: [src, dst, int: n]}
graph: [false, true]
timer: [auto, kernels]
restarts: 1
#=> count=999 wrong: dst\[999\]
#=> backend=opencl graph=true skipped: graphs

x-steps:
  - &halve {args: [src, tmp, int: count, float: 0.5, float: 0, long: 0]}
  - &finish {args: [tmp, dst, int: n, float: 4, float: 0, long: 0]}

variants:
  one_kernel:
    args: [src, dst, int: count, float: 2, float: 0, long: 0]
  two_kernels:
    steps: [*halve, *finish]
  on_two_streams_with_a_copy:
    steps:
      - {args: [src, tmp, int: 512, float: 2, float: 0, long: 0], stream: 1}
      - {args: [src + 512, tmp + 512, int: count - 512, float: 2, float: 0, long: 0], stream: 2}
      - copy: {from: tmp, to: dst}
