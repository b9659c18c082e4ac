title: 256 cases from 8 compiles
source: [scale.cu, scale.cl, scale.comp]
kernel: scale
params:
  n: 4_193_304
defines:
  U: {from: 1, to: 8}
buffers:
  a: {type: float, count: n}
  b: {type: float, count: n, role: out}
args: [a, b, int: n]
launch:
  items: n / U
  block: {from: 32, to: 1024, step: 32}
reference: {source: scale.c}
