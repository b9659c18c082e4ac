# Images to read and to write. Their buffers are poisoned and compared as any are.
#=> backends cuda opencl
#=> ok
source: {cuda: images.cl, opencl: images.cl}
kernel: plane
params: {width: 32, height: 16, n: width * height}
buffers:
  src: {type: float, shape: [height, width]}
  dst: {type: float, shape: [height, width], role: out}
args: [image: {buffer: src}, dst, int: width, int: n]
launch: {items: n, block: 64}
reference: {source: twice.c, kernel: twice, args: [image: {buffer: src}, dst, int: n]}
restarts: 1

variants:
  plane: {}
  transposes:               #=> wrong: dst\[0, 1\]
    kernel: transposes
  line:
    kernel: line
    buffers: {src: {shape: [n]}}
  volume:
    kernel: volume
    buffers: {src: {shape: [height / 4, 4, width]}}
  colours:
    kernel: colours
    buffers: {src: {shape: [height, width / 4, 4]}}
    args: [image: {buffer: src, channels: 4}, dst, int: width / 4, int: n]
  integers:
    kernel: integers
    buffers: {src: {type: uint8}}
    reference: {source: images.c, kernel: integers, args: [src, dst, int: n, float: 2]}
  scaled:
    buffers: {src: {type: uint8}}
    args: [image: {buffer: src, scaled: true}, dst, int: width, int: n]
    reference: {source: images.c, kernel: integers, args: [src, dst, int: n, float: 2 / 255]}

  edges:                    #=> how=nearest shift=-2.5 wrong: dst
    kernel: shifts
    params:
      outside: [clamp, wrap, mirror, border]
      how: [nearest, linear]
      shift: [-3, -2.5]
      code: 0 if outside == clamp else 1 if outside == wrap else 2 if outside == mirror else 3
    args:
      - image: {buffer: src, filter: how, edge: outside, normalized: true}
      - dst
      - int: width
      - int: n
      - float: shift
    reference:
      source: images.c
      kernel: shifts
      args: [src, dst, int: width, int: n, float: shift, int: code]

  writes:                   #=> count=511 wrong: dst\[15, 31\] is unwritten
    kernel: writes
    params: {count: [511, 512]}
    args: [src, image: {buffer: dst}, int: width, int: count, float: 2]
  written_then_read:
    buffers: {tmp: {type: float, shape: [height, width], role: scratch}}
    steps:
      - {kernel: writes, args: [src, image: {buffer: tmp}, int: width, int: n, float: 1]}
      - {args: [image: {buffer: tmp, filter: nearest}, dst, int: width, int: n]}
  written_then_read_as_a_buffer:
    buffers: {tmp: {type: float, shape: [height, width], role: scratch}}
    steps:
      - {kernel: writes, args: [src, image: {buffer: tmp}, int: width, int: n, float: 4]}
      - {kernel: writes, args: [tmp, image: {buffer: dst}, int: width, int: n, float: 0.5]}

  buffer_for_image:         #=> compile_error: argument 1\b
    args: [src, dst, int: width, int: n]
  image_for_buffer:         #=> compile_error: argument 2\b
    args: [image: {buffer: src}, image: {buffer: dst}, int: width, int: n]
  volume_for_plane:         #=> compile_error: 3-D.*2-D
    backend: opencl
    buffers: {src: {shape: [height / 4, 4, width]}}
