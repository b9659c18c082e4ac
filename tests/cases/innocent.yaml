# Right kernels that a harder input could refuse.
source: innocent.c
kernel: $variant
params: {n: 4096}
buffers:
  src: {type: float, count: n}
  dst: {type: float, count: n, role: out}
args: [src, dst, int: n]
reference: {kernel: "${variant}_reference"}
restarts: 1
#=> backends cpu
#=> ok

x-integers: &integers
  buffers: {src: {type: int}, dst: {type: int}}

variants:
  power:
  window:
  bins:
  pairs: {params: {n: 2^20}, buffers: {dst: {rtol: 1e-5, atol: 1e-8}}}
  row_sums: {params: {n: 2^20}, buffers: {dst: {count: n / 1024, rtol: 0, atol: 2e-3}}}
  flushes:
  attention: {params: {n: 2^18}, buffers: {dst: {count: n / 64}}}
  scan: {params: {n: 2^20}}
  squares: *integers
  bits: *integers
  gather:
    params: {size: [101, 4096]}
    buffers: {src: {type: int}, table: {type: int, count: size}, dst: {type: int}}
    args: [src, table, dst, int: n]
    reference: {args: [src, table, dst, int: n]}
  counter:
    buffers: {next: {type: int, count: 1, role: scratch}}
    args: [src, dst, int: n, next]
    reference: {source: twice.c, kernel: twice, args: [src, dst, int: n]}
  greater:                  #=> wrong: second input.*add 'init: random' to src
    buffers: {dst: {count: n / 2}}
  greater_in_its_range:
    kernel: greater
    buffers: {src: {init: random}, dst: {count: n / 2}}
    reference: {kernel: greater_reference}
