title: Aircraft noise
description: >
  The distance from each observer to each of 10,000 segments of a flight path, and from those a
  sound level for each observer. A first version of this ran slower on a GPU than on a CPU. Is that
  the stored distances, their layout, the precision, too few threads, or all that is not a kernel?

source: [../kernels/aircraft-noise/noise.cu, ../kernels/aircraft-noise/noise.cl]
kernel: $variant
params:
  observers: [128, 4096]
  segments: 10_000
defines:
  T: [float, double]
  BLOCK: 128
where: [observers <= 1024 or backend == cpu or device.kind == gpu]
buffers:
  ground: {type: T, count: 3 * observers}
  path: {type: T, count: 3 * (segments + 1)}
  power: {type: T, count: segments, init: {random: {from: 1e6, to: 1e7}}}
  level: {type: T, count: observers, role: out}
args: [ground, path, power, level, int: observers, int: segments]
launch: {items: observers, block: BLOCK}
setup:
  source: ../kernels/aircraft-noise/flight.c
  kernel: flight
  args: [ground, path, int: observers, int: segments]
reference: {source: ../kernels/aircraft-noise/reference.c, kernel: noise}
work: {items: observers * segments}
repetitions: 3

variants:
  two_kernels:
    params:
      major: [observer, segment]    # whose distances lie together
      observer_stride: segments if major == observer else 1
      segment_stride: 1 if major == observer else observers
    buffers:
      matrix: {type: T, count: observers * segments, role: scratch}
    steps:
      - kernel: distances
        args: [ground, path, matrix, int: observers, int: observer_stride, int: segment_stride]
        launch: {items: {x: observers, y: segments}}
      - kernel: levels
        args: [matrix, power, level, int: observers, int: segments,
               int: observer_stride, int: segment_stride]
  one_kernel: {}
  local_memory: {}
  block_each:
    args: [ground, path, power, level, int: segments]
    launch: {grid: observers}
  host:
    description: On all the cores of the CPU, with the SIMD that it has.
    source: ../kernels/aircraft-noise/noise.c
    kernel: noise
    flags: [-march=native, -fno-math-errno, -fno-trapping-math]
    launch: {threads: device.compute_units}

plots:
  - name: versions
    title: Aircraft noise at $observers observers
    kind: bar
    by: T
    per: observers
    log: [y]
  - name: whole
    title: All that one answer costs
    kind: breakdown
    per: observers
    cases: T == float
  - name: kernels
    title: Where the kernels spend their time
    kind: breakdown
    parts: steps
    per: observers
    cases: T == float

claims:
  - says: Two kernels are slower on a GPU than the CPU is
    required: false    # the finding that prompted the question
    per: [observers, T]
    holds: best(backend == cuda and major == observer).time_us > best(backend == cpu).time_us
  - says: With a thread for each observer, 32 times the observers cost no more time
    cases: backend == cuda and variant == one_kernel
    per: T
    holds: best(observers == 4096).time_us < 1.1 * best(observers == 128).time_us
    required: false
  - says: A block for each observer is over eight times faster than any other version
    cases: &many backend == cuda and observers == 4096
    per: T
    holds: best(variant != block_each).time_us > 8 * best(variant == block_each).time_us
    required: false
  - says: Compiling takes longer than computing the answer
    cases: *many
    holds: 1000 * compile_ms > time_us
    required: false
