# C kernels that end, stop or disturb their process.
source: process.c
kernel: $variant
params: {n: 1000}
buffers:
  src: {type: float, count: n}
  dst: {type: float, count: n, role: out}
args: [src, dst, int: n]
reference: {source: twice.c, kernel: twice}
restarts: 2
spacing: 0
timeout: 1s
#=> backends cpu

variants:
  healthy:                  #=> ok
  exits:                    #=> crashed: exit
  ends_its_thread:          #=> crashed|timeout: .
  raises:                   #=> signal=6 crashed: SIGABRT|Abort
    params:                 #=> signal=8 crashed: SIGFPE|Floating
      signal: [6, 8, 9, 15] #=> signal=9 crashed: SIGKILL|Killed
    args:                   #=> signal=15 crashed: SIGTERM|Terminated
      [src, dst, int: n, int: signal]
    reference: {args: [src, dst, int: n]}
  stops:                    #=> timeout: .
    kernel: raises
    args: [src, dst, int: n, int: 19]
    reference: {args: [src, dst, int: n]}
  overflows_the_stack:      #=> crashed: SIGSEGV.*stack of .* ran out
  has_a_huge_local_array:   #=> crashed: stack of .* ran out
  prints_for_ever:          #=> timeout: .
  aborts_on_load:           #=> crashed: SIGABRT|Abort
    kernel: healthy
    defines: {ON_LOAD: 1}
  undefined_symbol:         #=> compile_error: defined_nowhere
    kernel: healthy
    defines: {UNDEFINED: 1}
  name_from_the_c_library:  #=> compile_error: puts
    kernel: puts

  prints_a_lot:             #=> ok
  reads_standard_input:     #=> ok
  changes_folder:           #=> ok
  rounds_upward:            #=> ok
  # Loading this makes the whole process flush subnormal numbers to zero.
  fast_math:                #=> ok
    kernel: healthy
    flags: [-ffast-math]
  needs_default_arithmetic: #=> ok
    params: {n: {from: 990, to: 1010}}
