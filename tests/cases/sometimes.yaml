# Kernels that are right on some launches only. The first is checked, the second warms up, and 3 to
# 7 are timed. The kernel is long enough for one call to be one sample on the CPU too.
source: {cuda: sometimes.c, opencl: sometimes.c, cpu: sometimes.c, vulkan: sometimes.comp}
kernel: $variant
params: {n: 100_001}
buffers:
  src: {type: float, count: n + 1}
  dst: {type: float, count: n, role: out}
  state: {type: int, count: 1, role: scratch}
args: [src, dst, int: n, state, int: first, int: last]
launch: {grid: 1, block: 1}
reference: {source: twice.c, kernel: twice, args: [src, dst, int: n]}
restarts: 1
repetitions: 5

x-launches: &launches
  launches:
    - {first: 0, last: 0}   # never
    - {first: 1, last: 1}
    - {first: 2, last: 1e9}
    - {first: 3, last: 3}
    - {first: 5, last: 5}
    - {first: 7, last: 7}

variants:
  idle:                     #=> wrong: dst\[0\]
    params: *launches       #=> first=0 ok
  bad_value:                #=> wrong: dst\[7\]
    params: *launches       #=> first=0 ok
  changes_input:            #=> wrong: src\[100001\]
    params: {first: 5, last: 5}
  overruns:                 #=> wrong: dst
    params: {first: 5, last: 5}
