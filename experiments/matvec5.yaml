title: Does SIMD speed up a 5 x 5 matrix times many vectors?
description: >
  Five floats fit no register well. The vectors are kept as an array of structs, or as a struct of
  five arrays. 720 of them stay in a core's first-level cache, 4,800 in its second, and 240,000 in
  neither.

kernel: $layout
params:
  layout: [structs, arrays]
  n: [720, 4800, 240_000]
  vector_step: 5 if layout == structs else 1
  component_step: 1 if layout == structs else n
  # Opening a parallel region takes as long as 720 vectors do, so one thread goes without.
  openmp: '"-fopenmp" if threads > 1 else "-fno-openmp"'
where: [n % 48 == 0, threads == 1 or n > 4800]
buffers:
  m: {type: float, count: 25}
  x: {type: float, count: 5 * n}
  y: {type: float, count: 5 * n, role: out}
args: [m, x, y, uint64: n]
launch: {threads: [1, 4, 16]}
cache: warm
reference:
  source: ../kernels/matvec5/reference.c
  kernel: multiply
  args: [m, x, y, uint64: n, uint64: vector_step, uint64: component_step]
problem: [n]
work: {items: n, flops: 45 * n, bytes: 10 * sizeof(float) * n}

variants:
  scalar:
    source: ../kernels/matvec5/plain.c
    flags: [$openmp, -DVECTORISE=0, -fno-tree-vectorize]
  vectorised:
    source: ../kernels/matvec5/plain.c
    flags: [$openmp, -DVECTORISE=1, -fopenmp-simd, -march=native]
  sse: {source: ../kernels/matvec5/sse.c, flags: [$openmp, -msse2]}
  avx2: {source: ../kernels/matvec5/avx2.c, flags: [$openmp, -mavx2, -mfma]}
  avx512: {source: ../kernels/matvec5/avx512.c, flags: [$openmp, -mavx512f]}
  blas: {source: ../kernels/matvec5/blas.c, libs: [openblas], launch: {threads: 1}}

baseline: variant == scalar and threads == 1
labels: {scalar: Scalar, vectorised: Compiler, sse: SSE, avx2: AVX2, avx512: AVX-512, blas: BLAS}
tables:
  - {name: speedups, rows: n, columns: variant, value: speedup, cases: threads == 1, mean: geometric}

plots:
  - name: variants
    title: A 5 x 5 matrix times $n vectors, on one thread
    kind: bar
    x: variant
    y: items_per_s / 1e6
    y_label: vectors a microsecond
    by: layout
    per: n
    cases: threads == 1
  - name: threads
    title: A 5 x 5 matrix times $n vectors
    x: threads
    y: items_per_s / 1e6
    y_label: vectors a microsecond
    by: variant
    log: [x, y]
    cases: n > 4800 and variant != blas

claims:
  - says: SIMD wins 20%, even on an array of structs
    cases: threads == 1 and layout == structs
    per: n
    holds: best(variant == scalar).time_us > 1.2 * best(variant in [sse, avx2, avx512]).time_us
    required: false
  - says: In the first-level cache, the best SIMD is four times as fast as the scalar loop
    cases: &in_cache threads == 1 and n == 720
    holds: best(variant == scalar).time_us > 4 * best(variant in [sse, avx2, avx512]).time_us
    required: false
  - says: There it is ahead of BLAS
    cases: *in_cache
    holds: best(variant == blas).time_us > best(variant in [sse, avx2, avx512]).time_us
    required: false
