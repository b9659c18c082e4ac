title: A launch for each array, or one for all?
description: >
  Many arrays have the same number of rows but different numbers of columns, and each is multiplied
  by a vector. They can have a launch each, on one stream or several, or share one launch that finds
  them through a table of offsets.

source: [../kernels/ragged-batch/project.cu, ../kernels/ragged-batch/project.cl]
kernel: $variant
params:
  arrays: {from: 1, to: 1024, times: 4}
  # Array i starts at column 128 * i + i^2 % 101, so it is 28 to 228 columns wide.
  columns: 128 * arrays + arrays^2 % 101
defines:
  ROWS: 32
buffers:
  values: {type: float, count: ROWS * columns}
  vectors: {type: float, count: ROWS * arrays}
  start: {type: int, count: arrays + 1, init: {formula: 128 * i + i^2 % 101}}
  out: {type: float, count: columns, role: out}
launch: {block: 256}
reference:
  source: ../kernels/ragged-batch/reference.c
  kernel: project
  args: [values, vectors, start, out, int: arrays, int: ROWS]
work: {items: arrays}

variants:
  launch_each:
    params: {streams: [1, 4, 16]}
    steps:
      - for: {k: {from: 0, to: arrays - 1}}
        steps:
          - kernel: launch_each
            args: [values, vectors, start, out, int: k]
            launch: {items: 228}
            stream: k % streams
  block_each:
    args: [values, vectors, start, out]
    launch: {grid: arrays}
  thread_each:
    args: [values, vectors, start, out, int: arrays]
    launch: {items: columns}

plots:
  - {name: arrays, x: arrays, by: [variant, streams], per: backend, log: [x, y]}

claims:
  - says: One launch is a hundred times faster than a thousand
    cases: &many backend == cuda and arrays == 1024
    holds: best(variant == launch_each).time_us > 100 * best(variant != launch_each).time_us
    required: false
  - says: Four streams gain less than a tenth
    cases: *many
    holds: best(streams == 1).time_us < 1.1 * best(streams == 4).time_us
    required: false
  - says: Idle threads cost less than searching for the array
    cases: *many
    holds: best(variant == block_each).time_us < best(variant == thread_each).time_us
    required: false
