# A fault, a hang and compile errors, in the middle of a sweep that must go on.
source: {cuda: disasters.c, opencl: disasters.c, cpu: disasters.c}
kernel: $variant
params: {n: 1000}
buffers:
  src: {type: float, count: n}
  dst: {type: float, count: n, role: out}
args: [src, dst, int: n]
launch: {items: n, block: 64}
reference: {source: twice.c, kernel: twice}
restarts: 2
spacing: 0
timeout: 1s

variants:
  healthy:                  #=> ok
    params: {n: {from: 990, to: 1010}}
  illegal_address:          #=> crashed: .
  hang:                     #=> timeout: 1(\.0+)? ?s
  broken:                   #=> compile_error: broken on purpose
    kernel: healthy
    defines: {BROKEN: 1}
  no_such_kernel:           #=> compile_error: no_such_kernel
  bad_flag:                 #=> compile_error: no-such-flag|option
    kernel: healthy
    flags: [--no-such-flag]
