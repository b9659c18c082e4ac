title: When does a texture help to rotate an image?
description: >
  Each pixel mixes the four pixels around the place that it comes from. A kernel reads those from a
  buffer or from a texture, or lets the texture unit mix them.

source: [../kernels/rotate/rotate.cu, ../kernels/rotate/rotate.cl]
params:
  side: 4096 if device.kind == gpu else 256
  degrees: {from: 0, to: 90, step: 15}
  sine: 4 * degrees * (180 - degrees) / (40500 - degrees * (180 - degrees))   # Bhaskara's formula
  cosine: sqrt(1 - sine^2)
buffers:
  photo: {type: float, shape: [side, side], init: random}
  # A texture unit rounds its weights to 8 bits.
  rotated: {type: float, shape: [side, side], role: out, atol: 0.01}
args: &plain [photo, rotated, int: side, float: cosine, float: sine]
launch: {items: {x: side, y: side}, block: {x: 32, y: 8}}
reference: {source: ../kernels/rotate/reference.c, kernel: rotate, args: *plain}
work: {items: side * side}

variants:
  buffer:
    kernel: from_buffer
  texture:
    kernel: four_reads
    args: [image: {buffer: photo}, rotated, int: side, float: cosine, float: sine]
  filtered:
    kernel: one_read
    args: [image: {buffer: photo, filter: linear}, rotated, int: side, float: cosine, float: sine]

plots:
  - {name: angles, x: degrees, y: time_us, by: variant, per: backend}

claims:
  - says: At a right angle, a filtered texture is faster than a buffer
    cases: backend == cuda and degrees == 90
    holds: best(variant == filtered).time_us < best(variant == buffer).time_us
    required: false
