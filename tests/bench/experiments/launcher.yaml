title: A copy, launched by ksweep and by a launcher
source: copy.cu
params:
  n: [2^18, 2^22, 2^28]
buffers:
  a: {type: float, count: n}
  b: {type: float, count: n, role: out}
args: [a, b, int: n]
reference: {source: copy.c}
repetitions: 20
variants:
  direct:
    launch: {items: n / 4, block: 256}
  launcher:
    source: launcher.cu
    call: launch
    args: [stream, a, b, int: n]
    timer: kernels
