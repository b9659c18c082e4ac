# References and setups: on each backend, and failing. A failed one never lets a case pass.
source: [twice.cu, twice.cl, twice.c]
params: {n: 1000}
buffers:
  src: {type: float, count: n}
  dst: {type: float, count: n, role: out}
args: [src, dst, int: n]
launch: {items: n, block: 64}
reference: {source: helpers.c}
restarts: 1

x-in-twos: &in-twos {kernel: count_in_twos, args: [dst, int: n]}

variants:
  none:                     #=> unverified
    reference: ~
  output_not_in_reference:  #=> unverified
    buffers: {more: {type: float, count: n, role: inout}}
    reference: {source: twice.c}
  and_never_written:        #=> wrong: more\[0\] is unwritten
    buffers: {more: {type: float, count: n, role: out}}
    reference: {source: twice.c}
  on_cuda:                  #=> ok
    backend: cuda
    reference: {source: twice.cu, backend: cuda, launch: {items: n}}
  on_opencl:                #=> ok
    backend: opencl
    reference: {source: twice.cl, backend: opencl, launch: {items: n}}
  called:                   #=> ok
    reference: {source: twice.c, call: twice}
  both_called:              #=> ok
    backend: cpu
    source: twice.c
    call: twice
    reference: {source: twice.c, call: twice}
  idle:                     #=> wrong: ^reference:
    reference: {kernel: count, args: [dst, int: 0]}
  aborts:                   #=> crashed: ^reference:
    reference: {kernel: aborts, args: [dst, int: n]}
  missing:                  #=> compile_error: ^reference: .*missing
    reference: {kernel: missing}
  overruns:                 #=> wrong: ^reference: .*dst
    reference: {kernel: overruns}
  changes_its_input:        #=> wrong: ^reference: .*src
    reference: {source: wrong-values.c, kernel: changes_input}
  adds_to_poison:           #=> wrong: .
    reference: {source: wrong-values.c, kernel: accumulates}

  setup:                    #=> ok
    setup: {source: helpers.c, kernel: count, args: [src, int: n]}
    reference: *in-twos
  setup_feeds_reference:    #=> ok
    setup: {source: helpers.c, kernel: count, args: [src, int: n]}
    reference: {source: twice.c}
  without_that_setup:       #=> wrong: dst\[0\]
    reference: *in-twos
  setup_aborts:             #=> crashed: ^setup:
    setup: {source: helpers.c, kernel: aborts, args: [src, int: n]}
    reference: *in-twos
