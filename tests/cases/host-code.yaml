# CUDA host code in each manner of calls.cu. test_steps.py also sees that each is timed in full.
#=> backends cuda
#=> ok
source: calls.cu
libs: [cublas]
params: {n: 1000, delay_us: 3000, manner: {from: 0, to: 6}}
buffers:
  src: {type: float, count: n}
  dst: {type: float, count: n, role: out}
reference: {source: twice.c, kernel: twice, libs: ~, args: [src, dst, int: n]}
restarts: 1
repetitions: 3
timeout: 10s

variants:
  with_stream:
    steps: [{call: with_stream, args: [stream, src, dst, int: n, int: delay_us, int: manner]}]
  without_stream:
    buffers: {tmp: {type: float, count: n, role: scratch, init: -7}}
    steps:
      - {call: without_stream, args: [src, tmp, int: n, int: delay_us, int: manner]}
      - copy: {from: tmp, to: dst}
