# Sequences, loops and streams. Each right one comes to twice the input, and only in its order.
#=> ok
source: {cuda: steps.c, opencl: steps.c, cpu: steps.c, vulkan: steps.comp}
kernel: affine
params: {n: 1024, part: 256, delay: 2e5}
buffers:
  src: {type: float, count: n}
  ping: {type: float, count: n, role: scratch, init: -7}
  pong: {type: float, count: n, role: scratch, init: -7}
  dst: {type: float, count: n, role: out}
launch: {grid: 1, block: 1}
reference: {source: twice.c, kernel: twice, args: [src, dst, int: n]}
restarts: 1

x-steps:
  - &first {args: [src, ping, int: n, float: 1, float: 1, long: delay]}
  - &second {args: [ping, dst, int: n, float: 2, float: -2, long: 0]}
  - &part {args: [src + k * part, dst + k * part, int: part, float: 2, float: 0, long: 0]}

variants:
  in_order:
    steps: [*first, *second]
  out_of_order:             #=> wrong: dst\[0\]
    steps: [*second, *first]
  own_keys:
    steps:
      - {<<: *first, launch: {items: n, block: 64}, params: {delay: 0}}
      - {source: [twice.cu, twice.cl, twice.comp, twice.c], kernel: twice, args: [ping, pong, int: n],
         launch: {items: n}}
      - args: [pong, dst, int: n, float: 1, float: -2, long: 0]
  one_block_too_large:      #=> backend=cuda,opencl,vulkan invalid: block
    steps: [*first, {<<: *second, launch: {block: 65536}}]
  one_bad_argument:         #=> compile_error: int: 2
    steps: [*first, args: [ping, dst, int: n, int: 2, float: -2, long: 0]]
  changes_input:            #=> wrong: src
    steps: [*first, *second, args: [dst, src, int: n, float: 1, float: 1, long: 0]]

  loop_with_offsets:
    steps: [{for: {k: {from: 0, to: n / part - 1}}, steps: [*part]}]
  loop_over_a_list:
    steps: [{for: {k: [3, 0, {from: 1, to: 2}]}, steps: [*part]}]
  loop_too_short:           #=> wrong: dst\[768\]
    steps: [{for: {k: {from: 0, to: 2}}, steps: [*part]}]
  loop_that_is_empty:
    steps:
      - *first
      - {for: {k: {from: 0, to: -1}}, steps: [copy: {from: pong, to: ping}]}
      - *second
  loops_in_loops:
    steps:
      - for: {i: [0, 2]}
        steps: [{for: {k: {from: i, to: i + 1}}, steps: [*part]}]
  loop_of_two_names:
    steps: [{for: {i: [0, 1], j: [0, 1]}, steps: [{<<: *part, params: {k: 2 * i + j}}]}]
  ping_pong:
    steps:
      - *first
      - for: {k: {from: 0, to: 2}}
        steps:
          - args: [pong if k % 2 else ping, ping if k % 2 else pong, int: n, float: 2, float: k, long: 0]
      - args: [pong, dst, int: n, float: 1 / 4, float: -3, long: 0]

  one_stream_keeps_order:
    steps: [{<<: *first, stream: 3}, {<<: *second, stream: 3}]
  no_stream_waits_for_all:
    steps:
      - for: {k: [0, 1, 2, 3]}
        stream: 10 * k + 1
        steps: [args: [src + k * part, ping + k * part, int: part, float: 1, float: 1, long: delay]]
      - *second
  streams_wait_for_no_stream:
    steps: [*first, {<<: *second, stream: 1}]
  the_end_waits_for_all:
    steps:
      - for: {k: [0, 1, 2, 3]}
        steps:
          - args: [src + k * part, dst + k * part, int: part, float: 2, float: 0, long: delay >> k]
            stream: k
  copies_keep_order:
    steps:
      - {<<: *first, stream: 1}
      - {copy: {from: ping, to: pong}, stream: 1}
      - {args: [pong, dst, int: n, float: 2, float: -2, long: 0], stream: 1}

  steps_in_reference:
    reference: {source: steps.c, kernel: affine, steps: [*first, *second]}
    steps: [*first, *second]
  other_steps_in_reference: #=> wrong: dst\[0\]
    reference: {source: steps.c, kernel: affine, steps: [*first, copy: {from: ping, to: dst}]}
    steps: [*first, *second]
  steps_in_setup:
    setup:
      source: helpers.c
      steps:
        - {kernel: count, args: [ping, int: n]}
        - {for: {k: [0, 1, 2, 3]}, steps: [copy: {from: ping + k * part, to: src + k * part, count: part}]}
    reference: {source: helpers.c, kernel: count_in_twos, args: [dst, int: n]}
    steps: [args: [src, dst, int: n, float: 2, float: 0, long: 0]]
