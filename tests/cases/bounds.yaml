# Right outputs, and an access outside a buffer. 1,000 floats leave 96 bytes of padding; 1,024 none.
source: {cuda: bounds.c, opencl: bounds.c, cpu: bounds.c, vulkan: bounds.comp}
kernel: stray_write
params: {n: 1000}
buffers:
  src: {type: float, count: n}
  dst: {type: float, count: n, role: out}
  spare: {type: char, count: 3, role: scratch}
launch: {items: n, block: 64}
reference: {source: twice.c, kernel: twice, args: [src, dst, int: n]}
restarts: 1

variants:
  inside:                   #=> ok
    params: {offset: [0, 2]}
    args: [src, dst, int: n, spare, long: offset]
  around_the_output:        #=> wrong: dst\[(-1024|-1|1000|1023)\].*outside
    params:                 #=> backend=vulkan offset=-4096,-1 ok|crashed
      offset: [-4096, -1, 4000, 4095]     # a shader's index is never negative
    args: [src, dst, int: n, dst, long: offset]
  behind_the_input:         #=> wrong: src\[1000\].*outside
    args: [src, dst, int: n, src, long: 4000]
  behind_scratch:           #=> wrong: spare\[3\].*outside
    args: [src, dst, int: n, spare, long: 3]
  copy_of_one_too_many:     #=> wrong: dst\[1000\].*outside
    kernel: copy
    args: [src, dst, int: n + 1]
    reference: {source: bounds.c, kernel: copy}
  update_of_one_too_many:   #=> wrong: dst\[1000\].*outside
    kernel: increment
    buffers: {dst: {role: inout}}
    args: [dst, int: n + 1]
    reference: {source: bounds.c, kernel: increment, args: [dst, int: n]}

  # An unmapped page follows the padding. Vulkan, and OpenCL on a GPU, have guard bytes there, and
  # miss a read.
  write_beyond_padding:     #=> crashed: .
    params: {n: 1024}       #=> backend=opencl kind=gpu wrong: dst
                            #=> backend=vulkan wrong: dst
    args: [src, dst, int: n, dst, long: 4096]
  read_beyond_padding:      #=> crashed: .
    kernel: stray_read      #=> backend=opencl kind=gpu ok
    params: {n: 1024}       #=> backend=vulkan ok
    args: [src, dst, int: n]
