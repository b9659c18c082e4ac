# Options of a CUDA launch. The other backends skip the cases that ask for them.
#=> skipped: the device has no
#=> backend=cuda ok
source: [twice.cu, twice.cl]
kernel: twice
params: {n: 1000}
buffers:
  src: {type: float, shape: [n / 4, 4]}
  tmp: {type: float, count: n, role: scratch, init: -7}
  dst: {type: float, count: n, role: out}
args: [src, dst, int: n]
launch: {items: n, block: 64}
reference: {source: twice.c, kernel: twice, args: [src, dst, int: n]}
restarts: 1
#=> backends cuda opencl

variants:
  defaults:                 #=> ok
    launch: {cluster: 1, cooperative: false, carveout: auto}
    graph: false
  cluster:                  #=> skipped: clusters
    backend: opencl
    launch: {cluster: 2}
  tensor_map:               #=> skipped: tensor maps
    backend: opencl
    args: [tensor_map: {buffer: src, box: [1, 4]}, dst, int: n]
  carveout:                 #=> backend=cuda count=999 wrong: dst\[999\]
    params: {count: [999, 1000]}
    args: [src, dst, int: count]
    launch: {carveout: [0, 50, 100]}
  cooperative:              #=> backend=cuda writes=0 wrong: dst\[0\]
    source: [cooperative.cu, twice.cl]
    kernel: exchanges       #=> backend=cuda grid=100000 invalid: cannot be resident
    params: {writes: [0, 1]}
    args: [src, tmp, dst, int: n, int: writes]
    launch: {grid: [16, 100000], cooperative: true}
