title: Does Perlin noise get faster on several devices?
description: >
  Each device computes a band of the image from its own copy of the tables. The bands are then
  gathered in the first device's memory, or in the host's.

source: [../kernels/perlin/perlin.cu, ../kernels/perlin/perlin.cl]
devices: [1, 2, 4]
params:
  side: [512, 4096 if device.kind == gpu else 1024]
  rows: side // devices
  period: 1024
  gathered_in: [global, pinned]
buffers:
  perm: {type: int, count: period, device: each}
  gradients: {type: float, count: period, device: each, init: {random: {from: -1, to: 1}}}
  part: {type: float, count: rows * side, role: scratch, device: each}
  image: {type: float, count: side * side, role: out, placement: gathered_in}
where: side % devices == 0
steps:
  - for: {k: {from: 0, to: devices - 1}}
    device: k
    steps:
      - kernel: band
        args: [perm, gradients, part, int: side, int: period, int: k * rows, int: rows]
        launch: {items: rows * side, block: 256}
      - {copy: {from: part, to: image + k * rows * side}, name: gather}
setup: {source: ../kernels/perlin/shuffle.c, kernel: shuffle, args: [perm, int: period]}
reference:
  source: ../kernels/perlin/reference.c
  kernel: perlin
  args: [perm, gradients, image, int: side, int: period]
  launch: {threads: 16}
problem: [side, gathered_in]
work: {items: side * side}

baseline: devices == 1
tables:
  - {name: scaling, rows: [backend, side, gathered_in], columns: devices, value: speedup}
  - name: efficiency
    rows: [backend, side, gathered_in]
    columns: devices
    value: speedup / devices
plots:
  - {name: speedup, x: devices, y: speedup, by: [side, gathered_in], per: backend}
