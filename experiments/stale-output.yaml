title: Stale output
description: >
  One block multiplies 16 elements, one for each thread. With fewer than 16 threads part of the
  output is never written. A harness that reuses its buffers still finds the right values there,
  left by an earlier launch, and passes the kernel. Here too few threads are wrong in any order.

kernel: multiply
source:
  - ../kernels/vector-multiply/multiply.cu
  - ../kernels/vector-multiply/multiply.cl
params:
  n: 16
buffers:
  a: {type: float, count: n}
  b: {type: float, count: n}
  c: {type: float, count: n, role: out}
args: [a, b, c, int: n]
launch:
  grid: 1
  block: {from: 4, to: 32, step: 4}
reference: {source: ../kernels/vector-multiply/reference.c}

claims:
  - {says: Too few threads leave output unwritten, cases: block < n, holds: status == wrong}
  - {says: A thread for each element is enough, cases: block >= n, holds: status == ok}
