title: Many cases that do next to nothing
source: trivial.c
params:
  cases: 1000
  n: 1
  row: {from: 0, to: 9}
  column: {from: 1, to: cases // 10}
buffers:
  a: {type: int, count: n}
  b: {type: int, count: 1, role: out}
args: [a, b, int: 10 * column + row]
cache: warm
spacing: 0
