# Structs, vectors, null pointers and arrays of pointers. The buffers in them are checked as any are.
#=> ok
source: {cuda: structs.c, opencl: structs.c, cpu: structs.c}
params: {n: 1000}
buffers:
  src: {type: float, count: n}
  dst: {type: float, count: n, role: out}
launch: {items: n, block: 64}
reference: {source: twice.c, kernel: twice, args: [src, dst, int: n]}
restarts: 1

x-values:
  - &range {struct: [short: -3, long: 2^40]}
  - &addresses {cuda: addresses.c, opencl: addresses.c, cpu: addresses.c}

variants:
  struct:                   #=> weight=3 wrong: dst\[0\]
    kernel: by_struct
    params: {weight: [2, 3]}
    args: [src, dst, {struct: [char: 7, float4: [1, weight, 3, 4], *range, int: n]}]
  short_struct:             #=> compile_error: argument 3 .* 48 bytes.* 64 bytes
    kernel: by_struct
    args: [src, dst, {struct: [char: 7, float4: [1, 2, 3, 4], *range]}]
  long_struct:              #=> compile_error: argument 3 .* 80 bytes.* 64 bytes
    kernel: by_struct
    args: [src, dst, {struct: [char: 7, float4: [1, 2, 3, 4], *range, int: n, long: 0, long: 0]}]
  scalar_for_struct:        #=> compile_error: argument 3\b
    kernel: by_struct
    args: [src, dst, int: n]
  struct_for_pointer:       #=> compile_error: argument 2\b
    kernel: with_bias
    args: [src, {struct: [long: 0]}, dst, int: n]

  vectors:                  #=> weight=3 wrong: dst\[0\]
    kernel: by_vectors
    params: {weight: [2, 3]}
    args: [src, dst, float4: [1, weight, 3, 4], int2: [-5, 6], double3: [0.1, 0, 1e300], int: n]
  short_vector:             #=> compile_error: argument 3 .* 8 bytes.* 16 bytes
    kernel: by_vectors
    args: [src, dst, float2: [1, 2], int2: [-5, 6], double3: [0.1, 0, 1e300], int: n]

  no_bias:
    kernel: with_bias
    args: [src, null, dst, int: n]
  needs_bias:               #=> wrong: dst\[0\]
    kernel: needs_bias
    args: [src, null, dst, int: n]
  null_for_integer:         #=> compile_error: argument 4\b
    kernel: with_bias
    args: [src, null, dst, null]

  in_struct:                #=> count=999 wrong: dst\[999\] is unwritten
    source: *addresses      #=> count=1001 wrong: dst
    kernel: in_struct       #=> backend=opencl skipped: pointer inside
    params: {count: [999, 1000, 1001]}
    args: [{struct: [int: count, {struct: [src, dst]}, null]}]
  changes_input_in_struct:  #=> wrong: src\[0\]
    source: *addresses      #=> backend=opencl skipped: pointer inside
    kernel: doubles_in_place_too
    args: [{struct: [int: n, {struct: [src, dst]}, null]}]
  in_arrays:                #=> count=499 wrong: dst\[499\] is unwritten
    source: *addresses      #=> count=501 wrong: dst
    kernel: in_arrays       #=> backend=opencl skipped: pointer inside
    params: {count: [499, 500, 501]}
    args: [pointers: [src, null, src + 500], pointers: [dst, null, dst + 500], int: 3, int: count]
