title: How should the GPU and the CPU share an image of Perlin noise?
description: >
  The image is wanted in the host's memory. The device computes the first rows and sends them over,
  while the host's cores compute the others in place.

source: [../kernels/perlin/perlin.cu, ../kernels/perlin/perlin.cl]
params:
  side: 4096 if device.kind == gpu else 640
  period: 1024
  gpu_percent: {from: 0, to: 100, step: 10}
  rows: side // 32 * gpu_percent // 100 * 32         # the host works in tiles of 32 rows
buffers:
  perm: {type: int, count: period, placement: host}
  gradients: {type: float, count: period, placement: host, init: {random: {from: -1, to: 1}}}
  device_perm: {type: int, count: period, role: scratch}
  device_gradients: {type: float, count: period, role: scratch}
  part: {type: float, count: side * side, role: scratch}
  image: {type: float, count: side * side, role: out, placement: pinned}
where: side % 32 == 0
steps:
  - for: {once: {from: 1, to: "min(rows, 1)"}}        # not at all, if the device has no rows
    stream: 0
    steps:
      - {copy: {from: perm, to: device_perm}, name: tables}
      - {copy: {from: gradients, to: device_gradients}, name: gradients}
      - kernel: band
        args: [device_perm, device_gradients, part, int: side, int: period, int: 0, int: rows]
        launch: {items: rows * side, block: 256}
      - {copy: {from: part, to: image, count: rows * side}, name: download}
  - call: last_rows
    name: host
    stream: 1
    source: ../kernels/perlin/simd.c
    flags: [-mavx2, -mfma, -fopenmp]
    args: [perm, gradients, image, int: side, int: period, int: rows]
setup: {source: ../kernels/perlin/shuffle.c, kernel: shuffle, args: [perm, int: period]}
reference:
  source: ../kernels/perlin/reference.c
  kernel: perlin
  args: [perm, gradients, image, int: side, int: period]
  launch: {threads: 16}
work: {items: side * side}
restarts: 3                 # each case with a call has a process of its own

baseline: gpu_percent == 100
plots:
  - {name: split, x: gpu_percent, x_label: the device's share of the rows (%), by: backend}

claims:
  - says: A split beats both the device alone and the host alone
    required: false
    holds: >-
      best(0 < gpu_percent < 100).time_us <
      min(best(gpu_percent == 0).time_us, best(gpu_percent == 100).time_us)
