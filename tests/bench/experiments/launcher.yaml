title: The copies of copy.yaml, started by a launcher
source: launcher.cu
params:
  n: [2^18, 2^22, 2^28]
buffers:
  a: {type: float, count: n}
  b: {type: float, count: n, role: out}
steps: [{call: launch, args: [stream, a, b, int: n]}]
timer: kernels
reference: {source: copy.c, args: [a, b, int: n]}
repetitions: 20
