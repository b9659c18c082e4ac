# Tensor maps and clusters, which need an H100 or a later GPU.
#=> backends cuda
#=> ok
source: hopper.cu
params: {width: 128, height: 64, n: width * height}
buffers:
  src: {type: float, shape: [height, width]}
  dst: {type: float, shape: [height, width], role: out}
launch: {items: {x: width, y: height}, block: {x: 32, y: 8}}
reference: {source: twice.c, kernel: twice, args: [src, dst, int: n]}
restarts: 1

x-maps:
  - &in {tensor_map: {buffer: src, box: [8, 32]}}

variants:
  loads:                    #=> bytes=0 unswizzles=1 wrong: dst\[1, 0\]
    kernel: loads           #=> bytes=128 unswizzles=0 wrong: dst\[1, 0\]
    params:                 #=> bytes=64 invalid: swizzle
      {bytes: [0, 64, 128], unswizzles: [0, 1]}
    args: [tensor_map: {buffer: src, box: [8, 32], swizzle: bytes}, dst, int: unswizzles]
  loads_by_address:
    kernel: loads_by_address
    args: [*in, dst]
  loads_from_struct:
    kernel: loads_from_struct
    args: [struct: [dst, *in]]
  stores:                   #=> rows=7 wrong: dst\[7, 0\] is unwritten
    kernel: stores
    params: {rows: [7, 8]}
    args: [src, tensor_map: {buffer: dst, box: [rows, 32]}]
  stores_to_input:          #=> wrong: src|dst
    kernel: stores
    args: [src, *in]
  buffer_for_map:           #=> compile_error: argument 1\b
    kernel: loads
    args: [src, dst, int: 0]

  clusters:                 #=> cluster_x=3 invalid: multiple
    kernel: clustered       #=> cluster_x=4 cluster_y=8 invalid: .
    args: [src, dst, int: cluster_x * cluster_y]
    launch: {grid: {x: 4, y: 8}, cluster: {x: [1, 2, 3, 4], y: [1, 4, 8]}}
  needs_four:               #=> cluster_x=1,2 wrong: dst\[0, 0\]
    kernel: clustered
    args: [src, dst, int: 4]
    launch: {cluster: [1, 2, 4]}
  in_pairs:
    kernel: in_pairs
    args: [src, dst]
  in_pairs_and_told:        #=> cluster_x=4 invalid: .
    kernel: in_pairs
    args: [src, dst]
    launch: {cluster: [2, 4]}
