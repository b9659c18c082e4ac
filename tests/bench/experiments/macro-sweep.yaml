title: 256 cases from 256 compiles
source: [scale.cu, scale.cl, scale.c]
kernel: scale
params:
  n: 4_193_304
defines:
  U: {from: 1, to: 8}
  BLOCK: {from: 32, to: 1024, step: 32}
buffers:
  a: {type: float, count: n}
  b: {type: float, count: n, role: out}
args: [a, b, int: n]
launch:
  items: n / U
  block: BLOCK
reference: {source: scale.c}
