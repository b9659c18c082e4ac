title: What do coalescing and bank conflicts cost a transpose?
description: >
  A transpose moves the same bytes as a copy. The naive one scatters its writes; a tile in shared
  memory gathers them, but is read down one bank; a column of padding spreads it over all banks.

kernel: $variant
source: [../kernels/transpose/transpose.cu, ../kernels/transpose/transpose.cl]
params:
  side: [1024, 16384 if device.kind == gpu else 2048]
defines:
  PADDING: 0
where: [side % 64 == 0]
buffers:
  in: {type: float, count: side * side}
  out: {type: float, count: side * side, role: out, rtol: 0, atol: 0}
args: [in, out, int: side]
launch:
  grid: {x: side // 32, y: side // 32}
  block: {x: 32, y: 8}
reference: {source: ../kernels/transpose/reference.c, kernel: transpose, launch: {threads: 16}}
work: {bytes: 2 * sizeof(float) * side * side}
observe: [load_coalescing, store_coalescing, bank_conflicts]
repetitions: 3
restarts: 3                 # each fills gigabytes

variants:
  memcpy:
    description: The driver's own copy, as the ceiling.
    steps: [copy: {from: in, to: out}]
    reference: {kernel: copy}
  copy: {reference: {kernel: copy}}
  tiled_copy: {reference: {kernel: copy}}
  naive: {}
  tiled: {}
  padded: {kernel: tiled, defines: {PADDING: 1}}

  wide:
    description: Padded, four floats at a time, and with the tiles taken in bands.
    source: [../kernels/transpose/wide.cu, ../kernels/transpose/wide.cl]
    params: {band: [1, 16, 256]}
    defines:
      shape: [{TILE: 32, THREADS: 128}, {TILE: 64, THREADS: 512}]
    where: [side % (TILE * band) == 0]
    launch:
      grid: {x: band, y: side // TILE, z: side // (TILE * band)}
      block: {x: THREADS, y: 1}

tables:
  - {name: bandwidth, rows: variant, columns: [backend, side], value: gb_per_s, digits: 0}

plots:
  - name: variants
    title: Transposing $side by $side floats
    kind: bar
    x: variant
    y: gb_per_s
    by: backend
    per: side
  - name: tuning
    title: Tiles and bands of the wide transpose
    x: band
    y: gb_per_s
    by: [TILE, THREADS]
    per: backend
    log: [x]
    cases: variant == wide and side > 1024

claims:
  - says: Scattered writes cost a factor of five
    cases: &large backend == cuda and side == 16384
    holds: best(variant == naive).time_us > 5 * best(variant == padded).time_us
    required: false
  - says: Bank conflicts cost half as much time again
    cases: *large
    holds: best(variant == tiled).time_us > 1.5 * best(variant == padded).time_us
    required: false
  - says: Of the 32 bytes that a naive store moves, 4 are wanted; through a tile, all are
    cases: *large
    holds: >-
      best(variant == naive).store_coalescing < 0.13 and
      best(variant == tiled).store_coalescing > 0.99
  - says: Padding removes nineteen in twenty of the tile's bank conflicts
    cases: *large
    holds: best(variant == padded).bank_conflicts < best(variant == tiled).bank_conflicts / 20
  - says: The tuned transpose has nine tenths of the speed of the fastest copy
    cases: *large
    holds: >-
      best(variant == wide).gb_per_s >
      0.9 * best(variant in [memcpy, copy, tiled_copy]).gb_per_s
    required: false

published:
  - table: published/transpose-k20c.csv
    source: NVIDIA's blog post on matrix transpose, from a quotation of it
    device: Tesla K20c
    says: The five kernels rank as on the Tesla K20c
    cases: backend == cuda and side == 1024
    match: order
    within: 15%
    required: false
