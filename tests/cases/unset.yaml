# Kernels that are right if memory of their own holds zeros, or what their last launch left there.
source: {cuda: unset.c, opencl: unset.c, cpu: unset.c, vulkan: unset.comp}
kernel: $variant
params: {n: 4096, lazy: [0, 1], takes_maximum: [0, 1]}
buffers:
  src: {type: float, count: n, init: random}
  dst: {type: float, count: n, role: out}
args: [src, dst, int: n, int: lazy, int: takes_maximum]
launch: {items: n, block: 64}
reference: {source: twice.c, kernel: twice, args: [src, dst, int: n]}
restarts: 1
repetitions: 1

#=> wrong: dst
#=> lazy=0 ok

# On PoCL, private memory gets only the first poison. A shader's compiler may drop unwritten values.
variants:
  on_the_stack:             #=> backend=opencl kind=cpu takes_maximum=1 lazy=1 ok|wrong
                            #=> backend=vulkan lazy=1 ok|wrong
  in_shared_memory: {backend: [cuda, opencl, vulkan]}
  on_the_heap: {backend: cpu}
