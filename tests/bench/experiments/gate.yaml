source: gate.c
params: {n: [8192, 16384, 32768, 65536]}
buffers:
  in: {type: float, count: n}
  out: {type: float, count: n, role: out}
args: [in, out, int: n]
reference: {source: gate.c}
cache: warm
plots: []
