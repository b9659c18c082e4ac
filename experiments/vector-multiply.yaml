title: Vector multiply
description: How much does the block size matter to a kernel that only streams through memory?

kernel: multiply
source:
  - ../kernels/vector-multiply/multiply.cu
  - ../kernels/vector-multiply/multiply.cl
  - ../kernels/vector-multiply/multiply.comp
  - ../kernels/vector-multiply/multiply.c
params:
  n: 4_000_000
buffers:
  a: {type: float, count: n}
  b: {type: float, count: n}
  c: {type: float, count: n, role: out}
args: [a, b, c, int: n]
launch:
  items: n
  block: {from: 32, to: 1024, step: 32}
reference: {source: ../kernels/vector-multiply/reference.c}
work: {bytes: 3 * sizeof(float) * n, flops: n}
