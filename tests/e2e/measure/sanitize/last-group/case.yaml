source: kernel.cl
kernel: last
buffers:
  x: {type: float, count: 512}
  part: {type: float, count: 8, role: scratch}
  count: {type: int, count: 1, role: scratch}
  y: {type: float, count: 1, role: out}
args: [x, part, count, y]
launch: {grid: 8, block: 64}
reference: {source: reference.c, kernel: reference, args: [x, y]}
