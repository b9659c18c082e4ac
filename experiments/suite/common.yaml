# What the six experiments of this folder share.
source: ../../kernels/suite/tuned.c
flags: [-march=native]
params:
  n: [64, 128, 256]
where: [n % 64 == 0]
buffers:
  a: {type: float, count: n * n}
  c: {type: float, count: n * n, role: out}
args: [a, c, int: n]
reference: {source: ../../kernels/suite/reference.c}

variants:
  serial: {}
  parallel: {launch: {threads: "min(device.compute_units, 4)"}}

baseline: reference
labels: {reference: Plain, serial: Tuned, parallel: Threaded}
