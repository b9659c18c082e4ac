kernel: scale
params: {n: 4096}
buffers:
  x: {type: float, count: n}
  y: {type: float, count: n, role: out}
args: [x, y, int: n]
launch: {items: n, block: 64}
reference: {source: scale.c, kernel: scale, args: [x, y, int: n]}
repetitions: 2
restarts: 3
