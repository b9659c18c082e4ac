title: A million cases, each of which must pass a condition
source: trivial.c
params:
  row: {from: 1, to: 1000}
  column: {from: 1, to: 1001}
  addend: 1001 * row + column
where: [row != column]
buffers:
  a: {type: int, count: 1}
  b: {type: int, count: 1, role: out}
args: [a, b, int: addend]
