# Threads that are still at work when their kernel returns, and threads that stay but are idle.
kernel: $variant
source: unfinished.c
params: {n: 2^22, lazy: [0, 1]}
buffers:
  src: {type: float, count: n}
  dst: {type: float, count: n, role: out}
args: [src, dst, int: n, int: lazy]
flags: -pthread
reference: {source: twice.c, kernel: twice, args: [src, dst, int: n]}
restarts: 1
#=> backends cpu

#=> wrong: thread
#=> lazy=0 ok

variants:
  in_a_new_thread:
  in_a_pool:
