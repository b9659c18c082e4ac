# A reference that is host code inside a CUDA source.
#=> backends cuda
#=> ok
#=> factor=3 wrong: dst\[0\]
source: host-reference.cu
kernel: scale
params: {n: 1000, factor: [2, 3]}
buffers:
  src: {type: float, count: n}
  dst: {type: float, count: n, role: out}
args: [src, dst, int: n, float: factor]
launch: {items: n, block: 64}
reference: {call: twice_on_host, memory: host, args: [src, dst, int: n]}
restarts: 1
