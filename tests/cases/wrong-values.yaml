# Kernels that write every element, and some of them wrongly.
source: {cuda: wrong-values.c, opencl: wrong-values.c, cpu: wrong-values.c, vulkan: wrong-values.comp}
kernel: $variant
params: {n: 1000}
buffers:
  src: {type: float, count: n}
  dst: {type: float, count: n, role: out}
args: [src, dst, int: n]
launch: {items: n, block: 64}
reference: {source: twice.c, kernel: twice}
restarts: 1

x-scaled: &scaled
  kernel: one_scaled
  args: [src, dst, int: n, int: index, float: factor]
  reference: {source: twice.c, kernel: twice, args: [src, dst, int: n]}
x-zeros: &zeros
  kernel: fill
  args: [src, dst, int: n, float: 0]
  reference: {source: twice.c, kernel: twice, args: [src, dst, int: n]}

variants:
  right:                    #=> ok
    <<: *scaled
    params: {index: 0, factor: 1}
  one_element:              #=> wrong: dst\[{index}\]
    <<: *scaled
    params: {index: [0, 31, 32, 500, 999], factor: [-1, 0, 1.01]}
    buffers: {src: {init: {random: {from: 1, to: 2}}}}
  one_in_millions:          #=> wrong: dst\[{index}\] is 3\b.*\b2\b.*\b1 of 5,?000,?003
    <<: *scaled
    params: {n: 5_000_003, index: [2_718_281, 5_000_002], factor: 1.5}
    buffers: {src: {init: 1}}
    launch: {block: 128}
  one_nan:                  #=> wrong: dst\[77\].*nan
  one_infinite:             #=> wrong: dst\[77\].*inf
  reversed:                 #=> wrong: dst\[0\]
  accumulates:              #=> wrong: dst\[0\]
  zeroes_both:              #=> wrong: src|dst
  changes_input:            #=> wrong: src\[999\]

  zeros_for_tiny_values:    #=> wrong: dst\[
    <<: *zeros
    params: {size: [1e-6, 1e-30]}
    buffers: {src: {init: {random: {to: size}}}}
  zeros_for_sparse_values:  #=> wrong: dst\[123\]
    <<: *zeros
    buffers: {src: {init: {formula: 1e-9 if i == 123 else 0}}}
  # The tolerance of the many must not come from the one.
  hidden_by_a_huge_value:   #=> wrong: dst\[500\]
    <<: *scaled
    params: {index: 500, factor: 0}
    buffers: {src: {init: {formula: 1e12 if i == 0 else 1}}}
  hidden_by_an_infinity:    #=> wrong: dst\[500\]
    <<: *scaled
    params: {index: 500, factor: 0}
    buffers: {src: {init: {formula: 3e38 if i < 400 else 1}}}
  number_for_nan:           #=> wrong: dst\[0\].*nan
    <<: *zeros
    buffers: {src: {init: nan}}
  number_for_infinity:      #=> wrong: dst\[0\].*inf
    <<: *zeros
    buffers: {src: {init: inf}}
  infinity_of_other_sign:   #=> wrong: dst\[5\].*-inf
    <<: *scaled
    params: {index: 5, factor: -1}
    buffers: {src: {init: inf}}

  tolerances:               #=> wrong: dst\[5\]
    <<: *scaled             #=> rtol=0.02 ok
    params:                 #=> atol=0.03 ok
      index: 5
      factor: 1.01
      rtol: [0, 0.005, 0.02]
      atol: [0, 0.005, 0.03]
    buffers: {src: {init: 1}, dst: {rtol: rtol, atol: atol}}

  # Doubles cannot tell these integers apart.
  large_integers:           #=> wrong: dst\[0\] is 4611686018427387905
    kernel: add             #=> amount=0 ok
    params: {amount: [0, 1]}
    buffers: {src: {type: long, init: 2^62}, dst: {type: long}}
    args: [src, dst, int: n, long: amount]
    reference: {source: wrong-values.c, kernel: add, args: [src, dst, int: n, long: 0]}
  via_float:                #=> wrong: dst\[
    params:                 #=> rounds=0 ok
      rounds: [0, 1]
    buffers: {src: {type: double}, dst: {type: double}}
    args: [src, dst, int: n, int: rounds]
    reference: {source: wrong-values.c, kernel: via_float, args: [src, dst, int: n, int: 0]}
