# Calls in a graph. Only a call that queues on its stream, and does not wait, can be captured.
#=> backends cuda
source: calls.cu
libs: [cublas]
params: {n: 1000}
buffers:
  src: {type: float, count: n}
  dst: {type: float, count: n, role: out}
reference: {source: twice.c, kernel: twice, libs: ~, args: [src, dst, int: n]}
graph: true
restarts: 1

variants:
  queues:                   #=> ok
    call: with_stream       #=> count=999 wrong: dst\[999\]
    params: {count: [999, 1000]}
    args: [stream, src, dst, int: count, int: 10, int: 0]
  waits:                    #=> invalid|crashed: a call in a graph
    call: with_stream
    args: [stream, src, dst, int: n, int: 10, int: 1]
  uses_another_stream:      #=> wrong|invalid: .
    call: with_stream
    args: [stream, src, dst, int: n, int: 10, int: 4]
  takes_no_stream:          #=> invalid: takes 'stream'
    call: without_stream
    args: [src, dst, int: n, int: 10, int: 0]
