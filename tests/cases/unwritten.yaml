# Kernels that leave output as they found it, shuffled among right ones that use the same buffers.
source: {cuda: unwritten.c, opencl: unwritten.c, cpu: unwritten.c, vulkan: unwritten.comp}
kernel: skips
params: {n: 1000, skipped: [-1, 0, 999]}
buffers:
  src: {type: float, count: n}
  dst: {type: float, count: n, role: out}
args: [src, dst, int: n, int: skipped]
launch: {items: n, block: 64}
reference: {source: twice.c, kernel: twice, args: [src, dst, int: n]}
restarts: 1
repetitions: 2

#=> wrong: dst\[{skipped}\].*writ
#=> skipped=-1 ok

variants:
  one_element:
  where_zero_is_right:
    buffers: {src: {init: {formula: 0 if i == 0 or i == 999 else 1}}}
  where_nan_is_right:       #=> skipped=-1 unverified
    buffers: {src: {init: nan}}
  without_a_reference:      #=> skipped=-1 unverified
    reference: ~
  every_width:              #=> skipped=-1 unverified
    kernel: zeroes
    params:
      n: 67
      skipped: [-1, 0, 1, 6, 7, 63, 64, 66]
      element:
        - {T: uint8, width: 1}
        - {T: half, width: 2}
        - {T: int32, width: 4}
        - {T: double, width: 8}
    buffers: {src: ~, dst: {type: T}}
    args: [dst, int: n, int: width, int: skipped]
    reference: ~
  every_byte_value:         #=> wrong: dst\[{skipped}\]
    kernel: count_bytes     #=> skipped=-1 ok
    params: {n: 256, skipped: {from: -1, to: 255}}
    buffers: {src: ~, dst: {type: uint8}}
    args: [dst, int: n, int: skipped]
    reference: {source: unwritten.c, kernel: count_bytes, args: [dst, int: n, int: -1]}
  everything:               #=> wrong: dst\[0\].*1,?000
    params: {skipped: ~}
    args: [src, dst, int: 0, int: 0]
  second_output:            #=> wrong: more\[0\]
    kernel: two_outputs     #=> both=1 ok
    params: {skipped: ~, both: [0, 1]}
    buffers: {more: {type: float, count: n, role: out}}
    args: [src, dst, more, int: n, int: both]
    reference: {source: unwritten.c, kernel: two_outputs, args: [src, dst, more, int: n, int: 1]}
  in_place:                 #=> wrong: dst\[{done}\]
    kernel: in_place        #=> done=1000 ok
    params: {skipped: ~, done: [0, 999, 1000]}
    buffers: {src: ~, dst: {role: inout, init: 1}}
    args: [dst, int: done]
    reference: {source: unwritten.c, kernel: in_place, args: [dst, int: n]}
