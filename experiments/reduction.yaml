title: Reducing an image on the device
description: >
  What is the fastest way to the least pixel of a 512 x 512 image that is already on the device?
  Copy it back and scan it, take the seven classic steps and three newer ones, or call CUB. Sums
  and larger images show what each step is worth once memory is the limit.

source:
  - ../kernels/reduction/classic.cu
  - ../kernels/reduction/classic.cl
  - ../kernels/reduction/classic.comp
params:
  n: [512 * 512, 2^22, 2^28]
defines:
  OP: [minimum, sum]
  NEUTRAL: 1e38 if OP == minimum else 0
  BLOCK: 128
where:
  - n <= 2^20 or OP == sum
  - n <= 2^20 or device.kind == gpu
buffers:
  image: {type: float, count: n, init: 0}
  result: {type: float, count: 1, role: out, rtol: 0}
args: [image, result, int: n]
launch: {block: BLOCK}
setup: {source: ../kernels/reduction/image.c, kernel: paint, args: [image, int: n]}
reference: {source: ../kernels/reduction/reference.c, kernel: $OP}
work: {bytes: sizeof(float) * n}

# A block takes `span` elements and leaves one, so it takes several levels to leave one in all.
x-levels: &levels
  params: {span: BLOCK}
  buffers:
    ping: {type: float, count: "ceil_div(n, BLOCK)", role: scratch}
    pong: {type: float, count: "ceil_div(n, BLOCK)", role: scratch}
  steps:
    - for: {level: {from: 1, to: ceil(log2(n) / log2(span))}}
      steps:
        - kernel: $variant
          params: {left: "ceil_div(n, span ^ (level - 1))"}
          args:
            - image if level == 1 else ping if level % 2 else pong
            - result if left <= span else pong if level % 2 else ping
            - int: left
          launch: {grid: left / span}

# A few blocks for each compute unit take all the elements, and one block takes their results.
x-two-launches: &two-launches
  params: &blocks
    per_unit: 16
    blocks: min(per_unit * device.compute_units, ceil_div(n, 8 * BLOCK))
  buffers:
    partial: &partial {type: float, count: blocks, role: scratch}
  steps:
    - {name: image, kernel: $variant, args: [image, partial, int: n], launch: {grid: blocks}}
    - {name: rest, kernel: $variant, args: [partial, result, int: blocks], launch: {grid: 1}}

x-tuning: &tuning
  params: {<<: *blocks, per_unit: [2, 8]}
  defines: {BLOCK: [256, 1024], LOADS: [2, 4]}
  where: [n > 2^22 or per_unit == 8 and LOADS == 4]

variants:
  copy_back:
    description: Copy the whole image to the host, and scan it there.
    where: [n <= 2^22]
    backend: [cuda, opencl, vulkan]
    buffers:
      copied: {type: float, count: n, role: scratch, placement: host}
      result: {placement: host}
    steps:
      - copy: {from: image, to: copied}
      - {call: scan_$OP, source: ../kernels/reduction/scan.c, args: [copied, result, int: n]}

  divergent: *levels
  strided: *levels
  sequential: *levels
  add_on_load: &pairs {<<: *levels, params: {span: 2 * BLOCK}}
  last_warp: {<<: *pairs, backend: cuda}
  unrolled: {<<: *pairs, backend: [cuda, opencl]}
  many_per_thread: *two-launches

  shuffles: {<<: *two-launches, source: ../kernels/reduction/shuffles.cu}
  vectors:
    <<: [*tuning, *two-launches]
    source:
      - ../kernels/reduction/tuned.cu
      - ../kernels/reduction/tuned.cl
      - ../kernels/reduction/classic.comp
  one_launch:
    <<: *tuning
    source: ../kernels/reduction/tuned.cu
    kernel: one_launch
    buffers:
      partial: *partial
      finished: {type: uint, count: 1, role: scratch}
    args: [image, partial, finished, result, int: n]
    launch: {grid: blocks}

  cub:
    source: ../kernels/reduction/cub.cu
    buffers:
      space: {type: uint8, count: 1MiB, role: scratch}
    steps:
      - call: reduce
        args: [stream, image, result, int: n, space, uint64: 1MiB]

baseline: variant == divergent
tables:
  - name: steps
    rows: [backend, variant]
    columns: n
    value: speedup
    cases: OP == sum

plots:
  - name: image
    title: The least pixel of a 512 x 512 image
    kind: bar
    x: variant
    by: backend
    log: [y]
    cases: n == 512 * 512 and OP == minimum
  - name: sums
    title: The sum of $n floats
    kind: bar
    x: variant
    y: gb_per_s
    by: backend
    per: n
    cases: OP == sum

claims:
  - says: Reducing on the device is over thirty times faster than copying the image back
    cases: &image backend == cuda and n == 512 * 512 and OP == minimum
    holds: best(variant == copy_back).time_us > 30 * best(variant != copy_back).time_us
    required: false
  - says: On so small an image launches count, and one is faster than two
    cases: *image
    holds: best(variant == one_launch).time_us < best(variant == vectors).time_us
    required: false
  - says: The tuned kernels reach 0.98 of CUB's rate
    cases: &largest backend == cuda and n == 2^28
    holds: best(variant != cub).gb_per_s >= 0.98 * best(variant == cub).gb_per_s
    required: false
  - says: The fifth and sixth steps together gain less than 3%
    cases: *largest
    holds: best(variant == add_on_load).time_us < 1.03 * best(variant == unrolled).time_us
    required: false

published:
  - table: published/reduction-g80.csv
    source: Mark Harris, Optimizing Parallel Reduction in CUDA; sums of integers
    device: G80
    says: The seven steps rank as on the G80
    cases: backend == cuda and n == 2^22 and OP == sum
    match: order
    required: false
