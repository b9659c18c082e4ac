# Problems with more than one right answer: order, check and outliers.
source: {cuda: answers.c, opencl: answers.c, cpu: answers.c}
kernel: $variant
params: {n: 2^14, lazy: [0, 1]}
buffers:
  src: {type: float, count: n}
  dst: {type: float, count: n, role: out}
args: [src, dst, int: n, int: lazy]
launch: {items: n, block: 64}
reference: {source: answers-reference.c, args: [src, dst, int: n]}
restarts: 1
repetitions: 2

x-places: &places
  kernel: places
  buffers: {src: {type: int}, dst: {type: int, count: n / 256}}
  reference: {kernel: places}

#=> lazy=0 ok

variants:
  compact:                  #=> lazy=1 wrong: sorted order
    buffers: {dst: {order: any}}
  in_a_fixed_order:         #=> wrong: dst\[0\]
    kernel: compact
    reference: {kernel: compact}
  places: *places           #=> wrong: dst
  checked:                  #=> lazy=1 wrong: check returned
    <<: *places
    check: {source: answers-reference.c, kernel: same_maxima, args: [src, dst, reference.dst, int: n]}
  checked_alone:            #=> lazy=1 wrong: check returned 1
    <<: *places
    reference: ~
    check: {source: answers-reference.c, call: are_maxima, args: [src, dst, int: n]}
  check_without_a_result:   #=> compile_error: check.*return
    <<: *places
    check: {source: answers-reference.c, kernel: returns_nothing, args: [dst]}
  check_that_crashes:       #=> crashed: in the check function
    <<: *places
    check: {source: answers-reference.c, kernel: aborts, args: [dst]}
  quantise:                 #=> lazy=1 wrong: dst
    params: {n: 2^20}
    buffers: {dst: {type: int8, outliers: 0.01%}}
  without_outliers:         #=> lazy=0 wrong: 'outliers: [\d.]+%' would pass
    kernel: quantise        #=> lazy=1 wrong: differ$
    params: {n: 2^20}
    buffers: {dst: {type: int8}}
    reference: {kernel: quantise}
  in_place:                 #=> lazy=1 wrong: dst
    buffers: {dst: {role: inout, init: normal}}
    reference: {kernel: in_place}
  idle_reference:           #=> wrong: reference: .*choose an 'init'
    kernel: in_place        #=> lazy=0 wrong: reference: .*choose an 'init'
    buffers: {dst: {role: inout}}
    reference: {kernel: in_place}
  one_off:                  #=> lazy=1,2 wrong: dst\[7\]
    params: {lazy: [0, 1, 2]}
    buffers: {dst: {outliers: 0.01%}}
    reference: {source: twice.c, kernel: twice}
  one_off_in_any_order:     #=> lazy=1,2 wrong: 1 of 16384 elements
    kernel: one_off
    params: {lazy: [0, 1, 2]}
    buffers: {dst: {order: any, outliers: 0.01%}}
    reference: {source: twice.c, kernel: twice}
