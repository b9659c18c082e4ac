title: How many work items run at once?
description: >
  Every item runs the same long loop and touches no memory until its end. While there is room for
  all of them the time stays flat, and from there it grows with their number.

kernel: fold
source: [../kernels/fold/fold.cu, ../kernels/fold/fold.cl]
params:
  on_gpu: device.kind == gpu
  n: {from: 32, to: 2^20 if on_gpu else 2048, times: 2}
  longest: 100_000 if on_gpu else 10_000
  iterations: longest
  factor: 1664525
  at_once: 256 * device.compute_units   # a multiply-add takes 4 cycles, and a unit starts 64 a cycle
defines:
  WORDS: 1
buffers:
  result: {type: uint, count: n, role: out}
args: [result, int: n, int: iterations, uint: factor]
launch:
  items: n
  block: 32
reference:
  source: ../kernels/fold/reference.c
  kernel: fold
  args: [result, int: n, int: iterations, uint: factor, int: WORDS]
work: {items: n * iterations}

variants:
  fold:
    launch: {block: [32, 256, auto]}

  used:
    description: The same kernel, with loops of several lengths.
    params: &lengths {n: 1024, iterations: {from: longest // 100, to: longest, times: 10}}

  unused:
    description: The result is never stored, so the loop is compiled away.
    kernel: unused
    params: *lengths
    buffers: {result: ~}
    args: [int: iterations, uint: factor]
    reference: ~

  private_array:
    description: As many steps in all, dealt out to the words of a private array.
    kernel: private_array
    params: {n: {from: 32, to: 2^17 if on_gpu else 2048, times: 4}, iterations: 10_240}
    defines: {WORDS: [1, 16, 1024]}

plots:
  - name: knee
    x: n
    x_label: work items
    by: block
    per: backend
    log: [x, y]
    cases: variant == fold
  - name: unused
    title: A loop whose result is unused
    x: iterations
    by: [variant, backend]
    log: [x, y]
    cases: variant in [used, unused]
  - name: private
    title: The same steps over a private array
    x: n
    x_label: work items
    by: WORDS
    per: backend
    log: [x, y]
    cases: variant == private_array

claims:
  - says: 16,384 items take no longer than 32
    cases: &blocks_of_32 variant == fold and block == 32
    holds: best(n == 16384).time_us < 1.1 * best(n == 32).time_us
    required: false
  - says: The knee is where the card's size predicts, at 256 items for each compute unit
    cases: on_gpu and variant == fold and block == 32
    holds: knee(n).n <= knee(n).at_once and knee(n).at_once < 2 * knee(n).n
    required: false
  - says: Well past the knee, twice the items take twice as long
    cases: *blocks_of_32
    holds: best(n == 2^20).time_us > 1.8 * best(n == 2^19).time_us
    required: false
  - says: A loop whose result is unused draws the warning
    cases: on_gpu and variant == unused and iterations == longest
    holds: warned.flat_time
  - says: A private array of 4 KB is ten times slower than one that fits in registers
    cases: variant == private_array and n == 2^17
    holds: best(WORDS == 1024).time_us > 10 * best(WORDS == 16).time_us
    required: false

# The loop was another, so only ratios carry over. That GPU ran 256 items at once.
published:
  - table: published/fold.csv
    source: A public blog post of May 2023 on OpenCL work groups
    device: an unnamed GPU
    says: The time grows from 512 items on, as on the GPU of 2023
    cases: *blocks_of_32
    match: ratio
    required: false
