# Every element type with every kind of init, against files that NumPy wrote (see conftest.py).
source: {cuda: types.c, opencl: types.c, cpu: types.c, vulkan: types.comp}
kernel: copy
params:
  n: 101
  T: [float, double, half, bfloat16, int8, int16, int32, int64, uint8, uint16, uint32, uint64]
buffers:
  src: {type: T, count: n, init: {formula: i}}
  dst: {type: T, count: n, role: out, expected: data/count-$T.raw}
args: [src, dst, int: n * sizeof(T), int: 0]
launch: {items: n, block: 64}
restarts: 1
repetitions: 1

#=> ok

variants:
  formula:
  raw_file:
    buffers: {src: {init: {file: data/count-$T.raw}}}
  npy_file:
    where: [T != bfloat16]
    buffers: {src: {init: {file: data/count-$T.npy}}}
  npy_expected:
    where: [T != bfloat16]
    buffers: {dst: {expected: data/count-$T.npy}}
  constant:
    buffers: {src: {init: 7}, dst: {expected: data/seven-$T.raw}}
  # The reference runs on the CPU, so this also shows that every backend gets the same numbers.
  random:
    buffers: {src: {init: random}, dst: {expected: ~}}
    reference: {source: types.c}
  in_place:
    buffers: {dst: {role: inout, init: 7}}
  c_names:
    params: {T: [char, uchar, short, ushort, int, uint, long, ulong, size_t]}
    buffers: {dst: {expected: ~}}
    reference: {source: types.c}
  last_is_wrong:            #=> wrong: dst\[100\]
    args: [src, dst, int: n * sizeof(T), int: 0x40]
  last_is_unwritten:        #=> wrong: dst\[100\]
    args: [src, dst, int: (n - 1) * sizeof(T), int: 0]
  last_is_unwritten_without_a_reference:  #=> wrong: dst\[100\]
    args: [src, dst, int: (n - 1) * sizeof(T), int: 0]
    buffers: {dst: {expected: ~}}
