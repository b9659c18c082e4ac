title: Copies of 1 MiB, 16 MiB and 1 GiB
source: [copy.cu, copy.comp]
params:
  n: [2^18, 2^22, 2^28]
buffers:
  a: {type: float, count: n}
  b: {type: float, count: n, role: out}
args: [a, b, int: n]
launch:
  items: n / 4
  block: 256
reference: {source: copy.c}
repetitions: 20
