# C++ names and templates, and the choice between NVRTC and nvcc.
source: [names.cu, names.cpp]
kernel: $variant
params: {n: 1000}
buffers:
  src: {type: float, count: n}
  dst: {type: float, count: n, role: out}
args: [src, dst, int: n]
launch: {items: n, block: 64}
reference: {source: twice.c, kernel: twice}
restarts: 1
#=> backends cuda cpu

variants:
  plain:                    #=> ok
  template:                 #=> ok
    kernel: "outer::scale<$T, ${factor}>"
    params:                 #=> factor=3 wrong: dst\[0\]
      {T: float, factor: [2, 3]}
  wrong_instance:           #=> compile_error: argument 1\b
    kernel: "outer::scale<double, 2>"
  throws:                   #=> crashed: SIGABRT|Abort
    backend: cpu
  needs_nvcc:               #=> ok
    source: whole-program.cu #=> compiler=nvrtc compile_error: cstdio
    kernel: "outer::scale<float, 2>"
    compiler: [auto, nvrtc]
  asks_for_nvcc:            #=> ok
    source: names.cu
    kernel: plain
    compiler: nvcc
  traps:                    #=> crashed: .
    source: device-faults.cu
  misaligned:               #=> crashed: (?i)misaligned
    source: device-faults.cu
