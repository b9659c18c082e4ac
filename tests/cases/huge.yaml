# A buffer over 4 GiB, where 32-bit sizes wrap, and one that no device has room for.
source: {cuda: huge.c, opencl: huge.c, cpu: huge.c}
params: {n: 2^29 + 1000}
buffers:
  dst: {type: uint64, count: n, role: out}
args: [dst, long: n]
launch: {grid: 4096, block: 256}
restarts: 1
repetitions: 1
cache: warm
#=> backends cuda cpu

variants:
  far_end:                  #=> ok
    kernel: far_end
    buffers: {dst: {count: 1}, large: {type: uint64, count: n, role: scratch}}
    args: [dst, large, long: n]
    launch: {grid: 1, block: 1}
    reference: {source: huge.c, kernel: huge, args: [dst, long: 1]}
  all_but_the_last:         #=> wrong: dst\[536871911\]
    backend: cuda
    args: [dst, long: n - 1]
  no_room:                  #=> invalid: memory|room
    params: {n: 2^42}
