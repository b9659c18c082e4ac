# Copies between all kinds of memory. Each right one leaves the input in the output.
#=> ok
source: [twice.cu, twice.cl, twice.comp, twice.c]
params:
  here: [global, pinned, host]
  there: [global, pinned, host]
  rows: 31
  columns: 37
  n: rows * columns
defines: {T: float}
buffers:
  src: {type: T, count: n, placement: here}
  tmp: {type: T, count: 2 * n, placement: there, role: scratch, init: 101}
  dst: {type: T, count: n, placement: here, role: out, rtol: 0}
reference: {source: calls.c, kernel: same, args: [src, dst, int: n * sizeof(T)]}
restarts: 1
repetitions: 2

x-rows: &rows {height: rows, from_pitch: columns, to_pitch: columns}

variants:
  whole:
    steps: [copy: {from: src, to: tmp}, copy: {from: tmp, to: dst, count: n}]
  with_offsets:
    steps:
      - copy: {from: src + 5, to: tmp + 1}
      - copy: {from: tmp + 1, to: dst + 5, count: n - 5}
      - copy: {from: src, to: dst, count: 5}
  in_two_dimensions:
    defines: {T: [uint8, double]}
    steps:
      - copy: {<<: *rows, from: src + 12, to: tmp + 3, width: 25, to_pitch: 41}
      - copy: {<<: *rows, from: src, to: dst, width: 12}
      - copy: {<<: *rows, from: tmp + 3, to: dst + 12, width: 25, from_pitch: 41}
  pitch_is_width_by_default:
    steps:
      - copy: {from: src, to: tmp, width: columns, height: rows}
      - copy: {from: tmp, to: dst, count: n}
  within_one_buffer:
    steps:
      - copy: {<<: *rows, from: src, to: tmp, width: columns, to_pitch: 2 * columns}
      - copy: {from: tmp, to: tmp + columns, width: columns, height: rows,
               from_pitch: 2 * columns, to_pitch: 2 * columns}
      - copy: {<<: *rows, from: tmp + columns, to: dst, width: columns, from_pitch: 2 * columns}
  on_streams:
    steps:
      - for: {k: {from: 0, to: rows - 1}}
        stream: k % 3
        steps:
          - copy: {from: src + k * columns, to: tmp + k * columns, count: columns}
          - copy: {from: tmp + k * columns, to: dst + k * columns, count: columns}
  one_short:                #=> wrong: dst\[1146\]
    steps: [copy: {from: src, to: tmp}, copy: {from: tmp, to: dst, count: n - 1}]
  one_column_short:         #=> wrong: dst\[36\]
    steps: [copy: {from: src, to: tmp}, copy: {<<: *rows, from: tmp, to: dst, width: columns - 1}]
  between_two_pitches:      #=> backend=opencl skipped: pitches
    params: {here: [global], there: [global]}
    steps:
      - copy: {from: src, to: tmp}
      - copy: {<<: *rows, from: tmp, to: tmp + n, width: 2, to_pitch: 2}
      - copy: {from: tmp, to: dst, count: n}
