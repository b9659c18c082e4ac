title: A Triton kernel that ksweep launches, and the same launched by a Python function
source: triton_copy.py
arrays: torch
params:
  n: [2^18, 2^22, 2^26]
defines: {BLOCK: 1024}
buffers:
  a: {type: float, count: n}
  b: {type: float, count: n, role: out}
args: [a, b, int: n]
reference: {source: copy.c}
repetitions: 20
restarts: 2
variants:
  direct: {kernel: kernel, launch: {grid: n // BLOCK}}
  from_python: {kernel: launcher}
