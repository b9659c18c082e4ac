# One source for every placement of a table. None is ever replaced by another.
source: [placements.cu, placements.cl, placements.comp]
kernel: look_up
params: {n: 1024, size: 301, first: 1, T: float}
buffers:
  table:
    type: T
    count: size
    init: {formula: first + i % 100}
    placement: [global, constant, texture, shared, pinned]
  dst: {type: float, count: n, role: out}
args: [table, dst, int: n, int: size]
launch: {items: n, block: 64}
reference: {source: placements.c, args: [dst, int: n, int: size, int: first]}
restarts: 1
repetitions: 2
#=> backends cuda opencl vulkan

#=> ok
#=> backend=vulkan table_placement=texture skipped: no textures

variants:
  # Same kernel, other contents: nothing may be left from the case before.
  contents:
    params: {first: [1, 2, 3]}
  signed:
    params: {T: [int8, int32], first: -50}
  unsigned:
    params: {T: uint8, first: 150}
  wide:
    params: {T: double}
  staged_by_any_block:
    buffers: {table: {placement: local}}
    launch: {block: [1, 48, 512]}
  staged_by_a_square_block:
    buffers: {table: {placement: shared}}
    launch: {grid: 16, block: {x: 8, y: 8}}
  never_staged:             #=> wrong: dst\[0\]
    kernel: never_staged    #=> backend=cuda crashed: .
    buffers: {table: {placement: shared}}
  pinned_output:
    buffers: {table: {placement: global}, dst: {placement: pinned}}
  # Only the tables that a kernel takes share its memory.
  beside_another_table:
    buffers:
      table: {placement: shared}
      other: {type: uint8, count: device.shared_bytes, placement: shared}
  too_large:                #=> table_placement=constant,shared invalid: {table_placement}|local
    params: {size: 2^21}
    buffers: {table: {placement: [global, constant, shared]}}
