title: Does the order of a launch's dimensions matter?
description: >
  A census transform compares every pixel with its neighbours. Straight, the launch's first
  dimension runs along the rows of the image; swapped, it runs down the columns. The volume is the
  same in three dimensions, with the first and last swapped.

kernel: ${variant}_$order
source: [../kernels/census/census.cu, ../kernels/census/census.cl]
params:
  order: [straight, swapped]
  on_gpu: device.kind == gpu
buffers:
  in: {type: uint8, count: points, init: {random: {from: 0, to: 255}}}
  out: {count: points, role: out}
reference: {source: ../kernels/census/reference.c}
work: {items: points}
observe: [load_coalescing]

variants:
  image:
    params:
      width: 640 if on_gpu else 160
      height: 480 if on_gpu else 120
      points: width * height
    buffers: {out: {type: uint64}}
    args: [in, out, int: width, int: height]
    reference: {kernel: image}
    launch:
      items:
        x: width if order == straight else height
        y: height if order == straight else width
      block:
        x: {from: 1, to: 128, times: 2}
        y: {from: 1, to: 128, times: 2}
    where: [32 <= block <= 1024]

  volume:
    params:
      side: 192 if on_gpu else 64
      points: side ^ 3
    buffers: {out: {type: uint32}}
    args: [in, out, int: side]
    reference: {kernel: volume}
    launch:
      items: {x: side, y: side, z: side}
      block: {x: [8, 32, 64], y: 4}

plots:
  - name: shapes
    title: 2-D census transform, $order
    kind: heatmap
    x: block_x
    y: block_y
    per: [backend, order]
    cases: variant == image
  - name: orders
    title: Census transform in blocks of 32 by 4
    kind: bar
    x: variant
    y: items_per_s / 1e9
    y_label: pixels or voxels a nanosecond
    by: [backend, order]
    cases: block_x == 32 and block_y == 4

claims:
  - says: In blocks of 32 by 4, swapping the image's dimensions costs a factor of five
    cases: on_gpu and variant == image and block_x == 32 and block_y == 4
    holds: best(order == swapped).time_us > 5 * best(order == straight).time_us
    required: false
  - says: Swapping the block's shape as well wins nearly all of it back
    cases: on_gpu and variant == image
    holds: best(order == swapped).time_us < 1.25 * best(order == straight).time_us
    required: false
  - says: In the volume, swapping costs a factor of five
    cases: on_gpu and variant == volume and block_x == 32
    holds: best(order == swapped).time_us > 5 * best(order == straight).time_us
    required: false
  - says: Swapped, a load uses one byte of each 32 that it fetches; straight, over half of them
    cases: backend == cuda and block_x == 32 and block_y == 4
    per: [variant]
    holds: best(order == swapped).load_coalescing < 0.04 and best(order == straight).load_coalescing > 0.5
