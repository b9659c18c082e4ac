source: gate.c
params: {n: [2048, 4096, 8192, 16384]}
buffers:
  in: {type: float, count: n}
  out: {type: float, count: n, role: out}
args: [in, out, int: n]
reference: {source: gate.c}
cache: warm
plots: []
