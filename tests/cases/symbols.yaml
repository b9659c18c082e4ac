# Buffers that are also copied to a variable of the source. No case may pass on what another
# left in the variables.
#=> ok
#=> backend=opencl skipped: variable 'fixed'
source: {cuda: symbols.c, opencl: symbols.c, cpu: symbols.c}
kernel: adds
params: {n: 1000}
buffers:
  src: {type: float, count: n, init: {formula: i + n}, symbol: fixed}
  again: {type: float, count: n, init: {formula: i + n}, symbol: plain}
  dst: {type: float, count: n, role: out}
args: [dst, int: n]
launch: {items: n, block: 64}
reference: {source: twice.c, kernel: twice, args: [src, dst, int: n]}
restarts: 1

variants:
  one_kernel:
    params: {n: [10, 1000]}
  fills_too_little:         #=> backend=cuda,cpu wrong: dst\[999\]
    buffers: {again: {count: n - 1}}
  in_a_step:
    steps: [copy: {from: src, to: dst}, kernel: adds]
  without_one:              #=> wrong: dst\[0\]
    buffers: {again: {symbol: ~}}
    #=> backend=opencl skipped
  without_any:              #=> wrong: dst\[0\]
    buffers: {src: {symbol: ~}, again: {symbol: ~}}
  as_an_argument:           #=> ok
    source: [twice.cu, twice.cl, twice.c]
    kernel: twice
    buffers: {src: {symbol: ~}, again: ~}
    args: [src, dst, int: n]
  misspelt:                 #=> backend=cuda,cpu compile_error: plian
    buffers: {again: {symbol: plian}}
  too_large:                #=> backend=cuda,cpu compile_error|invalid: plain
    buffers: {again: {count: 1001}}
  read_only:                #=> compile_error: 'read_only' is const
    backend: cpu
    buffers: {again: {symbol: read_only}}
