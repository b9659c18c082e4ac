title: A sweep with a little of everything
source: [scale.cu, scale.c]
params: {n: [1000, 1e6]}
defines: {FACTOR: 2}
buffers:
  in: {type: float, count: n}
  out: {type: float, count: n, role: out}
args: [in, out, int: n]
launch: {items: n, block: [64, 256]}
reference: {source: scale.c, args: [in, out, int: n]}
work: {bytes: 8 * n, flops: n}
observe: [load_coalescing, page_faults]
repetitions: 2
restarts: 3

variants:
  whole: {}
  halves:
    params: {n: 1000}
    launch: {block: 64}
    steps:
      - for: {k: [0, 1]}
        steps: [{kernel: scale, args: [in + k * n / 2, out + k * n / 2, int: n / 2]}]
  short:
    params: {n: 1000}
    launch: {block: [64, 2048]}
    args: [in, out, int: n - 1]

plots:
  - {name: sizes, x: n, by: backend, log: [x, y], cases: variant == whole}
claims:
  - {says: More elements take longer, holds: best(n == 1e6).time_us > best(n == 1000).time_us}
  - {says: One element too few is caught, cases: variant == short, holds: status != ok}
published:
  - {table: made-up.csv, source: made up for this test, cases: variant == whole, match: order}
