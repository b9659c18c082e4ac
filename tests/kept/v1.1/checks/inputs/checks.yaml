title: The checks and tables of release 1.1.0
include: common.yml
source: scale.c
kernel: $variant
also_check: {n: [1, 3]}
sanitize: best
variants:
  scale: {defines: {STEP: [1, 16], UNUSED: [0, 1]}}
  in_a_struct: {args: [struct: [x, y, int: n]]}
  backwards: {buffers: {y: {order: any, outliers: 1%}}}
  checked: {kernel: scale, check: {source: scale.c, kernel: is_doubled}}
  magnitudes: {}
  in_pairs: {}
baseline: reference
labels: {in_a_struct: By value}
style: {width: 3.3in, mono: true}
tables: [{name: times, rows: variant, value: [time_us, speedup]}]
plots: [{name: variants, kind: bar, x: variant, y: speedup, upright: true}]
claims:
  - {says: Both lazy kernels are caught, cases: "variant in [magnitudes, in_pairs]", holds: status == wrong}
