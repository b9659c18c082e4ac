# Arguments arrive as written, and those that do not fit the signature are named.
source: {cuda: arguments.c, opencl: arguments.c, cpu: arguments.c}
kernel: twice
params: {n: 1000}
buffers:
  src: {type: float, count: n}
  dst: {type: float, count: n, role: out}
args: [src, dst, int: n]
launch: {items: n, block: 64}
reference: {source: twice.c, kernel: twice, args: [src, dst, int: n]}
restarts: 1

variants:
  scalars:                  #=> ok
    kernel: scalars
    args: [src, dst, int: n, char: -128, uchar: 255, short: -32768, ushort: 65535, uint: 2^32 - 1,
           long: -2^62 - 1, ulong: 2^62 + 1, float: 0.1, double: 0.1, float: 2, double: 3, float: 4,
           double: 5, float: 6, double: 7, float: -8.5, double: 1e300, int: -1]
  type_in_a_parameter:      #=> ok
    kernel: scale
    params: {T: float}
    args: [src, dst, int: n, T: 2]
  offsets:                  #=> ok
    params: {shift: [0, 64, 256]}
    args: [src + shift, dst + 128, int: 500]
    reference:
      source: arguments.c
      kernel: twice_from
      args: [src, dst, int: 500, int: shift, int: 128]
  # OpenCL on a GPU starts a sub-buffer only on a boundary.
  unaligned_offset:         #=> ok
    args:                   #=> backend=opencl kind=gpu ok|skipped
      [src + 1, dst, int: 500]
    reference: {source: arguments.c, kernel: twice_from, args: [src, dst, int: 500, int: 1, int: 0]}
  chosen_buffer:            #=> ok
    params: {k: [1, 2]}     #=> k=2 wrong: dst\[0\]
    buffers: {other: {type: float, count: n}}
    args: [src if k % 2 else other, dst, int: n]

  too_few:                  #=> compile_error: \b3\b.*\b2\b|\b2\b.*\b3\b
    args: [src, dst]
  too_many:                 #=> compile_error: \b3\b.*\b4\b|\b4\b.*\b3\b
    args: [src, dst, int: n, int: n]
  real_for_integer:         #=> compile_error: argument 3\b
    args: [src, dst, float: n]
  integer_for_real:         #=> compile_error: argument 4\b
    kernel: scale
    args: [src, dst, int: n, int: 2]
  double_for_float:         #=> compile_error: argument 4\b
    kernel: scale
    args: [src, dst, int: n, double: 2]
  long_for_int:             #=> compile_error: argument 3\b
    args: [src, dst, long: n]
  integer_for_pointer:      #=> compile_error: argument 1\b
    args: [long: 0, dst, int: n]
  pointer_for_integer:      #=> compile_error: argument 3\b
    args: [src, dst, src]
  doubles_for_floats:       #=> compile_error: argument 1\b
    buffers: {wide: {type: double, count: n}}
    args: [wide, dst, int: n]

  # Leaving the output out of the arguments does not leave it out of the check.
  other_buffer_for_output:  #=> wrong: dst\[0\]
    buffers: {spare: {type: float, count: n, role: scratch}}
    args: [src, spare, int: n]
  input_for_output:         #=> wrong: src\[0\]
    args: [src, src, int: n]
