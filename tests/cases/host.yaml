# A library, compiler or feature that this machine lacks is skipped or invalid, and no failure.
source: twice.c
params: {n: 1000}
buffers:
  src: {type: float, count: n}
  dst: {type: float, count: n, role: out}
args: [src, dst, int: n]
reference: {source: twice.c}
restarts: 1
#=> backends cpu

variants:
  library:                  #=> ok
    libs: [m]
  missing_library:          #=> skipped: no_such_library
    libs: [no_such_library]
  missing_with_its_header:  #=> skipped: no_such_library
    flags: [-include, no_such_library.h]
    libs: [no_such_library]
  missing_header_alone:     #=> compile_error: no_such_header
    flags: [-include, no_such_header.h]
    libs: [m]
  missing_compiler:         #=> skipped: no-such-cc
    compiler: no-such-cc
  # Only Intel's Xeon Phi had the first and only AMD's Bulldozer family the second.
  missing_instructions:     #=> skipped: avx512er|xop
    flags: [-mavx512er, -mxop]
  too_many_threads:         #=> invalid: cores
    launch: {threads: device.compute_units + 1}
  threads_of_a_reference:   #=> ok
    reference: {source: team.c, kernel: twice, args: [src, dst, int: n, int: threads], launch: {threads: device.compute_units + 5}}
