# A kernel whose shortcut shows only in its time. One stalled sample would hide that, so this file
# has the default repetitions and restarts.
source: {cuda: lazy.c, opencl: lazy.c, cpu: lazy.c, vulkan: lazy.comp}
kernel: peeks
params: {n: 256, lazy: [0, 1]}
buffers:
  src: {type: float, count: n}
  dst: {type: float, count: n, role: out}
args: [src, dst, int: n, int: lazy]
launch: {items: n, block: 64}
reference: {source: lazy.c, args: [src, dst, int: n, int: 0]}
problem: [n]
spacing: 0s

#=> wrong: dst.*third input.*add 'init: random' to src
#=> lazy=0 ok
