title: Four copies, or a kernel?
description: >
  Swapping the opposite quadrants of a matrix, as one does after a Fourier transform, takes four
  2-D copies or one small kernel. The copies need a second matrix: ksweep refuses a copy whose two
  sides overlap, since no vendor defines its result.

source: [../kernels/quadrant-swap/swap.cu, ../kernels/quadrant-swap/swap.cl]
kernel: $variant
params:
  side: {from: 128, to: 8192 if device.kind == gpu else 2048, times: 4}
buffers:
  matrix: {type: float, count: side * side}
  swapped: {type: float, count: side * side, role: out, rtol: 0}
args: [matrix, swapped, int: side]
launch: {block: {x: 32, y: 8}}
reference: {source: ../kernels/quadrant-swap/reference.c, kernel: swap}
work: {bytes: 2 * sizeof(float) * side * side}

variants:
  copies:
    params: {streams: [1, 4], edge: side / 2}
    steps:
      - for: {row: [0, 1], column: [0, 1]}
        steps:
          - copy:
              from: matrix + (row * side + column) * edge
              to: swapped + ((1 - row) * side + 1 - column) * edge
              width: edge
              height: edge
              from_pitch: side
              to_pitch: side
            stream: (2 * row + column) % streams
  elements:
    launch: {items: {x: side, y: side}}
  vectors:
    where: [side % 8 == 0]
    launch: {items: {x: side / 4, y: side}}

plots:
  - {name: sizes, x: side, by: [variant, streams], per: backend, log: [x, y]}
  - {name: rates, x: side, y: gb_per_s, by: [variant, streams], per: backend, log: [x]}

claims:
  - says: A kernel is over 1.5 times as fast as four copies, at every size
    cases: backend == cuda
    per: side
    holds: best(variant == copies).time_us > 1.5 * best(variant != copies).time_us
    required: false
  - says: On a large matrix, moving 16 bytes a thread gains over a quarter
    cases: backend == cuda and side == 8192
    holds: best(variant == elements).time_us > 1.25 * best(variant == vectors).time_us
    required: false
