# Buffers of fp8, bool and complex types.
#=> ok
source: {cuda: narrow-and-complex.c, opencl: narrow-and-complex.c, cpu: narrow-and-complex.c}
params: {n: 101}
launch: {items: n, block: 64}
restarts: 1
repetitions: 1

variants:
  fp8:                      #=> steps=3 wrong: dst\[100\]
    kernel: negate
    params: {T: [fp8_e4m3, fp8_e5m2], steps: [0, 1, 3]}
    buffers:
      src: {type: T, count: n, init: {random: {from: 1, to: 64}}}
      dst: {type: T, count: n, role: out}
    args: [src, dst, int: n, int: steps]
    reference: {source: narrow-and-complex.c, args: [src, dst, int: n, int: 0]}
  fp8_unwritten:            #=> wrong: dst\[100\] is unwritten
    kernel: negate
    params: {T: [fp8_e4m3, fp8_e5m2]}
    buffers: {src: {type: T, count: n}, dst: {type: T, count: n, role: out}}
    args: [src, dst, int: n - 1, int: 0]
    reference: {source: narrow-and-complex.c, args: [src, dst, int: n, int: 0]}

  bools:                    #=> truth=0,255 wrong: dst
    kernel: invert
    params: {truth: [0, 1, 255]}
    buffers: &bools {src: {type: bool, count: n}, dst: {type: bool, count: n, role: out}}
    args: [src, dst, int: n, int: truth]
    reference: {source: narrow-and-complex.c, args: [src, dst, int: n, int: 1]}
  bools_without_a_reference:  #=> wrong: 0 or 1
    kernel: invert
    buffers: *bools
    args: [src, dst, int: n, int: 2]

  complex:                  #=> sign=-1 wrong: dst\[0\]\.imag
    kernel: turn            #=> sign=1 missing=1 wrong: dst\[100\]\.imag is unwritten
    defines: {PART: [float, double]}
    params:
      T: complex64 if PART == float else complex128
      sign: [1, -1]
      missing: [0, 1]
    problem: [PART]
    buffers:
      src: {type: T, count: n, init: {formula: [i + 1, 2 * i]}}
      dst: {type: T, count: n, role: out}
    args: [src, dst, int: 2 * n - missing, int: sign]
    reference: {source: narrow-and-complex.c, args: [src, dst, int: 2 * n, int: 1]}
  complex_in_any_order:     #=> count=99999 wrong: dst
    kernel: third
    params: {n: 100000, count: [99999, 100000]}
    buffers:
      src: {type: complex64, count: n}
      dst: {type: complex64, count: n, role: out, order: any}
    args: [src, dst, int: count, int: 1]
    reference: {source: narrow-and-complex.c, args: [src, dst, int: n, int: 0]}
  # Large values that sort among small ones, and that rounding moves far in that order.
  complex_of_any_size:      #=> count=1998 wrong: dst
    kernel: third
    params: {n: 2000, count: [1998, 2000]}
    buffers:
      src:
        type: complex64
        count: n
        init: {formula: [-618.034 * i if i % 2 else i / n - 0.5, 1000 * i if i % 2 else 0]}
      dst: {type: complex64, count: n, role: out, order: any, rtol: 3e-6, atol: 0}
    args: [src, dst, int: count, int: 1]
    reference: {source: narrow-and-complex.c, args: [src, dst, int: n, int: 0]}
