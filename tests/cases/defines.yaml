# Defines and flags reach the compiler, each value its own build; parameters do not.
# `T` and `width` are also names in the compilers' own headers.
source: {cuda: defines.c, opencl: defines.c, cpu: defines.c, vulkan: defines.comp}
kernel: scale
params: {n: 101, hidden: 1, less: [1, 2]}
defines: {T: [float, uint8], width: [3, 4]}
flags: [-DFROM_FLAG=$less]
buffers:
  src: {type: T, count: n, init: {formula: i}}
  dst: {type: T, count: n, role: out}
args: [src, dst, int: n]
launch: {items: n, block: 64}
reference: {source: defines.c, defines: {width: 2}, flags: [-DFROM_FLAG=0]}
restarts: 1

#=> ok
#=> width=3 less=2 wrong: dst\[1\]
#=> width=4 less=1 wrong: dst\[1\]
