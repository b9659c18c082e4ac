title: A search
source: scale.c
params: {n: 100_000, offset: {from: 0, to: 99}}
buffers:
  in: {type: float, count: n + 99, init: 3}
  out: {type: float, count: n, role: out}
args: [in + offset, out, int: n]
reference: {source: scale.c, args: [in, out, int: n]}
search: {strategy: local, cases: 6}
repetitions: 2
restarts: 3
