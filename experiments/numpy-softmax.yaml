title: Softmax in NumPy
description: What do temporary arrays cost, and does it help to work on a few rows at a time?
source: ../kernels/softmax/softmax.py
params: {rows: 4096, cols: 1024}
buffers:
  x: {type: float, shape: [rows, cols]}
  y: {type: float, shape: [rows, cols], role: out}
args: [x, y]
reference: {source: ../kernels/softmax/reference.py, kernel: reference, args: [x]}
work: {bytes: 2 * sizeof(float) * rows * cols}

variants:
  plain: {kernel: plain, args: [x]}
  in_place: {kernel: in_place}
  blocked: {kernel: blocked, defines: {HEIGHT: {from: 1, to: 1024, times: 4}}}

baseline: variant == plain
